"""A Santorini player that climbs when it can: player.py PORT."""

import json
import socket
import sys
from collections.abc import Iterator

# A cell is a height, or a height and the worker that stands on it.
Board = list[list[int | tuple[int, str]]]
Square = tuple[int, int]
Turn = tuple[str, list[str]]

STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
STEPS |= {"NE": (-1, 1), "SE": (1, 1), "SW": (1, -1), "NW": (-1, -1)}
OPPOSITE = str.maketrans("NESW", "SWNE")
SQUARES = [(row, column) for row in range(5) for column in range(5)]
WINNING_HEIGHT = 3


def free_neighbours(board: Board, square: Square) -> Iterator[tuple[str, int]]:
    """The direction and the height of each neighbour on which no worker stands."""
    for direction, (down, right) in STEPS.items():
        row, column = square[0] + down, square[1] + right
        if (row, column) in SQUARES and isinstance(height := board[row][column], int):
            yield direction, height


def turns(board: Board, color: str) -> Iterator[tuple[int, Turn]]:
    """Each step, with the height that it reaches. The worker then builds where it stood."""
    for row, column in SQUARES:
        cell = board[row][column]
        if isinstance(cell, int) or not cell[1].startswith(color):
            continue
        own_height, worker = cell
        for direction, height in free_neighbours(board, (row, column)):
            if height <= min(own_height + 1, WINNING_HEIGHT):
                build = [] if height == WINNING_HEIGHT else [direction.translate(OPPOSITE)]
                yield height, (worker, [direction, *build])


def play(link: socket.socket) -> None:
    color = ""
    for line in link.makefile():
        reply: object = "OK"
        match json.loads(line):
            case ["Register"]:
                reply = "ada"
            case ["Place", color, board]:
                reply = [(row, column) for row, column in SQUARES if board[row][column] == 0][:2]
            case ["Play", board]:
                _, reply = max(turns(board, color), default=(0, []))
        link.sendall(json.dumps(reply).encode() + b"\n")


if __name__ == "__main__":
    play(socket.create_connection(("localhost", int(sys.argv[1]))))
