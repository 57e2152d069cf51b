"""The main commands work on each system."""

import json
import re
import subprocess

import pytest
from machine import COMMANDS, eventually

# An emulator is slow, and more so on a busy machine.
PATIENCE = ["--startup=60s", "--reply-limit=60s"]


def random_player(program, game="santorini"):
    return f"{program} play {game} --dial localhost:{{port}} --as random"


def assert_no_forfeit(report, games):
    assert report["games"] == games, report
    assert all(player["forfeits"] == 0 for player in report["players"]), report


def test_up_plays_through_port_8000_and_serves_the_page(machine):
    machine.start_turnwire("up", "--no-fallback", "--move-time=5ms")
    eventually(lambda: machine.is_serving(9090))

    players = ["tcp://localhost:8000", "random", "random", "random"]
    assert_no_forfeit(machine.report("match", "parcheesi", *players, "--games=1", *PATIENCE), 1)
    metrics = machine.run("curl", "-fsS", "localhost:9090/metrics").stdout
    assert re.search(r'turns_total{game="parcheesi"} [1-9]', metrics)
    assert "<title>Turnwire" in machine.run("curl", "-fsS", "localhost:8080").stdout


def test_check_passes_a_started_program(machine, program):
    player = "exec:" + random_player(program)
    assert machine.report("check", "santorini", player, "--games=1", *PATIENCE)["passed"]


def test_a_match_starts_a_command_with_several_quoted_words(machine, program):
    player = f'exec:{random_player(program)} --name "Ada & Bob"'
    flags = ["--games=2", "--store=games.db", *PATIENCE]
    report = machine.report("match", "santorini", player, "random", "--names=ours,theirs", *flags)
    assert_no_forfeit(report, 2)
    exported = machine.turnwire("replay", "--store=games.db", "--json").splitlines()
    assert '"Ada & Bob"' in [json.loads(line).get("received") for line in exported]


def test_a_program_that_fails_is_quoted_with_its_status(machine):
    player = "exec:echo no luck on {port}&& exit 3"
    machine.report("match", "santorini", player, "random", "--games=1", "--store=games.db")
    replay = machine.turnwire("replay", "1", "--store=games.db")
    assert re.search(r"ended with exit (status|code): 3; its last output: no luck", replay), replay


def test_a_tournament_keeps_its_games_in_a_store_that_other_systems_read(machine, program):
    (machine.folder / "cup.toml").write_text(f"""
        game = "santorini"
        games = 2
        nodes = 200
        startup = "60s"
        entrant = [
            {{ name = "program", player = 'exec:{random_player(program)}' }},
            {{ name = "engine", player = "best" }},
            {{ name = "dice", player = "random" }},
        ]
    """)
    standings = machine.report("tournament", "cup.toml", "--jobs=2", "--html=site")
    assert standings["unplayed"] == 0
    assert (machine.folder / "site/index.html").exists()

    # An exported game is a line with its seats, and then a line for each message.
    lines = machine.turnwire("replay", "--json").splitlines()
    games = [line for line in map(json.loads, lines) if "seats" in line]
    assert len(games) == 6
    assert not any(seat["forfeit"] for game in games for seat in game["seats"])
    assert machine.run(COMMANDS["host"], "replay", "--json").stdout.splitlines() == lines
    # A second run finds every game in the store.
    machine.report("tournament", "cup.toml")
    assert machine.turnwire("replay", "--json").splitlines() == lines


def test_grade_builds_and_marks_a_submission(machine, program):
    submission = machine.folder / "class/ada"
    submission.mkdir(parents=True)
    (submission / "turnwire.toml").write_text("build = 'mkdir built'")
    (machine.folder / "rubric.toml").write_text("build = 1\nchecks = { messages = 1 }")
    player = f"cd built && {random_player(program)}"
    flags = ["--player", player, "--out=marks", "--no-sandbox", "--rubric=rubric.toml", *PATIENCE]
    [ada] = machine.report("grade", "santorini", "class", *flags)["submissions"]
    assert (ada["name"], ada["score"]) == ("ada", 100)
    assert "ada" in (machine.folder / "marks/marks.csv").read_text()


@pytest.fixture(scope="session")
def expected_nodes():
    return nodes_line(subprocess.check_output([COMMANDS["host"], "bench"], text=True))


def nodes_line(output):
    [line] = re.findall(r"(?m)^nodes: \d+$", output)
    return line


@pytest.mark.parametrize("machine", ["arm", "windows"], indirect=True)
def test_bench_counts_the_same_nodes_as_here(machine, request):
    assert nodes_line(machine.turnwire("bench")) == request.getfixturevalue("expected_nodes")


def test_the_macos_build_is_a_program_for_apple_silicon(macos_command):
    # A Mach-O header has these four numbers first.
    magic, processor, _model, kind = memoryview(macos_command.read_bytes()[:16]).cast("I")
    assert (magic, processor, kind) == (0xFEEDFACF, 0x0100000C, 2)
