"""Answers requests for moves with the user's functions, on the calling thread."""

import math
import sys
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

from ._native import Request, Server

# Python notices Ctrl-C, and the end of a command, only between two waits.
WAIT_SECONDS = 0.05
# A service sends 2,000 bytes of an error, and the end of a traceback says the most.
MAX_TRACEBACK_BYTES = 1900

_current_request: ContextVar[Request | None] = ContextVar("request", default=None)


class Choice(NamedTuple):
    """A move with a score and a note, which a strategy may return in place of the bare move.

    The web page shows both. A store keeps them if its referee asks the strategy directly.
    """

    move: str
    score: float | None = None
    note: str | None = None


def time_left() -> float:
    """The seconds that your strategy has left for this move. Outside a strategy it is infinite."""
    request = _current_request.get()
    return math.inf if request is None else request.seconds_left()


class Strategies:
    """Some functions, each served on a port of its own."""

    def __init__(self, game: str) -> None:
        self._game = game
        self._server = Server()
        self._functions: list[Callable[[Any], str | Choice]] = []

    def add(self, choose: Callable[[Any], str | Choice], address: str, name: str) -> str:
        """Starts to listen, and returns where."""
        if not callable(choose):
            raise TypeError(f"a strategy is a function from a state to a move, not {choose!r}")
        listening = self._server.listen(self._game, address, name)
        self._functions.append(choose)
        return listening

    def serve_while(self, goes_on: Callable[[], bool], *, raises: bool) -> None:
        """A function's exception is raised here, or else printed and sent to the caller."""
        while goes_on():
            request = self._server.next_request(WAIT_SECONDS)
            if request is None:
                continue
            try:
                self._answer(request)
            except Exception as error:
                if raises:
                    raise
                _report(error, request)

    def close(self) -> None:
        self._server.close()

    def _answer(self, request: Request) -> None:
        previous = _current_request.set(request)
        try:
            chosen = self._functions[request.service](request.state)
        finally:
            _current_request.reset(previous)

        if isinstance(chosen, str):
            chosen = Choice(chosen)
        if not isinstance(chosen, Choice):
            raise TypeError(f"a strategy returns a move or a turnwire.Choice, not {chosen!r}")
        request.answer(chosen.move, chosen.score, chosen.note)


def _report(error: Exception, request: Request) -> None:
    text = "".join(traceback.format_exception(error))
    print(text, end="", file=sys.stderr, flush=True)
    ending = text.strip().encode(errors="replace")[-MAX_TRACEBACK_BYTES:]
    request.fail(ending.decode(errors="ignore"))
