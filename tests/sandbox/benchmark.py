"""Measures what the sandbox costs and gains: benchmark.py TURNWIRE, with a release build.

It needs no package, so it runs in a container too. Each figure is the median of paired runs.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support import PYTHON, add_programs, write_tournament

PAIRS = 5
STARTS = 100
ENTRANTS = 12
# It spends this many seconds of processor time on each move.
THINKER = """
import sys, time, honest
def think():
    end = time.process_time() + float(sys.argv[1])
    while time.process_time() < end: pass
honest.play(honest.connect("dial", 8000), "thinker", think)
"""


def timed(folder, *command):
    """The seconds that a command takes, and the JSON that it prints."""
    began = time.perf_counter()
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return time.perf_counter() - began, json.loads(result.stdout)


def milliseconds_a_game(turnwire, folder, flag):
    player = f"exec:{PYTHON} honest.py ada dial {{port}}"
    match = [turnwire, "match", "santorini", player, "random", f"--games={STARTS}", "--seed=1"]
    seconds, report = timed(folder, *match, flag, "--json")
    assert report["players"][0]["forfeits"] == 0, report
    return 1000 * seconds / STARTS


def seconds_for_tournament(turnwire, folder, jobs):
    with tempfile.TemporaryDirectory() as stores:
        tournament = [turnwire, "tournament", "cup.toml", f"--store={stores}/games.db"]
        seconds, report = timed(folder, *tournament, "--sandbox", f"--jobs={jobs}", "--json")
    assert not any(row["forfeits"] for row in report["players"]), report
    return seconds


def measure_start(turnwire, folder):
    flags = ["--no-sandbox", "--sandbox"]
    pairs = [[milliseconds_a_game(turnwire, folder, flag) for flag in flags] for _ in range(PAIRS)]
    plain = statistics.median(plain for plain, _ in pairs)
    added = statistics.median(confined - plain for plain, confined in pairs)
    print(f"a game takes {plain:.1f} ms, and the sandbox adds {added:.1f} ms")


def measure_jobs(turnwire, folder, thinking_seconds):
    entrants = []
    for number in range(ENTRANTS):
        own_folder = add_programs(folder / f"team-{number}")
        (own_folder / "thinker.py").write_text(THINKER)
        player = f"exec:{PYTHON} thinker.py {thinking_seconds}"
        name = own_folder.name
        entrants.append({"name": name, "player": player, "directory": name, "port": 8000})
    write_tournament(folder / "cup.toml", entrants, games=1)

    pairs = [[seconds_for_tournament(turnwire, folder, jobs) for jobs in (1, 2)] for _ in range(3)]
    one_job = statistics.median(one for one, _ in pairs)
    ratio = statistics.median(one / two for one, two in pairs)
    print(f"at {thinking_seconds} s a move, one job takes {one_job:.1f} s: {ratio:.2f} times two")


if __name__ == "__main__":
    binary = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        measure_start(binary, add_programs(Path(name)))
        for seconds_a_move in (0, 0.01):
            measure_jobs(binary, Path(name), seconds_a_move)
