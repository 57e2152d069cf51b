"""Measures how a review scales: benchmark.py TURNWIRE, with a release build."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path


def measure(turnwire, games):
    """The seconds for a first review of `easy`, and for a second."""
    with tempfile.TemporaryDirectory() as folder:

        def seconds(*arguments):
            began = time.perf_counter()
            subprocess.run([turnwire, *arguments], cwd=folder, capture_output=True, check=True)
            return time.perf_counter() - began

        match = ["match", "santorini", "easy", "random", "--nodes=100", "--store=turnwire.db"]
        seconds(*match, "--seed=1", "--jobs=2", f"--games={games}")
        return [seconds("review", "--player=easy", "--nodes=500") for _ in range(2)]


if __name__ == "__main__":
    binary = Path(sys.argv[1]).resolve()
    for run, small, large in zip(["first", "second"], measure(binary, 200), measure(binary, 2000)):
        print(
            f"{run} review: 200 take {small:.2f} s and 2,000 {large:.2f} s, {large / small:.1f} times"
        )
