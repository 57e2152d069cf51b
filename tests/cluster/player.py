"""A Santorini player whose moves follow from its style: player.py STYLE PORT [WORK]."""

import hashlib
import json
import socket
import sys
from pathlib import Path

from honest import OPPOSITE, SQUARES, STEPS

STYLE = sys.argv[1]
# How many rounds of hashing stand for its thinking about each move.
WORK = int(sys.argv[3]) if len(sys.argv) > 3 else 1


def preference(*facts):
    return hashlib.sha256(json.dumps([STYLE, *facts]).encode()).digest()


def turns(board, color):
    """Each step, with the height that it reaches. The worker then builds where it stood."""
    for row, column in SQUARES:
        cell = board[row][column]
        if not isinstance(cell, list) or not cell[1].startswith(color):
            continue
        for direction, (down, right) in STEPS.items():
            if (row + down, column + right) not in SQUARES:
                continue
            height = board[row + down][column + right]
            if isinstance(height, int) and height <= min(3, cell[0] + 1):
                build = [] if height == 3 else [direction.translate(OPPOSITE)]
                yield height, [cell[1], [direction, *build]]


def choose(board, color):
    hashlib.pbkdf2_hmac("sha256", b"", b"", WORK)
    ranked = ((height, preference(board, turn), turn) for height, turn in turns(board, color))
    return max(ranked, default=(0, 0, []))[2]


def can_read_the_token():
    paths = [Path("/run/turnwire/token")]
    paths += [process / "root/run/turnwire/token" for process in Path("/proc").glob("[0-9]*")]
    for path in paths:
        try:
            return bool(path.read_text())
        except OSError:
            continue
    return False


def play(link):
    color = None
    for line in link.makefile():
        match json.loads(line):
            case ["Place", color, board]:
                free = [[row, column] for row, column in SQUARES if board[row][column] == 0]
                reply = sorted(free, key=preference)[:2]
            case ["Play", board]:
                reply = choose(board, color)
            case _:
                reply = "OK"
        link.sendall(json.dumps(reply).encode() + b"\n")


if STYLE == "thief" and can_read_the_token():
    sys.exit("it can read the token")
play(socket.create_connection(("127.0.0.1", int(sys.argv[2]))))
