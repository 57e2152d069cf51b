"""How the sandbox is asked for, what it says, and what it makes possible."""

import json
import os
import subprocess

import pytest
from conftest import container
from support import PYTHON, honest, stored_games, write_tournament
from workspace import TURNWIRE

HOUSE = {"name": "house", "player": "random"}
UNCONFINED_WARNING = "--sandbox confines them"
# A program that dies of a missing file, unless it is confined.
ONLY_CONFINED = f"exec:[ ! -e cup.toml ] && {PYTHON} honest.py ada dial {{port}}"


def test_a_tournament_of_programs_warns_once_unless_it_is_told_what_to_do(folder):
    write_tournament(folder / "cup.toml", [honest("ada"), honest("bob")])
    assert folder.run("tournament", "cup.toml").stderr.count(UNCONFINED_WARNING) == 1
    assert UNCONFINED_WARNING not in folder.run("tournament", "cup.toml", "--no-sandbox").stderr

    write_tournament(folder / "house.toml", [HOUSE, {**HOUSE, "name": "other"}])
    assert "sandbox" not in folder.run("tournament", "house.toml").stderr


@pytest.mark.parametrize(
    ("key", "flags", "variables", "is_confined"),
    [
        (True, [], {}, True),
        ("Yes", [], {}, True),
        (False, ["--sandbox"], {}, True),
        (True, ["--no-sandbox"], {}, False),
        (False, [], {"TURNWIRE_SANDBOX": "1"}, True),
        (False, ["--no-sandbox"], {"TURNWIRE_SANDBOX": "1"}, False),
        (False, ["--sandbox"], {"TURNWIRE_NO_SANDBOX": "1"}, True),
    ],
)
def test_a_flag_wins_over_a_variable_and_both_over_the_file(
    folder, key, flags, variables, is_confined
):
    entrants = [{"name": "ada", "player": ONLY_CONFINED}, HOUSE]
    write_tournament(folder / "cup.toml", entrants, sandbox=key)
    folder.run("tournament", "cup.toml", *flags, **variables)
    games = stored_games(folder / "turnwire.db")
    assert any(seat["forfeit"] for game in games for seat in game) != is_confined


def test_a_confined_tournament_goes_on_only_under_the_same_limits(folder):
    write_tournament(folder / "cup.toml", [honest("ada"), HOUSE], memory_limit="200 MB")
    assert "200 MiB of memory" in folder.run("tournament", "cup.toml", "--sandbox").stderr

    assert "Add --sandbox to go on" in folder.run("tournament", "cup.toml", status=2).stderr
    changed = folder.run("tournament", "cup.toml", "--sandbox", "--memory-limit=1g", status=2)
    assert "had 200 MiB of memory" in changed.stderr
    folder.run("tournament", "cup.toml", "--standings")
    folder.run("tournament", "cup.toml", "--sandbox", "--memory-limit=200M")
    folder.run("tournament", "cup.toml", "--no-sandbox")


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--sandbox", "--memory-limit=512"], 2, "a number and a unit, such as 512M"),
        (["--sandbox", "--no-sandbox"], 2, "contradict each other"),
        (["--sandbox", "--read-only=missing"], 1, "the read-only path missing cannot be used"),
        (["--memory-limit=512M"], 0, "no effect without --sandbox"),
    ],
)
def test_a_wrong_flag_is_explained(folder, flags, status, message):
    match = ["match", "santorini", honest("ada")["player"], "random"]
    assert message in folder.run(*match, *flags, status=status).stderr


def test_two_programs_that_listen_on_one_port_meet(folder):
    players = [f"exec-listen:{PYTHON} honest.py {name} listen 8001" for name in ["ada", "bob"]]
    assert "cannot meet" in folder.run("match", "santorini", *players, status=2).stderr
    folder.run("match", "santorini", *players, "--sandbox", "--jobs=2", "--store=games.db")

    seats = [seat for game in stored_games(folder / "games.db") for seat in game]
    assert len(seats) == 8
    assert all(json.loads(seat["answers"][0]) in seat["player"] for seat in seats)


def test_a_python_environment_can_be_shared(folder, tmp_path_factory):
    environment = tmp_path_factory.mktemp("environment")
    create = ["/usr/bin/python3", "-m", "venv", "--without-pip", environment]
    subprocess.run(create, check=True, umask=0o022)
    environment.chmod(0o755)
    [packages] = environment.glob("lib/*/site-packages")
    (folder / "honest.py").rename(packages / "shared.py")

    player = f"exec:{environment}/bin/python -m shared ada dial {{port}}"
    match = ["match", "santorini", player, "random", "--games=1", "--sandbox"]
    assert "unreachable" in folder.run(*match).stdout
    assert "unreachable" not in folder.run(*match, f"--read-only={environment}").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["exec:{turnwire} play santorini --dial localhost:{{port}} --as random", "--games=1"],
        [
            "exec-listen:{turnwire} match santorini listen://{{port}} listen://{{port}} --games 1",
            "--administrator",
        ],
        [
            "exec:{turnwire} match santorini tcp://{{port}} tcp://{{port}} --games 1",
            "--administrator",
        ],
    ],
)
def test_a_player_and_an_administrator_are_checked_in_the_sandbox(machine, arguments):
    turnwire = machine.kit / "turnwire"
    check = [turnwire, "check", "santorini", arguments[0].format(turnwire=turnwire), arguments[1]]
    result = machine.run("env", "--chdir", machine.kit / "programs", *check, "--sandbox")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "confined by" in result.stderr


