"""The environments, the batch, and self-play."""

import copy
import hashlib

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from support import first_move, name_of, random_states
from turnwire import IllegalMove, parcheesi, santorini, tablut

# Trained networks depend on version 1 of the encodings, so these never change.
ENCODING_DIGESTS = {
    "parcheesi": "ca5baa06f84875b6",
    "santorini": "8ee567be921f6fc0",
    "tablut": "a5ef1541e53d7407",
}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoos_own_tests_pass(game):
    api_test(game.env(), num_cycles=2000)
    seed_test(game.env)


def test_an_environment_ends_with_rewards_that_sum_to_zero(game):
    env = game.env(render_mode="ansi")
    env.reset(seed=1)
    random = np.random.default_rng(1)
    rewards = {}
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, truncated, _ = env.last()
        legal = np.flatnonzero(seen["action_mask"])
        env.step(None if terminated or truncated else random.choice(legal))
    assert rewards[env.game_state.result.winner] == 1
    assert sum(rewards.values()) == pytest.approx(0, abs=1e-6)
    assert env.render() == str(env.game_state)


def moves_by_actions(state, taken=()):
    """Every move that the masks allow."""

    class Undecided(Exception):
        pass

    planned = iter(taken)

    def policy(_, mask):
        if (action := next(planned, None)) is None:
            raise Undecided(np.flatnonzero(mask))
        return action

    try:
        return [state.move_by(policy)]
    except Undecided as undecided:
        return [
            move
            for action in undecided.args[0]
            for move in moves_by_actions(state, (*taken, action))
        ]


def test_the_masks_allow_exactly_the_legal_moves(game):
    for state in random_states(game, 1)[:-1]:
        if len(state.legal_moves()) < 60 or game is not parcheesi:
            by_actions = {state.play(move) for move in moves_by_actions(state)}
            assert by_actions == {state.play(move) for move in state.legal_moves()}


