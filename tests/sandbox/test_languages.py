"""Players in the courses' languages finish their games under the default limits."""

import json
import shutil
import subprocess

import pytest

COMMANDS = {
    "java": "java Player {port}",
    "node": "node player.mjs {port}",
    "python3": "python3 honest.py python dial {port}",
    "racket": "racket player.rkt {port}",
}


def require(program):
    if not shutil.which(program, path="/usr/local/bin:/usr/bin"):
        pytest.skip(f"needs {program}")


@pytest.fixture(scope="session")
def programs(kit):
    folder = kit / "programs"
    if shutil.which("javac"):
        subprocess.run(["javac", "Player.java"], cwd=folder, check=True, umask=0o022)
    return folder


def play(machine, folder, command, *flags):
    """The report on the player, and the log, of a confined match."""
    match = [machine.kit / "turnwire", "match", "santorini", f"exec:{command}", "random"]
    flags = ["--sandbox", "--games=2", "--startup=1m", "--json", *flags]
    result = machine.run("env", "--chdir", folder, *match, *flags)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["players"][0], result.stderr


@pytest.mark.parametrize("language", COMMANDS)
def test_a_player_finishes_its_games(machine, programs, language):
    require(language)
    player, log = play(machine, programs, COMMANDS[language])
    assert player["forfeits"] == 0, log


def test_java_collects_its_garbage_before_the_limit(machine, programs):
    require("java")
    player, log = play(machine, programs, "java Player {port} garbage", "--memory-limit=128M")
    assert player["forfeits"] == 0, log


def test_java_with_a_full_heap_forfeits_for_memory(machine, programs):
    require("java")
    player, log = play(machine, programs, "java Player {port} hoard", "--memory-limit=256M")
    assert player["forfeits_by_kind"] == {"memory": 2}, log
    assert "more than the 256 MiB of memory that a player may have" in log


def test_a_command_may_name_its_own_folder_by_its_full_path(machine, programs):
    command = f"echo hello >/dev/stderr && python3 {programs}/honest.py python dial {{port}}"
    player, log = play(machine, programs, command)
    assert player["forfeits"] == 0, log
