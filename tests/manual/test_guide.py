"""The bot authors' guides, from an empty folder, with proof that their strategy made every move."""

import re

import pytest
from shell import ROOT, blocks, eventually, metric

WRITE, SERVE, CHECK, RESTART, COMPARE, COMPOSE, ROLL_OUT = blocks("docs/grpc-guide.md")
INSTALL, CHOOSE_GAME, WRITE_BOT, PLAY_BOT, PUT_ON_WIRE, RUST = blocks("docs/bot-authors.md")


def games_played(log):
    """The game of each move that the strategy has made."""
    return re.findall(r"game (\w+): chose", log)


def assert_no_forfeit(printed):
    assert re.search(r"(?m)^tcp://localhost:8000 .*\) +0$", printed), printed


@pytest.mark.parametrize("game", ["parcheesi", "santorini", "tablut"])
def test_from_pip_to_the_courses_wire(game, shell):
    wheels = list(ROOT.glob("target/wheels/*.whl"))
    if not wheels:
        pytest.skip(".ci/python builds the wheel")
    shell.run(f"PACKAGE={wheels[0]}")
    shell.follow(INSTALL)
    assert shell.run("command -v turnwire").strip().endswith(".venv/bin/turnwire")
    shell.run(re.search(rf"GAME={game} OTHERS=('.*'|\w+)", CHOOSE_GAME.commands)[0])
    shell.follow(WRITE_BOT)
    assert " 0 wrong" in shell.follow(PLAY_BOT)

    play, end = PUT_ON_WIRE.commands.rstrip().rsplit("\n", 1)
    printed = shell.run(play)
    assert re.search(r"(?m)^listen://.*\) +0$", printed), printed
    assert metric("turns_total", game) > 0 and metric("fallbacks_total", game) == 0
    shell.run(end)


def test_from_an_empty_folder_to_compose(clone, shell):
    strategy = shell.folder / "parcheesi.py"
    log = shell.folder / "moves.log"
    shell.follow(WRITE)
    assert strategy.read_text() == (ROOT / "examples/python/parcheesi.py").read_text()
    shell.follow(SERVE)
    assert_no_forfeit(shell.follow(CHECK))
    moves = len(games_played(log.read_text()))
    assert (metric("turns_total"), metric("fallbacks_total")) == (moves, 0) and moves > 200

    before, kill, after = RESTART.commands.partition("kill $strategy\n")
    printed = shell.run(before + kill)
    old = games_played(log.read_text())[moves:]
    assert_no_forfeit(printed + shell.run(after))
    both = games_played(log.read_text())[moves:]
    assert 0 < len(old) < len(both) and len(set(both)) == 1, "one game went on in the new process"
    assert strategy.read_text() != strategy.with_suffix(".py.old").read_text()
    # A move that the kill cut short may have been chosen twice.
    assert moves + len(both) - metric("turns_total") in (0, 1) and metric("fallbacks_total") == 0

    compared = shell.follow(COMPARE)
    assert "8 distinct" in compared and "luck-adjusted" in compared and "ejected" not in compared

    shell.run(f"CLONE={clone}")
    assert_no_forfeit(shell.follow(COMPOSE))
    moves = metric("turns_total")
    eventually(lambda: len(games_played(shell.run("docker compose logs mine"))) == moves)
    assert moves > 50 and metric("fallbacks_total") == 0

    roll_out, down = ROLL_OUT.commands.rstrip().rsplit("\n", 1)
    shell.run(f"echo '# An edit.' >> parcheesi.py\n{roll_out}")
    eventually(lambda: metric("live_replicas") == 3)
    assert metric("turns_total") == moves, "the gateway is the same one"
    shell.run(down)


def test_long_a_rust_project_of_ones_own(clone, shell):
    shell.run(f"CLONE={clone}")
    assert " 0 wrong" in shell.follow(RUST)
