"""The places where the sandbox is tested: as root and as nobody, here and in a default container."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import add_programs
from workspace import TURNWIRE, Workspace

IMAGE = "turnwire-sandbox-test"
NOBODY = 65534


@dataclass
class Machine:
    # The words before a command that make it run there.
    prefix: list
    # A copy of these tests and of turnwire, which every user may read.
    kit: Path
    in_container: bool = False

    def run(self, *command):
        words = [*self.prefix, *map(str, command)]
        return subprocess.run(words, capture_output=True, text=True, timeout=300, check=False)


def pytest_runtest_setup():
    if sys.platform != "linux":
        pytest.skip("needs Linux")


@pytest.fixture(scope="session")
def kit():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(Path(__file__).parent, folder, dirs_exist_ok=True)
        shutil.copy(TURNWIRE, folder / "turnwire")
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        yield folder


def import_empty_image():
    """Makes an image that has only the links into /usr, which is then mounted from this machine."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name in ["/bin", "/lib", "/lib64", "/sbin", "/tmp"]:
            if os.path.exists(name):
                tar.add(name, recursive=False)
    subprocess.run(["docker", "import", "-", IMAGE], input=archive.getvalue(), check=True)


@contextmanager
def container(kit, *options):
    """A container with Docker's own capabilities and seccomp profile, and no way to any network."""
    if not shutil.which("docker"):
        pytest.skip("needs Docker")
    import_empty_image()
    volumes = [f"--volume={path}:{path}:ro" for path in ["/usr", "/etc", kit]]
    start = ["docker", "run", "--detach", "--rm", "--network=none", *volumes, *options, IMAGE]
    name = subprocess.check_output([*start, "/bin/sleep", "1h"], text=True).strip()
    try:
        yield Machine(["docker", "exec", name], kit, in_container=True)
    finally:
        subprocess.run(["docker", "kill", name], check=True)


@pytest.fixture(scope="session", params=["root", "user", "container-root", "container-user"])
def machine(request, kit):
    is_root = os.geteuid() == 0
    match request.param:
        case "root":
            if not is_root:
                pytest.skip("needs root")
            yield Machine([], kit)
        case "user":
            as_nobody = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
            yield Machine(as_nobody if is_root else [], kit)
        case in_container:
            user = 0 if in_container == "container-root" else NOBODY
            with container(kit, f"--user={user}:{user}") as started:
                yield started


class Folder(Workspace):
    # Under `nohup` or `&`, turnwire would inherit signals that are ignored.
    command = ("env", "--default-signal", TURNWIRE)


@pytest.fixture
def folder(tmp_path):
    """A folder that has the test programs, and in which turnwire runs."""
    with Folder(add_programs(tmp_path)) as made:
        yield made
