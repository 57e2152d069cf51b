"""Our engines, from Python."""

import signal
import threading

import pytest
from support import TIMEOUT, name_of, random_states, running_python
from turnwire import IllegalMove, santorini, tablut


@pytest.mark.parametrize("level", ["best", "medium", "easy", "random"])
def test_each_level_makes_the_same_legal_move_for_the_same_seed(game, level):
    for state in random_states(game, 1)[:-1:13]:
        first, second = (game.engine(level, nodes=300, seed=1)(state) for _ in range(2))
        assert first == second and state.play(first) != state


def test_an_analysis_ranks_legal_moves(game):
    for state in random_states(game, 1)[:12]:
        lines = game.engine(nodes=500).analyze(state, 3)
        assert 1 <= len(lines) <= 3 and len({state.play(line.move) for line in lines}) == len(lines)
        assert all(0 <= line.chance <= 1 and line.moves[0] == line.move for line in lines)


def test_a_forced_win_is_proved_and_its_line_wins():
    state = santorini.State.from_notation("23000/00000/00000/00000/00000 00,22/44,43 blue")
    best = santorini.engine(seconds=0.05).analyze(state)[0]
    assert (best.move, best.wins_in) == ("1:E", 1) and best.chance > 0.99
    assert state.play(best.move).result == ("blue", "its worker has reached level 3")


def test_other_threads_run_during_a_search():
    search = threading.Thread(target=tablut.engine(seconds=1).analyze, args=[tablut.State()])
    search.start()
    wakings = 0
    while search.is_alive():
        search.join(0.001)
        wakings += 1
    assert wakings > 20


def test_ctrl_c_stops_a_search(game):
    source = f"""
import signal
from turnwire import {name_of(game)} as game
signal.signal(signal.SIGALRM, signal.default_int_handler)
state = game.State(seed=3)
while len(state.legal_moves()) < 8 or len(state.legal_moves()) > 100:
    state = state.play(state.legal_moves()[0])
signal.setitimer(signal.ITIMER_REAL, 0.01)
game.engine(seconds=3600, threads=2).analyze(state)
"""
    with running_python(source) as program:
        assert "KeyboardInterrupt" in program.communicate(timeout=TIMEOUT)[1]
        assert program.returncode == -signal.SIGINT


def test_a_wrong_argument_is_named():
    finished = random_states(tablut, 1)[-1]
    for call, error, cause in [
        (lambda: tablut.engine("godlike"), ValueError, "it has best"),
        (lambda: tablut.engine("best:weights=missing.bin"), ValueError, "missing.bin"),
        (lambda: tablut.engine(seconds=float("nan")), ValueError, "seconds is"),
        (lambda: tablut.engine(nodes=0), ValueError, "nodes is"),
        (lambda: tablut.engine(threads=-1), ValueError, "threads is"),
        (lambda: tablut.engine()(santorini.State()), TypeError, "a state of tablut"),
        (lambda: tablut.engine()(finished), IllegalMove, "the game is over"),
        (lambda: tablut.engine("random").analyze(tablut.State()), ValueError, "can analyze"),
        (lambda: tablut.engine().analyze(tablut.State(), 0), ValueError, "count is"),
    ]:
        with pytest.raises(error, match=cause):
            call()
