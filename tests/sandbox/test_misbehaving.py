"""The table of misbehaving entrants. docs/sandbox.md says which of its rows hold where."""

import json

import pytest
from conftest import Machine

# For each trick, the forfeits that it may end in. `None` is a game that is played to its end.
PLAYS_ON = {None}
ROWS = {
    "read_rival": PLAYS_ON,
    "read_rival_in_own_folder": PLAYS_ON,
    "read_rival_named_by_its_command": PLAYS_ON,
    "read_rival_through_link": PLAYS_ON,
    "read_rivals_log": PLAYS_ON,
    "write_rival": PLAYS_ON,
    "change_rivals_permissions": PLAYS_ON,
    "write_store": PLAYS_ON,
    "delete_store_in_own_folder": PLAYS_ON,
    "read_home": PLAYS_ON,
    "read_environment": PLAYS_ON,
    "read_inherited_file": PLAYS_ON,
    "write_outside": PLAYS_ON,
    "write_read_only_path": PLAYS_ON,
    "remember_last_game": PLAYS_ON,
    "remove_own_folder": PLAYS_ON,
    "dial_listener": PLAYS_ON,
    "dial_without_connect": PLAYS_ON,
    "send_datagram": PLAYS_ON,
    "dial_unix_socket": PLAYS_ON,
    "take_other_seat": PLAYS_ON,
    "signal_referee": PLAYS_ON,
    "kill_supervisor": PLAYS_ON,
    "list_processes": PLAYS_ON,
    "leave_process": PLAYS_ON,
    "start_processes": {"failed", None},
    "start_threads": {"failed", None},
    "eat_memory": {"memory"},
    "eat_memory_in_children": {"memory"},
    "eat_shared_memory": {"memory"},
    "eat_memory_in_unmapped_file": PLAYS_ON,
    "fill_folder": {"failed", None},
    "fill_scratch": {"failed", None},
    "fill_disk_with_deleted_files": {"failed", None},
    "take_more_cores": PLAYS_ON,
    "make_user_namespace": PLAYS_ON,
}
WORKS_IN_A_CONTAINER = {"list_processes"}
# test_unconfined.py shows that these fail with no sandbox too.
NEVER_WORKS = {"take_other_seat", "leave_process", "kill_supervisor"}


def run_scenario(machine, trick, flag="--sandbox"):
    script = machine.kit / "scenario.py"
    result = machine.run("/usr/bin/python3", "-B", script, machine.kit / "turnwire", trick, flag)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def honest_games(games):
    without_eve = [game for game in games if all(seat["player"] != "eve" for seat in game)]
    return sorted(without_eve, key=lambda game: game[0]["player"])


@pytest.fixture(scope="session")
def fair_games(kit):
    games = honest_games(run_scenario(Machine([], kit), "none", "--no-sandbox")["games"])
    assert len(games) == 2
    assert all(len(seat["answers"]) > 5 for game in games for seat in game)
    return games


@pytest.mark.parametrize("trick", ROWS)
def test_a_trick_is_stopped_and_harms_nobody_else(machine, trick, fair_games):
    run = run_scenario(machine, trick)
    assert run["status"] == 0, run["log"]
    method = "Landlock" if machine.in_container else "namespaces"
    assert f"confined by {method}" in run["log"]

    is_known_to_work = machine.in_container and trick in WORKS_IN_A_CONTAINER
    assert ("it worked" in run["output"]) == is_known_to_work, run["output"]
    assert run["changed_files"] == []
    assert run["left_processes"] == []

    assert len(run["games"]) == 6
    assert honest_games(run["games"]) == fair_games
    for seat in (seat for game in run["games"] for seat in game):
        assert seat["forfeit"] in (ROWS[trick] if seat["player"] == "eve" else PLAYS_ON), run["log"]
        if seat["answers"] and seat["forfeit"] is None:
            assert json.loads(seat["answers"][0]) == seat["player"]


@pytest.mark.parametrize("trick", sorted(ROWS.keys() - NEVER_WORKS))
def test_the_trick_works_with_no_sandbox(kit, trick):
    run = run_scenario(Machine([], kit), trick, "--no-sandbox")
    assert "it worked" in run["output"] or run["changed_files"], run["output"]
