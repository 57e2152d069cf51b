"""What holds with no sandbox: seats, ports, processes and the store."""

import json
import signal
import socket
import subprocess
import uuid

import pytest
from support import (
    PYTHON,
    free_port,
    honest,
    processes_named,
    stored_games,
    wait_until,
    write_tournament,
)
from workspace import TURNWIRE

HOUSE = {"name": "house", "player": "random"}


def forfeits(result):
    return [player["forfeits"] for player in json.loads(result.stdout)["players"]]


def test_a_client_that_dials_again_never_gets_another_seat(folder):
    port = free_port()
    (folder / "targets.json").write_text("{}")
    eve = {"name": "eve", "player": f"exec:{PYTHON} misbehaving.py take_other_seat {port}"}
    entrants = [{**eve, "port": port}, honest("ada", port), honest("bob", port)]
    write_tournament(folder / "cup.toml", entrants)
    log = folder.run("tournament", "cup.toml", "--jobs=2").stderr

    assert "another entrant's program tried to take the seat of" in log
    seats = [seat for game in stored_games(folder / "turnwire.db") for seat in game]
    assert len(seats) == 12
    assert all(json.loads(seat["answers"][0]) == seat["player"] for seat in seats)


def test_a_client_that_dials_both_tablut_ports_plays_one_side(folder):
    port = free_port()

    def client(role, name, number):
        flags = f"--role {role} --name {name} --as random --wait 5"
        return f"{TURNWIRE} play tablut --dial 127.0.0.1:{number} {flags}"

    second = f"for try in $(seq 20); do {client('black', 'eve', port + 1)}; done"
    eve = f"exec:({second}) & {client('white', 'eve', port)}"
    ada = f"exec:sleep 1; {client('black', 'ada', port + 1)}"
    flags = [f"--port={port}", "--games=1", "--store=games.db"]
    log = folder.run("match", "tablut", eve, ada, *flags).stderr

    assert "was refused" in log
    [game] = stored_games(folder / "games.db")
    assert [json.loads(seat["answers"][0]) for seat in game] == ["eve", "ada"]


def test_a_started_program_cannot_take_the_seat_of_a_remote_player(folder):
    port = free_port()
    intrude = f"{PYTHON} honest.py intruder dial {port}"
    eve = f"exec:({intrude}; touch refused) & {PYTHON} honest.py eve dial {{port}}; wait"
    flags = ["--games=1", "--store=games.db"]
    match = folder.start("match", "santorini", eve, f"listen://{port}", *flags)

    wait_until((folder / "refused").exists)
    subprocess.run(f"{PYTHON} honest.py ada dial {port}", shell=True, cwd=folder.folder, check=True)
    assert match.wait() == 0
    [game] = stored_games(folder / "games.db")
    assert [json.loads(seat["answers"][0]) for seat in game] == ["eve", "ada"]


@pytest.mark.parametrize(("prefix", "mode"), [("exec", "dial"), ("exec-listen", "listen")])
def test_a_process_that_we_did_not_start_is_accepted_with_a_warning(folder, prefix, mode):
    command = f"{prefix}:echo {{port}} >new; mv new port; sleep 30"
    match = folder.start("match", "santorini", command, "random", "--games=1", "--json")
    wait_until((folder / "port").exists)
    agent = f"{PYTHON} honest.py ada {mode} $(cat port)"
    subprocess.run(agent, shell=True, cwd=folder.folder, check=True)

    out, log = match.communicate()
    assert "its owner is unknown" in log
    assert json.loads(out)["players"][0]["forfeits"] == 0


@pytest.mark.parametrize("wait", ["", "until [ -e started ]; do sleep 0.01; done;"])
def test_an_entrant_that_listens_on_a_rivals_port_loses_and_the_rival_plays(folder, wait):
    port = free_port()
    squat = f"{wait} {PYTHON} honest.py intruder listen {port}"
    pause = "" if wait else "sleep 0.5;"
    eve = f"exec:({squat}) & {pause} {PYTHON} honest.py eve dial {{port}}"
    ada = f"exec-listen:touch started; sleep 0.5; {PYTHON} honest.py ada listen {port}"
    result = folder.run("match", "santorini", eve, ada, f"--port={port}", "--games=1", "--json")

    assert "which is another entrant's, and is killed for it" in result.stderr
    assert forfeits(result) == [1, 0]