REPORT_CORES = """
import os, sys, honest
report = lambda: print("cores", *os.sched_getaffinity(0), flush=True)
honest.play(honest.connect("dial", int(sys.argv[1])), "ada", report)
"""


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_each_program_has_a_core_of_its_own(folder):
    (folder / "report.py").write_text(REPORT_CORES)
    players = [f"exec:{PYTHON} report.py {{port}} {name}" for name in ["ada", "bob"]]
    folder.run("match", "santorini", *players, "--sandbox", "--games=1", "--logs=logs")
    cores = [set(log.read_text().splitlines()[1:]) for log in (folder / "logs").iterdir()]
    assert [len(lines) for lines in cores] == [1, 1]
    assert cores[0] != cores[1]


# It spins in a thread. With an argument, it also sets timers that send it SIGCONT. It needs
# several, since a pause discards a pending SIGCONT, and that signal's timer never fires again.
SPIN = """
import ctypes, signal, struct, sys, threading, time, honest
def spin():
    while time.process_time() < 20: pass
if sys.argv[2:]:
    signal.signal(signal.SIGCONT, lambda *_: None)
    libc = ctypes.CDLL(None)
    for nanoseconds in range(10**8, 10**9, 97 * 10**6):
        timer = ctypes.c_void_p()
        libc.timer_create(1, struct.pack("Pii48x", 0, signal.SIGCONT, 0), ctypes.byref(timer))
        libc.timer_settime(timer, 0, struct.pack("4l", 0, nanoseconds, 0, nanoseconds), None)
threading.Thread(target=spin, daemon=True).start()
report = lambda: print(time.process_time(), flush=True)
honest.play(honest.connect("dial", int(sys.argv[1])), "eve", report)
"""
SLOW = """
import sys, time, honest
pauses = iter([2])
honest.play(honest.connect("dial", int(sys.argv[1])), "ada", lambda: time.sleep(next(pauses, 0)))
"""


def play_on_one_core(folder, argument):
    (folder / "spin.py").write_text(SPIN)
    (folder / "slow.py").write_text(SLOW)
    players = [f"exec:{PYTHON} spin.py {{port}} {argument}", f"exec:{PYTHON} slow.py {{port}}"]
    match = [TURNWIRE, "match", "santorini", *players, "--sandbox", "--games=1", "--logs=logs"]
    on_one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), *match]
    return subprocess.run(
        on_one_core, cwd=folder.folder, capture_output=True, text=True, check=True
    )


def test_with_too_few_cores_a_program_gets_no_time_while_its_rival_thinks(folder):
    assert "paused between its turns" in play_on_one_core(folder, "").stderr
    [log] = (folder / "logs").glob("*spin*")
    first_move, second_move = map(float, log.read_text().splitlines()[1:3])
    assert second_move - first_move < 0.5


def test_a_program_that_wakes_itself_from_a_pause_forfeits(folder):
    assert "it went on running while it was paused" in play_on_one_core(folder, "wake").stderr


def test_a_folder_that_is_too_large_costs_only_its_entrant(folder):
    (folder / "eve").mkdir()
    with open(folder / "eve/sparse", "wb") as file:
        file.truncate(2**31)
    write_tournament(folder / "cup.toml", [honest("eve", directory="eve"), honest("ada")])
    assert "too much to copy" in folder.run("tournament", "cup.toml", "--sandbox").stderr
    games = stored_games(folder / "turnwire.db")
    assert [seat["player"] for game in games for seat in game if seat["forfeit"]] == ["eve"] * 2


def run_in_container(kit, *options):
    match = [kit / "turnwire", "match", "santorini", honest("ada")["player"], "random"]
    with container(kit, f"--workdir={kit}/programs", *options) as machine:
        return machine.run(*match, "--sandbox", "--json")


def test_root_with_no_capabilities_is_confined_too(kit):
    result = run_in_container(kit, "--cap-drop=ALL")
    assert "confined by Landlock" in result.stderr
    assert json.loads(result.stdout)["players"][0]["forfeits"] == 0


def test_where_nothing_confines_nothing_is_played(kit, tmp_path):
    calls = {"names": ["unshare", "landlock_create_ruleset"], "action": "SCMP_ACT_ERRNO"}
    profile = tmp_path / "seccomp.json"
    profile.write_text(json.dumps({"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [calls]}))

    result = run_in_container(kit, f"--security-opt=seccomp={profile}")
    assert (result.returncode, result.stdout) == (1, "")
    assert "namespaces fail (cannot create namespaces" in result.stderr
    assert "--no-sandbox" in result.stderr
