"""Fixtures that run a test on each system. `.ci/cross` builds the commands for them."""

import os
import shutil
import subprocess
from contextlib import closing

import pytest
from emulators import QEMU, ArmMachine, WindowsMachine
from machine import COMMANDS, Machine


def require(is_there, what):
    if not is_there:
        give_up = pytest.fail if "REQUIRE_EVERY_SYSTEM" in os.environ else pytest.skip
        give_up(f"needs {what}")


def require_machine(system, *tools):
    for name in ["host", system]:
        require(COMMANDS[name].exists(), COMMANDS[name].name + f" built for {name}")
    for tool in ["unshare", "nsenter", "setpriv", "ip", *tools]:
        require(shutil.which(tool), tool)
    unshared = subprocess.run(["unshare", "--user", "--map-root-user", "true"], check=False)
    require(unshared.returncode == 0, "user namespaces")


@pytest.fixture
def folder(tmp_path):
    """A working folder with a name such as students' folders have."""
    path = tmp_path / "Zoë's games"
    path.mkdir()
    return path


@pytest.fixture
def host(folder):
    require_machine("host")
    with closing(Machine(folder)) as machine:
        yield machine


@pytest.fixture
def arm(folder):
    require_machine("arm", QEMU)
    with closing(ArmMachine(folder)) as machine:
        yield machine


@pytest.fixture(scope="session")
def wine_prefix(tmp_path_factory):
    return tmp_path_factory.mktemp("wine")


@pytest.fixture
def windows(folder, wine_prefix):
    require_machine("windows", "wine", "x86_64-w64-mingw32-gcc")
    with closing(WindowsMachine(folder, wine_prefix)) as machine:
        yield machine


@pytest.fixture(params=["host", "arm", "windows"])
def machine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def program(machine):
    """A copy of the command in a folder with a space in its name, as the shell must be told it."""
    folder = machine.folder.parent / "Program Files"
    folder.mkdir()
    return machine.shell_path(shutil.copy(machine.command, folder))


@pytest.fixture
def macos_command():
    require(COMMANDS["macos"].exists(), "turnwire built for macos")
    return COMMANDS["macos"]
