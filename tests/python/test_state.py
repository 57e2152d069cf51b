"""`State`: whole games, conversions, and bad input."""

import copy
import pickle
import random
from contextlib import suppress
from xml.etree import ElementTree

import numpy as np
import pytest
import turnwire
from support import random_game, random_states
from turnwire import IllegalMove, parcheesi, santorini, tablut


def test_a_game_runs_from_the_opening_to_a_result(game):
    *playing, last = random_states(game, 1)
    assert playing[0].player == game.PLAYERS[0]
    assert all(state.result is None and state.player in game.PLAYERS for state in playing)
    assert last.player is None and last.legal_moves() == []
    assert last.result.winner in (*game.PLAYERS, None) and last.result.reason in str(last)
    with pytest.raises(IllegalMove, match="the game is over"):
        last.play(playing[0].legal_moves()[0])


def test_every_form_gives_the_state_back(game):
    for state in random_states(game):
        assert eval(repr(state), vars(turnwire)) == state
        if state.result is not None:
            continue
        from_array = game.State.from_numpy(state.to_numpy().tolist())
        for same in [game.State.from_notation(state.to_notation()), from_array]:
            assert same == state and hash(same) == hash(state) and type(same) is game.State
        read = game.State.from_message(state.to_message().encode(), state.player)
        assert (read.player, read.legal_moves()) == (state.player, state.legal_moves())


def test_a_pickle_has_the_same_future(game):
    for seed in range(5):
        states, moves = zip(*random_game(game, seed))
        for index in range(0, len(states), 25):
            state = pickle.loads(pickle.dumps(states[index]))
            for move in moves[index:-1]:
                state = state.play(move)
            assert state == states[-1] and state.result == states[-1].result
        assert copy.deepcopy(states[-1]).result == pickle.loads(pickle.dumps(states[-1].result))


def test_different_states_differ(game):
    state = random_states(game, 1)[10]
    children = {state.play(move) for move in state.legal_moves()}
    assert len(children) == len(state.legal_moves()) and state not in children
    assert state != "text" and tablut.State() != santorini.State()


def test_a_notebook_gets_a_picture_whose_shapes_are_all_defined(game):
    for state in random_states(game, 1)[::7]:
        elements = list(ElementTree.fromstring(state._repr_svg_()).iter())
        used = {element.get("href")[1:] for element in elements if element.get("href")}
        assert used and used <= {element.get("id") for element in elements}


def test_tablut_remembers_a_repetition_through_a_pickle():
    state = tablut.State()
    for move in ["e3-d3", "a4-a3", "d3-c3", "a3-a2", "c3-d3"]:
        state = state.play(move)
    assert pickle.loads(pickle.dumps(state)).play("a2-a3").result == (
        None,
        "a position is repeated",
    )
    assert tablut.State.from_notation(state.to_notation()).play("a2-a3").result is None


def test_santorini_begins_with_both_placements():
    placed = santorini.State().play("11,13")
    assert (len(santorini.State().legal_moves()), len(placed.legal_moves())) == (600, 506)
    assert placed.workers == {"blue": [(1, 1), (1, 3)], "white": []}
    assert placed.play("31,33").to_notation() == "00000/00000/00000/00000/00000 11,13/31,33 blue"


def test_parcheesis_doubles_and_dice():
    board = "10,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S"
    second = parcheesi.State.from_notation(f"{board} green DICE=1,1 doubles=1")
    outcomes = second.outcomes("0:10+1 0:11+1")
    assert sum(probability for probability, _ in outcomes) == pytest.approx(1)
    punished = [(probability, state) for probability, state in outcomes if state.player == "red"]
    assert sum(probability for probability, _ in punished) == pytest.approx(1 / 6)
    assert all(state.pawns["green"] == (0, 0, 0, 0) for _, state in punished)
    assert second.play("0:10+1 0:11+1") in {state for _, state in outcomes}
    assert len({parcheesi.State(seed=seed).dice for seed in range(500)}) == 36


@pytest.mark.parametrize(
    ("state", "move", "rule"),
    [
        (tablut.State(), "e4-e3", "blocked by the piece on e3"),
        (tablut.State(), "e4", "written as e3-h3"),
        (santorini.State(), "11,11", "cannot both stand"),
        (santorini.State().play("00,01").play("10,44"), "1:s:e", "white1 stands on"),
        (
            parcheesi.State.from_notation("S,S,S,S/" * 3 + "S,S,S,S red dice=5,1"),
            "pass",
            "can still enter",
        ),
    ],
)
def test_an_illegal_move_names_its_rule(state, move, rule):
    with pytest.raises(IllegalMove, match=rule):
        state.play(move)


def test_a_message_that_does_not_say_who_moves_needs_the_player():
    with pytest.raises(ValueError, match="name the player"):
        parcheesi.State.from_message(parcheesi.State().to_message())
    assert (
        tablut.State.from_message("\ufeff" + tablut.State().to_message() + "\r\n") == tablut.State()
    )


def test_a_wrong_type_or_shape_is_named(game):
    state = game.State()
    for call, error, cause in [
        (lambda: state.play(3), TypeError, "str"),
        (lambda: game.State(seed=-1), OverflowError, "negative"),
        (lambda: state.to_numpy("purple"), ValueError, "the players are"),
        (lambda: game.State.from_numpy(np.zeros(3)), ValueError, "shape must be"),
        (lambda: game.State.from_numpy(state.to_numpy() + 0.5), ValueError, "whole number"),
        (lambda: game.State.from_numpy("text"), ValueError, "convert"),
        (lambda: game.State.from_message(None), TypeError, "str"),
        (lambda: turnwire.State.from_notation(""), TypeError, "one game's class"),
        (lambda: state.move_by(lambda *_: game.ACTIONS), IllegalMove, "an action is 0 to"),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_damaged_input_is_a_value_error_or_a_state_that_can_be_played(game):
    choices = random.Random(1)

    def damaged(text):
        index = choices.randrange(len(text))
        return text[:index] + choices.choice(["", *"0159-/,: BKé\0"]) + text[index + 1 :]

    def damaged_array(array):
        array.flat[choices.randrange(array.size)] = choices.choice([0, 1, 1, 3, 76])
        return array

    states = [state for state in random_states(game) if state.result is None]
    for state in [*states[:2] * 200, *choices.choices(states, k=1500)]:
        for read, arguments in [
            (state.play, [damaged(state.legal_moves()[-1])]),
            (game.State.from_notation, [damaged(state.to_notation())]),
            (game.State.from_message, [damaged(state.to_message()), state.player]),
            (game.State.from_numpy, [damaged_array(state.to_numpy())]),
        ]:
            result = None
            with suppress(ValueError):
                result = read(*arguments)
            if result is not None and result.result is None:
                assert (
                    result.play(result.legal_moves()[0]).to_numpy().shape == game.OBSERVATION_SHAPE
                )
