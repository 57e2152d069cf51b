"""A bash that runs the manual's blocks one after another, as a reader would."""

import os
import re
import signal
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BINARIES = ROOT / "target/debug"
# Only a test that fails waits this long. A block may hold a release build.
BLOCK_TIMEOUT = 1200


class Block(NamedTuple):
    commands: str
    # Marked `sh long`: it compiles Turnwire again.
    is_long: bool
    # The lines of a `text` block right after it, which it must print.
    prints: list


def blocks(page):
    fences = r"```sh( long)?\n(.*?)```\n(?:\n```text\n(.*?)```)?"
    found = re.findall(fences, (ROOT / page).read_text(), re.DOTALL)
    return [Block(commands, bool(long), text.splitlines()) for long, commands, text in found]


def eventually(is_true, timeout=60):
    deadline = time.monotonic() + timeout
    while not is_true():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)


def metric(name, game="parcheesi"):
    with urllib.request.urlopen("http://127.0.0.1:9090/metrics") as page:
        return int(re.search(rf'_{name}{{game="{game}"}} (\d+)', page.read().decode())[1])


class Shell:
    def __init__(self, folder, environment):
        self.folder = folder
        self.environment = environment
        self.log = folder.parent / "log"
        self.script = folder.parent / "script"
        self.has_composed = False
        with self.log.open("a") as log:
            self.bash = subprocess.Popen(
                ["bash", "-eo", "pipefail"],
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                bufsize=0,
                start_new_session=True,
            )

    def run(self, commands):
        """All that was printed meanwhile. A command may fail only if its comment says so."""
        self.has_composed |= "docker compose" in commands
        failing = r"(?m)^(.*?) +# exits with (\d+)$"
        expecting = r"status=0; \1 || status=$?; test $status = \2"
        self.script.write_text(re.sub(failing, expecting, commands))
        start = self.log.stat().st_size
        self.bash.stdin.write(f"source {self.script} </dev/null; rm {self.script}\n".encode())
        eventually(lambda: not self.script.exists() or self.bash.poll() is not None, BLOCK_TIMEOUT)
        printed = self.log.read_bytes()[start:].decode()
        assert self.bash.poll() is None, f"{commands}\nfailed, after\n{printed[-4000:]}"
        return printed

    def follow(self, block):
        printed = self.run(block.commands)
        for line in block.prints:
            assert line in printed.splitlines(), printed[-4000:]
        return printed

    def serve(self, command, address):
        """Starts a command in the background, and waits until it serves."""
        waiting = f"until turnwire health {address} &>/dev/null; do kill -0 $!; sleep 0.1; done"
        self.run(f"{command} &\n{waiting}")

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(self.bash.pid, signal.SIGKILL)
        self.bash.wait()
        # The next test needs their ports.
        living = ["pgrep", "--runstates", "R,S,D", "--pgroup", str(self.bash.pid)]
        eventually(lambda: subprocess.run(living, check=False).returncode == 1)
        if self.has_composed:
            down = ["docker", "compose", "down", "--volumes", "--timeout", "1"]
            subprocess.run(down, cwd=self.log.parent, env=self.environment, check=True)
