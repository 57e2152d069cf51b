"""The three classes of the Tablut spec, for clients that were written on them."""

import json
import socket
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

PORTS = {"WHITE": 5800, "BLACK": 5801}
RESULTS = {"WHITEWIN": (0, "WHITE WINS!"), "BLACKWIN": (1, "BLACK WINS!"), "DRAW": (2, "DRAW!")}
HEADER_BYTES = 4
# A state has under 1,000 bytes.
MAX_MESSAGE_BYTES = 64 * 1024

Matrix = NDArray[np.int64]


class Pawn(Enum):
    """What is on a square. A matrix holds these values."""

    EMPTY = 0
    WHITE = 1
    BLACK = 2
    KING = 3
    THRONE = 4


class Converter:
    """Turns the server's state into a matrix."""

    def json_to_matrix(self, json_state: Mapping[str, Any]) -> tuple[Matrix, str]:
        """The board as 9 by 9 values of `Pawn`, and the server's word for the turn."""
        try:
            values = [[Pawn[name].value for name in row] for row in json_state["board"]]
            turn = json_state["turn"]
        except KeyError as unknown:
            raise ValueError(f"a state has a board of pawns and a turn: see {unknown}") from None
        if [len(row) for row in values] != [9] * 9:
            raise ValueError("the board is not 9 by 9")
        return np.array(values, np.int64), turn


class Network:
    """A connection to the Tablut server, as "WHITE" or "BLACK".

    `timeout` is the server's limit on a move. As in the spec, it is only kept for your own use.
    """

    def __init__(
        self,
        name: str,
        player: str,
        server_ip: str = "localhost",
        converter: Converter | None = None,
        sock: socket.socket | None = None,
        timeout: float = 60,
    ) -> None:
        self.name = name
        self.player = player
        self.server_ip = server_ip
        self.converter = converter or Converter()
        self.sock = sock or socket.socket()
        self.timeout = timeout
        self.state: Matrix | None = None
        self.turn: str | None = None

    def connect(self) -> tuple[Matrix | int, str]:
        """Dials the player's port, sends the name, and returns the first `get_state()`."""
        if self.player.upper() not in PORTS:
            raise ConnectionError(f"the player is WHITE or BLACK, not {self.player!r}")
        self.sock.connect((self.server_ip, PORTS[self.player.upper()]))
        self._send(json.dumps(self.name))
        return self.get_state()

    def get_state(self) -> tuple[Matrix | int, str]:
        """Waits for the next state, which comes after every move, and returns the board and the turn.

        At the end it returns 0 and "WHITE WINS!", 1 and "BLACK WINS!", or 2 and "DRAW!".
        """
        length = int.from_bytes(self._receive(HEADER_BYTES), "big")
        if length > MAX_MESSAGE_BYTES:
            raise ConnectionError(f"a message of {length} bytes is too long to be a state")

        board, turn = self.converter.json_to_matrix(json.loads(self._receive(length)))
        if turn in RESULTS:
            return RESULTS[turn]
        self.state = board
        self.turn = turn
        return board, turn

    def send_move(self, move: Sequence[str] | str) -> str:
        """Sends two squares, such as ("e3", "h3") or "e3-h3". Returns the JSON that was sent."""
        origin, destination = move.split("-") if isinstance(move, str) else move
        message = json.dumps({"from": origin, "to": destination, "turn": self.player.upper()})
        self._send(message)
        return message

    def check_turn(self, player: str) -> bool:
        """Whether the latest state has `player` to move."""
        return self.turn == player.upper()

    def _send(self, text: str) -> None:
        body = text.encode()
        self.sock.sendall(len(body).to_bytes(HEADER_BYTES, "big") + body)

    def _receive(self, length: int) -> bytes:
        received = b""
        while len(received) < length:
            more = self.sock.recv(length - len(received))
            if not more:
                raise ConnectionError("the server has hung up, as it does when a player is late")
            received += more
        return received
