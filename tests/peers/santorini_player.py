"""Puts the Santorini reference model on a TCP connection: santorini_player.py ORACLE PORT."""

import importlib
import json
import socket
import sys


def answers(reference, messages):
    color = None
    for message in messages:
        match message:
            case ["Register"] if color is None:
                yield "reference"
            case ["Place", chosen, grid]:
                color = chosen
                yield reference.place(color, grid)
            case ["Play", grid] if color:
                board = reference.parse_board(grid)
                plays = reference.safe_plays(board, color, 1) or reference.legal_plays(board, color)
                yield min(plays, key=lambda play: play.build is not None).to_json()
            case ["Game Over", _] if color:
                color = None
                yield "OK"
            case _:
                yield reference.BROKEN
                return


def main():
    sys.path.insert(0, sys.argv[1])
    sys.dont_write_bytecode = True
    reference = importlib.import_module("reference")
    with socket.create_connection(("127.0.0.1", int(sys.argv[2]))) as link:
        for answer in answers(reference, map(json.loads, link.makefile())):
            link.sendall(json.dumps(answer).encode())


if __name__ == "__main__":
    main()
