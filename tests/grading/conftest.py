"""A teacher's folder, in which turnwire runs. `cargo build --workspace` comes first."""

import json
import sys

import pytest
from workspace import Workspace


class Teacher(Workspace):
    timeout_seconds = 1800

    def run(self, *arguments, status=0):
        """What it has printed. Its log is kept in `log`."""
        finished = super().run(*arguments, status=status)
        self.log = finished.stderr
        return finished.stdout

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
    with Teacher(tmp_path) as made:
        yield made
