"""Runs turnwire in a test's folder. TURNWIRE_BIN names another build than that in target/debug."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TURNWIRE = Path(os.environ.get("TURNWIRE_BIN", ROOT / "target/debug/turnwire")).resolve()


def environment_without_settings():
    """Our variables, without those that would set turnwire's flags."""
    return {name: value for name, value in os.environ.items() if "TURNWIRE" not in name}


class Workspace:
    """A folder in which turnwire runs. At the end of a `with`, all that it has started is killed."""

    # The words that start turnwire.
    command = (TURNWIRE,)
    stdout = subprocess.PIPE
    timeout_seconds = 120

    def __init__(self, folder):
        self.folder = folder
        self.started = []

    def __truediv__(self, name):
        return self.folder / name

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.started:
            process.kill()
            process.wait()

    def start(self, *arguments, **variables):
        process = subprocess.Popen(
            [*self.command, *map(str, arguments)],
            cwd=self.folder,
            env=environment_without_settings() | variables,
            stdout=self.stdout,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def run(self, *arguments, status=0, **variables):
        """Runs a command to its end, and checks its exit status."""
        process = self.start(*arguments, **variables)
        out, log = process.communicate(timeout=self.timeout_seconds)
        assert process.returncode == status, log
        return subprocess.CompletedProcess(arguments, status, out, log)
