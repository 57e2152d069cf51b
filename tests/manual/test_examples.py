"""Each example plays whole games through the gateway, and a bug in one is never hidden."""

import json
import sys

import pytest
from shell import BINARIES, ROOT, eventually, metric

SEATS = {"parcheesi": 4, "santorini": 2, "tablut": 2}


def serve_python(shell, game, old="", new=""):
    source = (ROOT / f"examples/python/{game}.py").read_text()
    assert old in source
    (shell.folder / "strategy.py").write_text(source.replace(old, new))
    protoc = f"{sys.executable} -m grpc_tools.protoc -I . --python_out=."
    shell.run(f"turnwire proto --out .\n{protoc} turnwire/*/v1/*.proto")
    shell.serve(f"{sys.executable} strategy.py > moves.log 2> errors.log", "6000")


def serve_rust(shell, game):
    shell.serve(f"{BINARIES / game} --listen 6000 --log-level debug 2> moves.log", "6000")


def play(shell, game, player, games):
    """The results of `player` against random ones."""
    players = player + " random" * (SEATS[game] - 1)
    result = shell.run(f"turnwire match {game} {players} --games {games} --seed 1 --json")
    [line] = [line for line in result.splitlines() if line.startswith("{")]
    return json.loads(line)["players"][0]


def play_through_gateway(shell, game, flags, games):
    server = f"--{game}-strategy 6000 --{game}-server 18100"
    shell.serve(f"turnwire gateway {server} {flags} 2> gateway.log", "9090")
    return play(shell, game, "listen://18100", games)


@pytest.mark.parametrize("game", SEATS)
@pytest.mark.parametrize("serve", [serve_python, serve_rust])
def test_an_example_makes_every_move_and_beats_chance(serve, game, shell):
    def moves():
        log = (shell.folder / "moves.log").read_text()
        return log.count("chose among") + log.count(" moved ")

    serve(shell, game)
    assert play_through_gateway(shell, game, "--no-fallback", 2)["forfeits"] == 0
    # The Python example leaves out Place, so the gateway puts its workers on the board.
    placements = 2 if (serve, game) == (serve_python, "santorini") else 0
    eventually(lambda: moves() == metric("turns_total", game) - placements > 0)
    shell.run(f"turnwire check {game} grpc://6000 --games 0")
    result = play(shell, game, "grpc://6000", 20)
    assert result["forfeits"] == 0 and result["wins"] > 20 / SEATS[game]


@pytest.mark.parametrize("game", SEATS)
def test_an_exception_is_reported_in_its_own_words(game, shell):
    serve_python(shell, game, "    best = max(", "    raise KeyError('my bug')\n    best = max(")
    assert "my bug" in shell.run(f"turnwire check {game} grpc://6000 --games 0  # exits with 1")
    assert "Traceback" in (shell.folder / "errors.log").read_text()
    assert play_through_gateway(shell, game, "--log-level error", 1)["forfeits"] == 0
    fallbacks = metric("fallbacks_total", game)

    def reports(message):
        lines = (shell.folder / "gateway.log").read_text().splitlines()
        return sum("ERROR" in line and message in line and "my bug" in line for line in lines)

    eventually(lambda: reports("the strategy failed") == reports("fallback") == fallbacks > 0)


def test_an_illegal_move_is_reported_with_its_rule(shell):
    serve_python(shell, "parcheesi", "moves=best.moves", "moves=[]")
    assert play_through_gateway(shell, "parcheesi", "--no-fallback", 1)["forfeits"] == 1
    log = shell.folder / "gateway.log"
    eventually(lambda: "ERROR the strategy failed" in log.read_text())
    assert "can still enter" in log.read_text()
