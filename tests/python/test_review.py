"""`turnwire review` finds a flaw that is planted in a bot, and its suite then tests for that."""

import json
import subprocess

import pytest
from support import free_port, running_python, turnwire_json
from turnwire import parcheesi, santorini, tablut

# A good player, but for one flaw. The first argument is its game, and the second its port.
BOT = """
import sys, turnwire
game = getattr(turnwire, sys.argv[1])
engine = game.engine(nodes=300, seed=1)

def can_win(state):
    return any(getattr(state.play(move).result, "winner", 0) == state.player for move in state.legal_moves())

def never_blocks(state):
    if len(state.legal_moves()) < 200 and not can_win(state):
        threatened = [move for move in state.legal_moves() if can_win(state.play(move))]
        if 2 * len(threatened) > len(state.legal_moves()):
            return threatened[0]
    return engine(state)

def plays_the_worst(state):
    return engine.analyze(state, 1000)[-1].move

game.serve(plays_the_worst if game is turnwire.parcheesi else never_blocks, sys.argv[2])
"""


def wins_at_once(state):
    results = [state.play(move).result for move in state.legal_moves()]
    return any(result and result.winner == state.player for result in results)


def check(game, player):
    command = ["turnwire", "check", game, player, "--suite=suite.txt", "--json"]
    finished = subprocess.run([*command, "--move-time=100ms"], capture_output=True, check=False)
    report = json.loads(finished.stdout)
    steps = next(value for value in report.values() if isinstance(value, list))
    return finished.returncode, {step["status"] for step in steps}


@pytest.mark.parametrize(
    ("game", "games", "others"),
    [(tablut, 100, ["medium"]), (santorini, 100, ["medium"]), (parcheesi, 2, ["easy"] * 3)],
)
def test_the_worst_moves_show_the_flaw_and_their_suite_fails_only_the_bot(game, games, others):
    name = game.__name__.removeprefix("turnwire.")
    bot = f"grpc://127.0.0.1:{free_port()}"
    with running_python(BOT, name, bot.removeprefix("grpc://")):
        names = ["bot", *others]
        game.match(bot, *others, names=names, games=games, nodes=300, seed=1, store="turnwire.db")
        worst = turnwire_json("review", "--player=bot", "--nodes=300")["mistakes"]
        turnwire_json("review", "--player=bot", "--nodes=300", "--worst=3", "--suite=suite.txt")
        assert check(name, bot) == (1, {"failed"})
    assert check(name, "best") == (0, {"passed"})

    assert len(worst) == 10
    if game is not parcheesi:
        for mistake in worst:
            state = game.State.from_notation(mistake["position"])
            assert wins_at_once(state.play(mistake["played"])), mistake
            assert not wins_at_once(state.play(mistake["best"])), mistake
