"""`serve`, `play` and `match`, and the Tablut spec's classes."""

import json
import math
import runpy
import shutil
import signal
import subprocess
import sys
import traceback
from pathlib import Path

import pytest
import turnwire
from support import (
    ROOT,
    TIMEOUT,
    first_move,
    free_port,
    name_of,
    running,
    running_python,
    turnwire_json,
)
from turnwire import Choice, IllegalMove, santorini, tablut


def opponents(game):
    return ["random"] * (len(game.PLAYERS) - 1)


def served(game, body):
    source = f"""import sys
from turnwire import {name_of(game)} as game
def choose(state):
    {body}
game.serve(choose, sys.argv[1])
"""
    return running_python(source, 0)


def address_of(strategy):
    return strategy.stderr.readline().split()[-1]


def test_a_served_function_passes_the_check_and_stops_at_ctrl_c(game):
    with served(game, "return state.legal_moves()[0]") as strategy:
        address = address_of(strategy)
        subprocess.run(["turnwire", "health", address], check=True)
        subprocess.run(["turnwire", "check", name_of(game), address, "--games=1"], check=True)
        strategy.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in strategy.communicate(timeout=TIMEOUT)[1]


@pytest.mark.skipif(not shutil.which("unshare"), reason="needs Linux's namespaces")
def test_a_reserved_default_port_is_replaced_by_a_free_one():
    # In a network of its own, each port below 50054 answers "permission denied".
    script = """ip link set lo up
echo 55000 60999 >/proc/sys/net/ipv4/ip_local_port_range
echo 50054 >/proc/sys/net/ipv4/ip_unprivileged_port_start
exec setpriv --bounding-set=-net_bind_service "$@"
"""
    python = ["unshare", "--map-root-user", "--net", "sh", "-ec", script, "sh", sys.executable]
    source = "from turnwire import tablut; tablut.serve(print, {})"
    with running(*python, "-c", source.format(None)) as strategy:
        assert "reserves the port" in strategy.stderr.readline()
        assert address_of(strategy).startswith("grpc://127.0.0.1:")
    with running(*python, "-c", source.format(50053)) as strategy:
        assert "PermissionError" in strategy.communicate(timeout=TIMEOUT)[1]


def test_an_exception_reaches_the_referee_with_its_traceback_and_serving_goes_on():
    with served(
        tablut, "return 1 / 0 if state.player == 'white' else state.legal_moves()[0]"
    ) as strategy:
        flags = ["--games=2", "--store=games.db"]
        report = turnwire_json("match", "tablut", address_of(strategy), "random", *flags)
    assert report["players"][0]["forfeits_by_kind"] == {"failed": 1}
    [reason] = [
        reason for game in tablut.stored_games("games.db") for reason in game.forfeits.values()
    ]
    assert "line 4, in choose" in reason and "ZeroDivisionError" in reason


def test_a_match_keeps_every_state_move_score_and_note(game):
    asked = []

    def noting(state):
        assert 0 <= turnwire.time_left() <= 3
        asked.append((state, first_move(state), len(asked), f"<b>é\n{len(asked)}"))
        return Choice(*asked[-1][1:])

    others = [game.engine("random", seed=1), *opponents(game)][: len(game.PLAYERS) - 1]
    report = game.match(noting, *others, games=2, seed=1, move_time=3, store="games.db")
    assert (report["players"][0]["name"], report["players"][0]["forfeits"]) == ("noting", 0)
    assert turnwire.time_left() == math.inf

    stored = []
    for stored_game in game.stored_games("games.db", name="noting"):
        last = stored_game.turns[-1]
        assert last.state.play(last.move).result.winner == stored_game.winner
        ours = [
            turn for turn in stored_game.turns if stored_game.names[turn.state.player] == "noting"
        ]
        stored += [(turn.state, turn.move, turn.score, turn.note) for turn in ours]
    assert stored == asked
    assert "note: <b>é\\n0" in subprocess.check_output(
        ["turnwire", "replay", "1", "--store=games.db"], text=True
    )


def test_a_whole_store_is_exported_in_one_call():
    santorini.match("easy", "random", games=22, store="games.db")
    tablut.match("easy", "random", games=2, store="games.db")

    def export(*flags):
        return subprocess.check_output(["turnwire", "replay", "--store=games.db", "--json", *flags])

    assert export() == b"".join(export(str(number)) for number in range(1, 25))
    assert export("--last=2") == export("23") + export("24")
    assert [game.id for game in tablut.stored_games(Path("games.db"))] == [23, 24]
    with pytest.raises(ValueError, match="there is no store"):
        list(tablut.stored_games("missing.db"))


