"""A teacher's folder, in which turnwire runs. `cargo build --workspace` comes first."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from made_up_class import ROOT

TURNWIRE = Path(os.environ.get("TURNWIRE_BIN", ROOT / "target/debug/turnwire")).resolve()


class Teacher:
    def __init__(self, folder):
        self.folder = folder
        self.started = []

    def __truediv__(self, name):
        return self.folder / name

    def start(self, *arguments):
        process = subprocess.Popen(
            [TURNWIRE, *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def run(self, *arguments, status=0):
        """What it has printed. Its log is kept in `log`."""
        process = self.start(*arguments)
        printed, self.log = process.communicate(timeout=1800)
        assert process.returncode == status, self.log
        return printed

    def grade(self, *flags, folder="class"):
        """The rows of the marks, by the student's name."""
        player = "--player=python3 player.py {port}"
        printed = self.run("grade", "santorini", folder, player, "--json", *flags)
        return {row["name"]: row for row in json.loads(printed)["submissions"]}


def pytest_runtest_setup():
    if sys.platform != "linux":
        pytest.skip("needs Linux, for the sandbox")


@pytest.fixture
def teacher(tmp_path):
    made = Teacher(tmp_path)
    yield made
    for process in made.started:
        process.kill()
        process.communicate()
