"""Fixtures of the manual's tests. `cargo build --workspace` comes first."""

import os
import shutil
import subprocess

import pytest
from reserved_ports import reserve_grpc_ports
from shell import BINARIES, ROOT, Shell
from workspace import environment_without_settings


@pytest.fixture(scope="session")
def grpc_ports():
    with reserve_grpc_ports():
        yield


@pytest.fixture
def clone(tmp_path_factory):
    """What a fresh clone would hold. Its path and times never change, so builds are reused."""
    folder = tmp_path_factory.getbasetemp() / "turnwire"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")[:-1]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, folder / name)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def shell(tmp_path, grpc_ports):
    """A user's shell in an empty folder, with `turnwire` on its path and a home of its own."""
    folders = {name: tmp_path / name for name in ["bin", "home", "work"]}
    for folder in folders.values():
        folder.mkdir()
    (folders["bin"] / "turnwire").symlink_to(BINARIES / "turnwire")
    kept = {
        "CARGO_HOME": "~/.cargo",
        "RUSTUP_HOME": "~/.rustup",
        "DOCKER_CONFIG": "~/.docker",
        "XDG_CONFIG_HOME": "~/.config",
    }
    environment = {name: os.path.expanduser(default) for name, default in kept.items()}
    environment |= environment_without_settings()
    environment |= {
        "HOME": str(folders["home"]),
        "PATH": f"{tmp_path}/installed/bin:{folders['bin']}:{os.environ['PATH']}",
        "CARGO_INSTALL_ROOT": f"{tmp_path}/installed",
        "CARGO_TARGET_DIR": str(ROOT / "target"),
        "COMPOSE_PROJECT_NAME": "turnwire-manual",
    }
    shell = Shell(folders["work"], environment)
    yield shell
    shell.close()
