"""Santorini. `State()` is its opening."""

from pkgutil import extend_path

from .._game import Game
from .._native import SantoriniState as State

# A program that ran protoc has the subpackage `v1` in its own folder.
__path__ = extend_path(__path__, __name__)

_game = Game("santorini", State)

PLAYERS = tuple(_game.facts.players)
ACTIONS = _game.facts.actions
OBSERVATION_SHAPE = tuple(_game.facts.observation_shape)

batch = _game.batch
engine = _game.engine
env = _game.env
gym_env = _game.gym_env
match = _game.match
play = _game.play
self_play = _game.self_play
serve = _game.serve
stored_games = _game.stored_games

__all__ = [
    "ACTIONS",
    "OBSERVATION_SHAPE",
    "PLAYERS",
    "State",
    "batch",
    "engine",
    "env",
    "gym_env",
    "match",
    "play",
    "self_play",
    "serve",
    "stored_games",
]
