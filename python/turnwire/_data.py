"""Games to learn from: those in a store, and those that an engine plays against itself."""

import json
import os
import random
import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._command import Command, to_flags
from ._engine import Engine
from ._types import Mask, Observation

GameState = TypeVar("GameState", bound=_native.State)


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


class SelfPlay(NamedTuple):
    """Positions from an engine's games. Each array has one row for each action that it took."""

    observations: Observation
    masks: Mask
    actions: NDArray[np.int64]
    scores: NDArray[np.float32]
    """The mover's chance of winning, as the search saw it."""
    results: NDArray[np.float32]
    """The reward that the mover got in the end."""
    games: NDArray[np.int64]
    """Which game the row is from, counted from 0."""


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


def play_itself(
    opening: Callable[..., _native.State],
    engine: Engine,
    games: int,
    random_moves: int,
    seed: int | None,
) -> SelfPlay:
    if games < 1:
        raise ValueError(f"games is 1 or more, not {games}")
    choices = random.Random(seed)
    rows = []
    for number in range(games):
        start = _random_start(opening, random_moves, choices)
        rows += [(*row, number) for row in _rows_of_game(start, engine)]

    types = [np.int8, np.bool_, np.int64, np.float32, np.float32, np.int64]
    columns = zip(zip(*rows, strict=True), types, strict=True)
    arrays: list[NDArray[Any]] = [np.array(column, dtype) for column, dtype in columns]
    return SelfPlay(*arrays)


def _random_start(
    opening: Callable[..., _native.State], moves: int, choices: random.Random
) -> _native.State:
    """The state after some random moves, or after fewer if the next would end the game."""
    state = opening(seed=choices.getrandbits(64))
    for _ in range(moves):
        after = state.play(choices.choice(state.legal_moves()))
        if after.result is not None:
            break
        state = after
    return state


def _rows_of_game(
    start: _native.State, engine: Engine
) -> list[tuple[Observation, Mask, int, float, float]]:
    episode = _native.Episode(start)
    taken = []
    while (player := episode.player) is not None and not episode.is_truncated:
        [best] = engine.analyze(episode.state, 1)
        for action in episode.actions_of(best.move):
            taken.append((player, (episode.observe(player), episode.mask(), action, best.chance)))
            episode.step(action)
    return [(*row, episode.reward(player)) for player, row in taken]
