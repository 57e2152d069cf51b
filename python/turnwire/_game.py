"""The functions that each game's module has."""

import importlib.util
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, Generic, NoReturn

from . import _native
from ._batch import Batch
from ._command import Command, to_flags
from ._engine import Engine
from ._self_play import SelfPlay, play_itself
from ._serving import Choice, Strategies
from ._stored_games import StoredGame, read_store
from ._types import GameState

if TYPE_CHECKING:
    from ._gymnasium import VersusEnv
    from ._pettingzoo import GameEnv

Strategy = Callable[[GameState], str | Choice]

ANY_FREE_PORT = "127.0.0.1:0"
# Some administrators accept only letters in a name.
DEFAULT_NAME = "Python"


class Game(Generic[GameState]):
    def __init__(self, name: str, state_class: Callable[..., GameState]) -> None:
        self.facts = _native.Facts(name)
        self._opening = state_class

    def engine(
        self,
        level: str = "best",
        *,
        seconds: float | None = None,
        nodes: int | None = None,
        threads: int = 1,
        seed: int | None = None,
    ) -> Engine:
        """One of our engines: "best", "medium", "easy" or "random", perhaps with options.

        It thinks for `seconds`, or searches `nodes` positions. By default it has the game's move
        time. With `nodes` and a `seed`, it gives the same move for the same state on every run.
        """
        return Engine(_native.Engine(self.facts.name, level, seconds, nodes, threads, seed), level)

    def serve(
        self,
        choose: Strategy[GameState],
        listen: int | str | None = None,
        *,
        name: str = DEFAULT_NAME,
    ) -> NoReturn:
        """Serves `choose` as a gRPC strategy, with health checks, until Ctrl-C.

        `listen` is a port on this machine, or "HOST:PORT". By default it is the game's usual port,
        or a free one if the system reserves that.
        An exception fails only that request, and its traceback is printed and sent to the caller.
        """
        with closing(Strategies(self.facts.name)) as strategies:
            wanted = self.facts.grpc_port if listen is None else listen
            try:
                address = strategies.add(choose, str(wanted), name)
            except PermissionError as error:
                if listen is not None:
                    raise
                print(f"{error}. Taking a free port for now", file=sys.stderr)
                address = strategies.add(choose, ANY_FREE_PORT, name)
            print(f"serving {self.facts.name} at grpc://{address}", file=sys.stderr, flush=True)
            while True:
                strategies.serve_while(lambda: True, raises=False)

    def play(self, choose: Strategy[GameState], *contest: str | float, **flags: object) -> None:
        """Joins a legacy administrator, and plays until that hangs up.

        This runs `turnwire play`, and takes its flags: `dial="HOST:PORT"`, `name="Ada"` and so on.
        In Tablut, the contest's ROLE, SECONDS and HOST may follow `choose`. If `choose` raises,
        the traceback is printed and a legal move is made, unless `no_fallback=True` lets it out.
        """
        with closing(Strategies(self.facts.name)) as strategies:
            player = "grpc://" + strategies.add(choose, ANY_FREE_PORT, DEFAULT_NAME)
            arguments = [
                *to_flags({"as": player, **flags}),
                "--",
                self.facts.name,
                *map(str, contest),
            ]
            with Command(["play", *arguments], stdout=None) as command:
                strategies.serve_while(command.is_running, raises=bool(flags.get("no_fallback")))

    def match(self, *players: Strategy[GameState] | str, **flags: object) -> dict[str, Any]:
        """Plays functions against each other, or against any player of `turnwire match`, such as "easy".

        It takes that command's flags: `games=20`, `nodes=1000`, `store="games.db"` and so on. It
        returns the report of `--json`. A function's exception ends the match, and is raised here.
        """
        if flags.get("names") is None:
            flags["names"] = [_name_of(player) for player in players]

        with closing(Strategies(self.facts.name)) as strategies, tempfile.TemporaryFile() as report:
            specs = [_spec_of(player, strategies) for player in players]
            arguments = [*to_flags({**flags, "json": True}), "--", self.facts.name, *specs]
            with Command(["match", *arguments], stdout=report) as command:
                strategies.serve_while(command.is_running, raises=True)
            report.seek(0)
            result: dict[str, Any] = json.loads(report.readlines()[-1])
            return result

    def env(self, render_mode: str | None = None) -> "GameEnv":
        """A PettingZoo AEC environment with action masks. It needs the extra `pettingzoo`."""
        _require("pettingzoo")
        from ._pettingzoo import GameEnv

        return GameEnv(self.facts, self._opening, render_mode)

    def gym_env(
        self,
        opponent: Strategy[GameState] | str = "random",
        player: str | None = None,
        *,
        nodes: int = 1000,
        render_mode: str | None = None,
    ) -> "VersusEnv":
        """A Gymnasium environment. It needs the extra `gymnasium`.

        The `opponent` is a function, or one of our levels, which then searches `nodes` positions.
        The agent is `player`, or by default a random one in each game.
        """
        _require("gymnasium")
        from ._gymnasium import VersusEnv

        def opponent_for_seed(seed: int) -> Strategy[GameState]:
            return opponent if callable(opponent) else self.engine(opponent, nodes=nodes, seed=seed)

        return VersusEnv(self.facts, self._opening, opponent_for_seed, player, render_mode)

    def batch(self, games: int, *, seed: int | None = None) -> Batch[GameState]:
        """Many games that are stepped in one call, into NumPy arrays."""
        return Batch(self.facts, games, seed)

    def self_play(
        self,
        games: int,
        *,
        level: str = "best",
        nodes: int = 1000,
        random_moves: int = 4,
        seed: int | None = None,
    ) -> SelfPlay:
        """An engine's games against itself, as arrays. Each begins with some `random_moves`."""
        engine = self.engine(level, nodes=nodes, seed=seed)
        return play_itself(self._opening, engine, games, random_moves, seed)

    def stored_games(
        self, store: str | os.PathLike[str] = "turnwire.db", *, name: str | None = None
    ) -> Iterator[StoredGame[GameState]]:
        """This game's games in a store, the oldest first, or only those of the entrant `name`."""
        return read_store(self.facts.name, store, name)


def _spec_of(player: Strategy[Any] | str, strategies: Strategies) -> str:
    if isinstance(player, str):
        return player
    return "grpc://" + strategies.add(player, ANY_FREE_PORT, DEFAULT_NAME)


def _name_of(player: object) -> str:
    name = player if isinstance(player, str) else getattr(player, "__name__", type(player).__name__)
    # The flag --names is a list with commas.
    return name.replace(",", " ")


def _require(extra: str) -> None:
    if importlib.util.find_spec(extra) is None:
        raise ImportError(f"this needs Turnwire's extra `{extra}`: run `pip install {extra}`")
