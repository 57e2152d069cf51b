"""Random play from Python, beside OpenSpiel's Breakthrough. It needs `pip install open-spiel`."""

import random
import statistics
import time

import pyspiel
from turnwire import parcheesi, santorini, tablut

ROUNDS = 7
SECONDS = 0.5
BATCH_SIZE = 4096
BREAKTHROUGH = pyspiel.load_game("breakthrough")


def openspiel_game():
    state = BREAKTHROUGH.new_initial_state()
    steps = 0
    while not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
        steps += 1
    return steps


def openspiel_game_with_arrays():
    state = BREAKTHROUGH.new_initial_state()
    steps = 0
    while not state.is_terminal():
        state.observation_tensor()
        state.legal_actions_mask()
        state.apply_action(random.choice(state.legal_actions()))
        steps += 1
    return steps


def our_game(game):
    def play():
        state = game.State()
        steps = 0
        while state.result is None:
            state = state.play(random.choice(state.legal_moves()))
            steps += 1
        return steps

    return play


def our_batch(game):
    batch = game.batch(BATCH_SIZE)
    return lambda: len(batch.step(batch.random_actions()).masks)


def rate(play):
    began = time.perf_counter()
    steps = 0
    while (took := time.perf_counter() - began) < SECONDS:
        steps += play()
    return steps / took


def compare(title, ours, theirs):
    """The two take turns, so that a change in the machine's speed affects both."""
    pairs = [(rate(ours), rate(theirs)) for _ in range(ROUNDS)]
    our_rate, their_rate = map(statistics.median, zip(*pairs))
    ratio = statistics.median(our / their for our, their in pairs)
    print(f"{title:28} {our_rate:11,.0f} steps a second, against {their_rate:9,.0f}: {ratio:.1f}")


for game in [tablut, santorini, parcheesi]:
    compare(f"{game.__name__}, loop", our_game(game), openspiel_game)
    compare(f"{game.__name__}, batch", our_batch(game), openspiel_game_with_arrays)
