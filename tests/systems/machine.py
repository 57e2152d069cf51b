"""A pretend machine for one test, which runs the command that was built for one system.

It has Linux namespaces of its own. So its default ports are free, and its settings reach nothing
outside it.
"""

import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMANDS = {
    "host": ROOT / "target/debug/turnwire",
    "arm": ROOT / "target/cross/aarch64-unknown-linux-gnu/debug/turnwire",
    "windows": ROOT / "target/cross/x86_64-pc-windows-gnu/debug/turnwire.exe",
    "macos": ROOT / "target/cross/aarch64-apple-darwin/debug/turnwire",
}
# Only a test that fails waits this long.
TIMEOUT = 900


def eventually(is_true):
    deadline = time.monotonic() + 60
    while not is_true():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.2)


class Machine:
    """Runs the host's own build. `emulators.py` has the other systems."""

    command = COMMANDS["host"]
    # The words before the command that make it run.
    launcher = ()

    def __init__(self, folder):
        self.folder = folder
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
        self.started = []
        unshare = ["unshare", "--user", "--map-root-user", "--net", "--mount"]
        # The namespaces last until this `cat` loses its input.
        self.holder = subprocess.Popen(
            [*unshare, "sh", "-ec", "ip link set lo up; echo ready; exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.holder.stdout.readline() == b"ready\n"

    def inside(self, *words):
        """The words that run a program on this machine, with no right to reserved ports."""
        enter = ["nsenter", f"--target={self.holder.pid}", "--user", "--net", "--mount"]
        enter += ["--preserve-credentials", "env", f"--chdir={self.folder}"]
        return [*enter, "setpriv", "--bounding-set=-net_bind_service", *map(str, words)]

    def run(self, *words):
        return subprocess.run(
            self.inside(*words),
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT,
            check=False,
        )

    def start(self, *words):
        """Starts a program in the background. What it prints goes to the file in its `log`."""
        log = self.folder / f"started-{len(self.started)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                self.inside(*words),
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )
        process.log = log
        self.started.append(process)
        return process

    def configure(self, script):
        ran = self.run("sh", "-ec", script)
        assert ran.returncode == 0, ran.stderr

    def run_turnwire(self, *arguments):
        return self.run(*self.launcher, self.command, *arguments)

    def start_turnwire(self, *arguments):
        return self.start(*self.launcher, self.command, *arguments)

    def turnwire(self, *arguments):
        """What a command prints. It must succeed."""
        ran = self.run_turnwire(*arguments)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    def report(self, *arguments):
        return json.loads(self.turnwire(*arguments, "--json").splitlines()[-1])

    def is_serving(self, address):
        return self.run(COMMANDS["host"], "health", address).returncode == 0

    def shell_path(self, path):
        """A path as this system's shell wants it."""
        return f'"{path}"'

    def in_background(self, command):
        """Shell text that starts `command` from a shell that ends at once, leaving an orphan."""
        return f"({command} &);"

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()
        self.holder.communicate()
