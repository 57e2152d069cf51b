"""Measures how grading scales: benchmark.py TURNWIRE, with a release build."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from made_up_class import MARKS, PYTHON, RUBRIC, write_class


def seconds_to_grade(turnwire, folder, expected):
    command = [turnwire, "grade", "santorini", "class", "--player=python3 player.py {port}"]
    command += ["--rubric=rubric.toml", "--jobs=2", "--json"]
    began = time.perf_counter()
    result = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    seconds = time.perf_counter() - began
    assert {
        row["name"]: row["score"] for row in json.loads(result.stdout)["submissions"]
    } == expected
    return seconds


def measure(turnwire, size):
    """The seconds for a first run, and for a second with nothing changed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rubric.toml").write_text(RUBRIC)
        kinds = [(PYTHON, fault) for fault in MARKS] * (size // len(MARKS))
        expected = write_class(folder / "class", kinds)
        return [seconds_to_grade(turnwire, folder, expected) for _ in range(2)]


if __name__ == "__main__":
    binary = Path(sys.argv[1]).resolve()
    for run, small, large in zip(
        ["first", "second"], measure(binary, 60), measure(binary, 600), strict=True
    ):
        print(f"{run} run: 60 take {small:.1f} s and 600 {large:.1f} s, {large / small:.1f} times")
