"""A Santorini player with a bug: it makes the same moves, whatever is on the board."""

import json
import socket
import sys

link = socket.create_connection(("localhost", int(sys.argv[1])))
color = ""
for line in link.makefile():
    reply: object = "OK"
    match json.loads(line):
        case ["Register"]:
            reply = "bob"
        case ["Place", color, _]:
            reply = [[0, 0], [4, 4]]
        case ["Play", _]:
            print("moving my first worker")
            reply = [f"{color}1", ["SE", "NW"]]
    link.sendall(json.dumps(reply).encode() + b"\n")
