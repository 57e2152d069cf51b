"""Everything that a started command has started ends with it."""

from machine import eventually


def start_waiting_match(machine, program):
    """Its program leaves an orphan on port 6001, and serves on 6002, but never joins the game."""
    orphan = machine.in_background(f"{program} strategy santorini --listen 6001")
    player = f"exec:{orphan} {program} strategy santorini --listen 6002 --name {{port}}"
    referee = machine.start_turnwire("match", "santorini", player, "random", "--startup=10m")
    eventually(lambda: machine.is_serving(6001) and machine.is_serving(6002))
    return referee


def test_a_command_and_its_orphan_end_when_the_referee_is_killed(machine, program):
    start_waiting_match(machine, program).kill()
    eventually(lambda: not machine.is_serving(6001) and not machine.is_serving(6002))


def test_an_orphan_ends_with_its_game(machine, program):
    # The orphan chooses the moves. It can have its port only if the last game's orphan has ended.
    orphan = machine.in_background(f"{program} strategy santorini --engine random --listen 6001")
    player = f"{program} play santorini --dial localhost:{{port}} --as grpc://localhost:6001"
    flags = ["--games=2", "--logs=logs", "--startup=60s", "--reply-limit=60s"]
    machine.turnwire("match", "santorini", f"exec:{orphan} {player}", "random", *flags)

    [log] = (machine.folder / "logs").iterdir()
    assert log.read_text().count("INFO listening") == 2, log.read_text()
    assert "cannot listen" not in log.read_text()
    eventually(lambda: not machine.is_serving(6001))
