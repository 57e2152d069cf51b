"""Reads the games of a store, to learn from."""

import json
import os
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic

from . import _native
from ._command import Command, to_flags
from ._types import GameState


@dataclass(frozen=True)
class Turn(Generic[GameState]):
    """A state of a stored game, and the move that was made in it."""

    state: GameState
    move: str
    score: float | None
    """The strategy's own score for the move, if it gave one."""
    note: str | None


@dataclass(frozen=True)
class StoredGame(Generic[GameState]):
    """A finished game from a store."""

    id: int
    """Its number, as `turnwire replay` takes it."""
    tournament: str | None
    names: dict[str, str]
    """For each player, such as "white", the name of the entrant that played it."""
    winner: str | None
    """The player that won, or None if nobody did."""
    forfeits: dict[str, str]
    """For each player that forfeited, why."""
    turns: list[Turn[GameState]]
    """Its legal moves, in order."""


def read_store(
    game: str, path: str | os.PathLike[str], name: str | None
) -> Iterator[StoredGame[Any]]:
    flags = to_flags({"json": True, "store": os.fspath(path), "player": name})
    with Command(["replay", *flags], subprocess.PIPE) as command:
        for header, exchanges in _exported_games(command.process.stdout or ()):
            if header["game"] == game:
                yield _stored_game(header, exchanges)


def _exported_games(
    lines: Iterable[bytes],
) -> Iterator[tuple[dict[str, Any], list[dict[str, Any]]]]:
    """An export has a line for each game, which the lines of its exchanges follow."""
    header = None
    exchanges: list[dict[str, Any]] = []
    for record in map(json.loads, lines):
        if "format" not in record:
            exchanges.append(record)
            continue
        if header is not None:
            yield header, exchanges
        header, exchanges = record, []
    if header is not None:
        yield header, exchanges


def _stored_game(header: dict[str, Any], exchanges: list[dict[str, Any]]) -> StoredGame[Any]:
    messages = []
    for exchange in exchanges:
        reply = exchange.get("move_as_read", exchange["received"])
        messages.append((exchange["seat"], exchange["sent"], "" if exchange["fault"] else reply))

    turns = []
    for exchange, turn in zip(exchanges, _native.read_turns(header["game"], messages), strict=True):
        if turn is not None:
            turns.append(Turn(*turn, exchange.get("score"), exchange.get("note")))

    seats = header["seats"]
    return StoredGame(
        id=header["id"],
        tournament=header["tournament"],
        names={seat["seat"]: seat["player"] for seat in seats},
        winner=next((seat["seat"] for seat in seats if seat["score"] == "win"), None),
        forfeits={seat["seat"]: seat["forfeit"]["reason"] for seat in seats if seat["forfeit"]},
        turns=turns,
    )