def test_a_masked_action_raises_and_changes_nothing(game):
    env = game.env()
    env.reset(seed=2)
    for _ in range(25):
        before = copy.deepcopy(env.last()[0])
        masked = np.flatnonzero(before["action_mask"] == 0)
        for action in [*masked[:: 1 + len(masked) // 200], -1, game.ACTIONS]:
            with pytest.raises(IllegalMove):
                env.step(action)
        assert np.array_equal(env.last()[0]["observation"], before["observation"])
        env.step(np.flatnonzero(before["action_mask"])[-1])
        if env.game_state.result:
            break
    with pytest.raises((TypeError, ValueError)):
        env.step(1.5)


def test_the_documented_numbers():
    assert tablut.State().move_by(lambda *_: 18 * (9 * 2 + 4) + 7) == "e3-h3"
    assert tablut.State().play("e3-h3").move_by(lambda *_: 18 * (9 * 3) + 9 + 2) == "a4-a3"
    placed = santorini.State().play("11,13").play("31,33")
    assert placed.move_by(lambda *_: 72 * 1 + 9 * 2 + 4) == "2:E:S"
    assert placed.to_numpy("white")[3, 1].tolist() == [0, 0, 0, 0, 1, 0, 0, 0, 1]
    state = parcheesi.State.from_notation("S,S,S,S/S,22,S,S/S,S,S,S/S,S,S,H red dice=3,6")
    assert state.to_numpy().tolist() == [0, 5, *[0] * 9, 76, *[0] * 6, 1, 0, 0, 1, 0, 0, 0, 1]
    actions = iter([9 * 1 + 6, 9 * 1 + 3])
    assert state.move_by(lambda *_: next(actions)) == "1:22+6 1:28+3"


def test_the_encodings_have_not_changed(game):
    digest = hashlib.sha256()
    state = game.State(seed=1)

    def policy(observation, mask):
        digest.update(observation.tobytes() + mask.tobytes())
        legal = np.flatnonzero(mask)
        return legal[digest.digest()[0] % len(legal)]

    while state.result is None:
        state = state.play(state.move_by(policy))
    assert digest.hexdigest()[:16] == ENCODING_DIGESTS[name_of(game)]


@pytest.mark.parametrize("opponent", ["easy", first_move])
def test_a_gymnasium_game_is_the_same_for_the_same_seed(game, opponent):
    def play(seed):
        env = game.gym_env(opponent)
        observation, info = env.reset(seed=seed)
        seen, is_done = [], False
        while not is_done:
            assert observation in env.observation_space and env.game_state.player == info["player"]
            assert np.array_equal(info["action_mask"], env.action_masks())
            seen.append(observation.tobytes())
            action = np.flatnonzero(env.action_masks())[-1]
            observation, reward, terminated, truncated, info = env.step(action)
            is_done = terminated or truncated
        assert (reward == 1) == (terminated and env.game_state.result.winner == info["player"])
        return seen

    assert play(5) == play(5)


def test_the_agent_has_each_seat_unless_one_is_named(game):
    env, fixed = game.gym_env(), game.gym_env("random", game.PLAYERS[-1].upper())
    assert {env.reset(seed=seed)[1]["player"] for seed in range(40)} == set(game.PLAYERS)
    assert fixed.reset()[1]["player"] == game.PLAYERS[-1]


def test_a_batch_plays_the_same_games_as_states_do(game):
    batch = game.batch(8, seed=1)
    step = batch.reset()
    ended = 0
    while ended < 8:
        before = [batch.state(index) for index in range(len(batch))]
        actions = batch.random_actions()
        assert step.masks[range(8), actions].all()
        step = batch.step(actions)
        for index in range(8):
            assert game.PLAYERS[step.players[index]] == batch.state(index).player
            is_over = step.terminated[index] or step.truncated[index]
            assert step.rewards[index].sum() == pytest.approx(0, abs=1e-6)
            assert is_over or not step.rewards[index].any()
            if is_over or batch.state(index) != before[index]:
                assert np.array_equal(step.observations[index], batch.state(index).to_numpy())
            if step.rewards[index].any() and game is not tablut:
                assert game.PLAYERS[step.rewards[index].argmax()] == before[index].player
            ended += is_over


def test_a_batch_is_the_same_for_the_same_seed(game):
    def last_observations(batch):
        for _ in range(50):
            step = batch.step(batch.random_actions())
        return step.observations.tobytes()

    again = game.batch(4)
    again.reset(seed=3)
    assert last_observations(game.batch(4, seed=3)) == last_observations(again)
    assert last_observations(game.batch(4, seed=4)) != last_observations(game.batch(4, seed=3))


def test_a_large_batch_steps_each_game_as_a_small_one_does(game):
    large, small = game.batch(2048, seed=1), game.batch(4, seed=1)
    for _ in range(80):
        actions = large.random_actions()
        step = large.step(actions)
        for whole, part in zip(step, small.step(actions[:4])):
            assert np.array_equal(whole[:4], part)
        assert step.masks.any(axis=1).all()
        assert game.PLAYERS[step.players[-1]] == large.state(-1).player


def test_a_batch_refuses_wrong_actions_and_changes_no_game(game):
    batch = game.batch(3, seed=1)
    masks = batch.reset().masks
    before = batch.state(0)
    one_illegal = [*batch.random_actions()[:2], masks[2].argmin()]
    for actions, error, cause in [
        (one_illegal, IllegalMove, "in game 2, action"),
        (np.full(3, 2**63, np.uint64), IllegalMove, "an action is 0 to"),
        ([1, 2], ValueError, "shape"),
        (np.zeros(3), TypeError, "whole numbers"),
    ]:
        with pytest.raises(error, match=cause):
            batch.step(actions)
    assert batch.state(0) == before and batch.step(
        batch.random_actions()[::-1][::-1].astype(np.int32)
    )
    for games in [0, -1, 10**12]:
        with pytest.raises(ValueError, match="a batch has 1 to"):
            game.batch(games)


def test_self_play_gives_legal_actions_with_scores_that_predict_the_results(game):
    data = game.self_play(6, nodes=200, seed=1)
    rows = len(data.actions)
    assert data.observations.shape == (rows, *game.OBSERVATION_SHAPE)
    assert data.masks[range(rows), data.actions].all() and set(data.games) == set(range(6))
    assert data.scores[data.results == 1].mean() > data.scores[data.results < 0].mean()
    assert np.array_equal(game.self_play(6, nodes=200, seed=1).actions, data.actions)
