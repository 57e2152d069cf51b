"""Parcheesi, Santorini and Tablut: their rules, engines, strategy services and RL environments.

Each game is a module with the same names, such as `turnwire.tablut.State`.
"""

from pkgutil import extend_path

# Programs that ran protoc have their own folder `turnwire`, which this package would hide.
__path__ = extend_path(__path__, __name__)

from . import parcheesi, santorini, tablut
from ._batch import Batch, Step
from ._engine import Engine, Line
from ._native import IllegalMove, State
from ._self_play import SelfPlay
from ._serving import Choice, time_left
from ._stored_games import StoredGame, Turn
from ._types import ENCODING_VERSION, Result

__all__ = [
    "ENCODING_VERSION",
    "Batch",
    "Choice",
    "Engine",
    "IllegalMove",
    "Line",
    "Result",
    "SelfPlay",
    "State",
    "Step",
    "StoredGame",
    "Turn",
    "parcheesi",
    "santorini",
    "tablut",
    "time_left",
]