def test_a_port_that_is_in_use_is_waited_for(folder):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        player = honest("ada", port)["player"]
        match = folder.start("match", "santorini", player, "random", f"--port={port}", "--json")
        assert any(f"port {port} is in use" in line for line in match.stderr)
    assert json.loads(match.stdout.read())["players"][0]["forfeits"] == 0


def test_two_runs_take_turns_on_one_port(folder):
    port = free_port()
    matches = {}
    for name in ["ada", "bob"]:
        player = f"exec-listen:{PYTHON} honest.py {name} listen {port}"
        flags = [f"--port={port}", "--games=10", f"--store={name}.db"]
        matches[name] = folder.start("match", "santorini", player, "random", *flags)

    for name, match in matches.items():
        assert match.wait() == 0
        seats = [seat for game in stored_games(folder / f"{name}.db") for seat in game]
        answers = [seat["answers"][0] for seat in seats if seat["player"] != "random"]
        assert answers == [json.dumps(name)] * 10


def detached_process():
    """A unique name, and a command that starts a daemon with that name and no environment."""
    name = f"left-{uuid.uuid4()}"
    return name, f"env -i setsid --fork bash -c 'exec -a {name} sleep 60' >/dev/null 2>&1"


@pytest.mark.parametrize("flag", ["--no-sandbox", "--sandbox"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGKILL"])
def test_nothing_outlives_a_referee_that_is_ended(folder, tmp_path_factory, name, flag):
    daemon, command = detached_process()
    temporary = tmp_path_factory.mktemp("temporary")
    player = f"exec:{command}; sleep 60 # {{port}}"
    match = folder.start("match", "santorini", player, "random", flag, TMPDIR=str(temporary))
    wait_until(lambda: processes_named(daemon))

    match.send_signal(getattr(signal, name))
    assert match.wait() != 0
    wait_until(lambda: not processes_named(daemon) and not any(temporary.iterdir()))


@pytest.mark.parametrize("trick", ["kill -KILL $PPID", "kill -STOP $PPID", "kill -KILL 0"])
def test_nothing_outlives_a_program_that_attacks_its_supervisor(folder, trick):
    daemon, command = detached_process()
    player = f"exec:{command}; sleep 0.1; {trick}; sleep 60 # {{port}}"
    flags = ["--games=2", "--startup=0.5", "--json"]
    assert forfeits(folder.run("match", "santorini", player, "random", *flags)) == [2, 0]
    assert not processes_named(daemon)


@pytest.mark.parametrize(
    "trick",
    ["rm -r ../eve", "rm -r ../eve; touch ../eve", "rm ../*/eve.log; mkfifo ../cup-logs/eve.log"],
)
def test_what_an_entrant_does_to_its_folder_costs_only_its_own_games(folder, trick):
    (folder / "eve").mkdir()
    eve = {"name": "eve", "player": f"exec:{trick}; exit 1 # {{port}}", "directory": "eve"}
    write_tournament(folder / "cup.toml", [eve, honest("ada"), HOUSE])
    folder.run("tournament", "cup.toml")

    # The run can also go on with a new entrant.
    write_tournament(folder / "cup.toml", [eve, honest("ada"), HOUSE, honest("bob")])
    folder.run("tournament", "cup.toml")
    seats = [seat for game in stored_games(folder / "turnwire.db") for seat in game]
    assert len(seats) == 24
    assert {(seat["player"], seat["forfeit"]) for seat in seats if seat["forfeit"]} == {
        ("eve", "unreachable")
    }


@pytest.mark.parametrize(
    "change",
    [
        "rm turnwire.db",
        "cp other.db new; mv new turnwire.db",
        "cp other.db turnwire.db",
        "echo nonsense >turnwire.db",
    ],
)
def test_a_run_stops_when_its_store_is_deleted_or_replaced(folder, change):
    folder.run("match", "santorini", "random", "random", "--store=other.db")
    # Its fourth start is for its third game.
    script = f"echo >>starts; if [ $(wc -l <starts) = 4 ]; then {change}; fi"
    eve = {"name": "eve", "player": f"exec:{script}; {PYTHON} honest.py eve dial {{port}}"}
    write_tournament(folder / "cup.toml", [eve, HOUSE], games=6)

    log = folder.run("tournament", "cup.toml", status=1).stderr
    assert "turnwire.db: the store was deleted or replaced" in log
    assert len((folder / "starts").read_text()) <= 5
