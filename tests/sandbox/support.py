"""Writes tournaments and reads their stores. It needs no package, so it runs in a container too."""

import gzip
import json
import shutil
import socket
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"
# The system's Python, which a confined program can see. Without `site` it starts faster.
PYTHON = "/usr/bin/python3 -S -B"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def add_programs(folder):
    shutil.copytree(PROGRAMS, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return folder


def honest(name, port="{port}", script="honest.py", **keys):
    """An entrant that plays fairly."""
    entrant = {"name": name, "player": f"exec:{PYTHON} {script} {name} dial {port}", **keys}
    return entrant if port == "{port}" else {**entrant, "port": port}


def write_tournament(path, entrants, game="santorini", **keys):
    def lines(table):
        return [f"{key.replace('_', '-')} = {json.dumps(value)}" for key, value in table.items()]

    text = lines({"game": game, **keys})
    for entrant in entrants:
        text += ["[[entrant]]", *lines(entrant)]
    path.write_text("\n".join(text) + "\n")


def stored_games(store):
    """Each game, as a list of its seats with what each has answered."""
    games = {}
    query = """SELECT game_id, seat, player, score, forfeit_kind, exchanges
               FROM seats JOIN transcripts USING (game_id) ORDER BY game_id, position"""
    with closing(sqlite3.connect(store)) as connection:
        for game, seat, player, score, forfeit, transcript in connection.execute(query):
            exchanges = map(json.loads, gzip.decompress(transcript).splitlines())
            answers = [exchange["received"] for exchange in exchanges if exchange["seat"] == seat]
            facts = {"player": player, "score": score, "forfeit": forfeit, "answers": answers}
            games.setdefault(game, []).append(facts)
    return list(games.values())


def processes_named(name):
    """The ids of the processes whose first argument is `name`."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if path.read_bytes().split(b"\0")[0] == name.encode():
                found.append(int(path.parent.name))
    return found


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.01)
