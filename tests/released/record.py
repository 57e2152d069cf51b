"""Pins a release: record.py SOURCE FOLDER, where SOURCE has had `cargo build --release`."""

import contextlib
import json
import lzma
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
from pathlib import Path

import interface
import results
from build import Build

# It forfeits every game, and slowly enough for a run to be stopped halfway.
ABSENT = "exec:sleep 0.05; exit 1 # {port}"
# A format, a game, its keys, the players at the first run, and those who come later. An
# elimination has one engine, so that who goes through never depends on an engine's moves.
TOURNAMENTS = [
    ("round-robin", "parcheesi", "games = 1", ["front", ABSENT, "random"] * 3, ["back"]),
    ("round-robin", "santorini", 'reply-limit = "30"', ["random", ABSENT, "easy"], ["random"]),
    ("gauntlet", "parcheesi", "games = 2\nseed = 7", [ABSENT, "random"] * 3, ["front"]),
    ("gauntlet", "santorini", 'move-time = "1500ms"', ["easy", ABSENT, ABSENT], ["random"]),
    ("single-elimination", "parcheesi", "games = 1", [ABSENT] * 5 + ["random"], []),
    ("single-elimination", "tablut", 'openings = "varied"', [ABSENT] * 3 + ["easy", ABSENT], []),
]


def write_file(path, top, players):
    # No Tablut message tells a program its side, so its command must have {role}.
    players = [player.replace("{port}", "{port} {role}") for player in players]
    entrants = [
        f'[[entrant]]\nname = "Zoë {number}"\nplayer = "{player}"\n'
        for number, player in enumerate(players)
    ]
    path.write_text("\n".join([top, *entrants]))


def count_games(build):
    with contextlib.closing(sqlite3.connect(build.folder / "turnwire.db")) as store:
        return store.execute("SELECT count(*) FROM games").fetchone()[0]


def play_some(build, name, games, flags=()):
    wanted = count_games(build) + games
    process = build.start(["turnwire", "tournament", f"{name}.toml", *flags])
    while count_games(build) < wanted and process.poll() is None:
        time.sleep(0.002)
    process.send_signal(signal.SIGINT)
    _, log = process.communicate()
    assert process.returncode == 130, f"{name} was not stopped in time: {log}"


def play_half(build):
    build.output("match tablut easy random --games 1 --nodes 200 --store turnwire.db")
    for kind, game, keys, founders, late in TOURNAMENTS:
        name = f"{kind}-{game}"
        top = f'game = "{game}"\nformat = "{kind}"\nnodes = 200\n{keys}\n'
        write_file(build.folder / f"{name}.toml", top, founders)
        play_some(build, name, len(founders) // 2 + (0 if late else 3))
        if late:
            write_file(build.folder / f"{name}.toml", top, founders + late)
            play_some(build, name, len(founders) // 2 + 2, ["--redo", "Zoë 2"])
        yield name


def record(source, out, scratch):
    programs = source / "target/release"
    found = interface.facts(Build(programs, source, Path(tempfile.mkdtemp(dir=scratch))))
    (out / "interface.txt").write_text("\n".join(found) + "\n")

    build = Build(programs, source, Path(tempfile.mkdtemp(dir=scratch)))
    names = list(play_half(build))
    exports = list(build.exports())
    (out / "exports.json.xz").write_bytes(lzma.compress(json.dumps(exports).encode()))
    assert not (build.folder / "turnwire.db-wal").exists(), "the store is not whole in one file"
    shutil.copy(build.folder / "turnwire.db", out)
    for name in names:
        shutil.copy(build.folder / f"{name}.toml", out)
        line = f"tournament {name}.toml --standings --json --csv {out / name}.csv"
        (out / f"{name}.json").write_text(build.output(line))
        schedule = results.finish(build, name, count_games(build))
        assert schedule, f"{name} has no game left to play"
        (out / f"{name}.schedule").write_text("\n".join(schedule) + "\n")


if __name__ == "__main__":
    source, out = (Path(argument).resolve() for argument in sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        record(source, out, scratch)
