"""Our engines, as functions from a state to a move."""

from typing import NamedTuple

from . import _native
from ._serving import time_left


class Line(NamedTuple):
    """A move, and what an engine expects of it."""

    move: str
    chance: float
    """The mover's chance of winning, from 0 to 1. A draw counts as one half."""
    wins_in: int | None
    """If the mover wins by force, the most turns that it needs."""
    loses_in: int | None
    """The same for the opponent."""
    moves: list[str]
    """The move, and then the best play as far as it is known."""


class Engine:
    """One of our engines, as a game's `engine()` makes it. Call it with a state to get a move."""

    def __init__(self, engine: _native.Engine, level: str) -> None:
        self._engine = engine
        self.__name__ = level

    def __call__(self, state: _native.State) -> str:
        """Its move. Within a strategy, it thinks for no longer than `turnwire.time_left()`."""
        return self._engine.choose(state, time_left())

    def analyze(self, state: _native.State, count: int = 5) -> list[Line]:
        """The `count` best moves, the best first. For a placement there is only one."""
        if count < 1:
            raise ValueError(f"count is 1 or more, not {count}")
        lines = self._engine.analyze(state, count)
        return [Line(moves[0], chance, wins, loses, moves) for moves, chance, wins, loses in lines]

    def __repr__(self) -> str:
        return f"<turnwire engine {self.__name__}>"
