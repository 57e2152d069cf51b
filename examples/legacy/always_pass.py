"""A legacy Parcheesi player with a bug for `turnwire check` to explain: it never moves."""

import socket
import sys

REPLIES = {
    "<start-game>": "<name> Ada </name>",
    "<do-move>": "<moves> </moves>",
    "<doubles-penalty>": "<void> </void>",
}

with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as administrator:
    for message in administrator.makefile():
        administrator.sendall(f"{REPLIES[message.split()[0]]}\n".encode())