def test_a_functions_mistake_is_raised_from_a_match():
    def broken(state):
        raise KeyError("my bug")

    with pytest.raises(KeyError) as raised:
        tablut.match(broken, "random")
    assert traceback.extract_tb(raised.tb)[-1].name == "broken"
    for choose, error, cause in [
        (lambda state: "e5-e1", IllegalMove, "e5"),
        (lambda state: None, TypeError, "returns a move"),
        (lambda state: Choice(first_move(state), "high"), TypeError, "real number"),
        (7, TypeError, "a strategy is a function"),
        ("godlike", ValueError, "no engine"),
    ]:
        with pytest.raises(error, match=cause):
            tablut.match(choose, "random")
    with pytest.raises(ValueError, match="--colour"):
        tablut.match(first_move, "random", colour="white")


def test_a_tablut_strategy_with_no_server_is_warned_of():
    flags = ["--tablut-strategy=6000", "--metrics-listen=off", "--watch-listen=off"]
    flags += ["--parcheesi-listen=off", "--santorini-listen=0"]
    with running("turnwire", "gateway", *flags) as gateway:
        warning = next(line for line in gateway.stderr if "has no effect" in line)
    assert "--tablut-strategy" in warning and "--tablut-server" in warning


def refereeing(game, port):
    players = [f"listen://127.0.0.1:{port}", *opponents(game)]
    return running("turnwire", "match", name_of(game), *players, "--games=1", "--json")


def forfeits(referee):
    return json.loads(referee.communicate(timeout=TIMEOUT)[0])["players"][0]["forfeits"]


def test_a_function_joins_a_legacy_administrator(game):
    port = free_port()
    with refereeing(game, port) as referee:
        game.play(first_move, dial=f"127.0.0.1:{port}", no_fallback=True)
        assert forfeits(referee) == 0


def test_the_contests_form_gives_its_time_and_survives_an_exception(capsys):
    times = []

    def choose(state):
        times.append(turnwire.time_left())
        return first_move(state) if len(times) > 1 else 1 / 0

    port = free_port()
    with refereeing(tablut, port) as referee:
        tablut.play(choose, "WHITE", 30, f"127.0.0.1:{port}")
        assert forfeits(referee) == 0
    assert 20 < min(times) and max(times) < 30 and "ZeroDivisionError" in capsys.readouterr().err


def test_a_client_on_the_specs_classes_plays_a_game(monkeypatch):
    port = free_port()
    monkeypatch.setitem(sys.modules["turnwire.tablut._spec"].PORTS, "WHITE", port)
    with refereeing(tablut, port) as referee:
        assert any("listening" in line or "waiting" in line for line in referee.stderr)
        network = tablut.Network("Ada Lövelace", "WHITE", "127.0.0.1")
        board, turn = network.connect()
        assert (board[4, 4], board[0, 3], turn) == (tablut.Pawn.KING.value, 2, "WHITE")
        while turn in ("WHITE", "BLACK"):
            if network.check_turn("WHITE"):
                rows = "/".join("".join(".WBKT"[value] for value in row) for row in board)
                squares = first_move(tablut.State.from_notation(f"{rows} white")).split("-")
                assert json.loads(network.send_move(squares))["from"] == squares[0]
            board, turn = network.get_state()
        assert (board, turn) in [(0, "WHITE WINS!"), (1, "BLACK WINS!"), (2, "DRAW!")]
        assert forfeits(referee) == 0


def test_the_released_guides_programs_work_beside_the_package(game):
    subprocess.run(["turnwire", "proto", "--out", "."], check=True)
    protos = map(str, Path().glob("turnwire/*/v1/*.proto"))
    subprocess.run(
        [sys.executable, "-m", "grpc_tools.protoc", "-I.", "--python_out=.", *protos], check=True
    )
    name = name_of(game)
    both = f"from turnwire.watch.v1 import watch_pb2\nfrom turnwire.{name} import State\n"
    source = both + (ROOT / f"examples/python/{name}.py").read_text()

    address = f"127.0.0.1:{free_port()}"
    with running_python(source, address):
        report = game.match(f"grpc://{address}", *opponents(game), games=1, startup="1m")
    assert report["players"][0]["forfeits"] == 0


def test_the_wheels_command_can_confine_a_program():
    player = "exec:/usr/bin/python3 player.py {port}"
    Path("player.py").write_text((ROOT / "examples/class/ada/player.py").read_text())
    report = turnwire_json("match", "santorini", player, "random", "--sandbox", "--games=2")
    assert report["players"][0]["forfeits"] == 0


def test_long_the_alpha_beta_example_beats_easy(capsys):
    runpy.run_path(ROOT / "examples/python/alpha_beta.py", run_name="__main__")
    assert int(capsys.readouterr().out.split()[1]) >= 25


def test_long_the_training_example_beats_random():
    pytest.importorskip("sb3_contrib")
    command = [sys.executable, ROOT / "examples/python/train_policy.py"]
    printed = subprocess.check_output(command, text=True, timeout=1800)
    assert int(printed.split("it wins ")[-1].split("%")[0]) >= 80
