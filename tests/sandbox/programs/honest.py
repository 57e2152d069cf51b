"""A Santorini player with no randomness: honest.py NAME dial|listen PORT."""

import json
import socket
import sys

STEPS = {
    "N": (-1, 0),
    "E": (0, 1),
    "S": (1, 0),
    "W": (0, -1),
    "NE": (-1, 1),
    "SE": (1, 1),
    "SW": (1, -1),
    "NW": (-1, -1),
}
OPPOSITE = str.maketrans("NESW", "SWNE")
SQUARES = [(row, column) for row in range(5) for column in range(5)]


def choose(board, color):
    """The first step that a worker can make. It then builds where it stood."""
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
                return [cell[1], [direction, *build]]
    return []


def play(link, name, before_move=lambda: None):
    color = None
    for line in link.makefile():
        match json.loads(line):
            case ["Register"]:
                reply = name
            case ["Place", color, board]:
                reply = [[row, column] for row, column in SQUARES if board[row][column] == 0][:2]
            case ["Play", board]:
                before_move()
                reply = choose(board, color)
            case _:
                reply = "OK"
        link.sendall(json.dumps(reply).encode() + b"\n")


def connect(mode, port):
    if mode == "dial":
        return socket.create_connection(("127.0.0.1", port))
    return socket.create_server(("127.0.0.1", port)).accept()[0]


if __name__ == "__main__":
    play(connect(sys.argv[2], int(sys.argv[3])), sys.argv[1])
