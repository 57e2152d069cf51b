"""What the tests of the Python package share."""

import json
import random
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
TIMEOUT = 120


def name_of(game):
    return game.__name__.removeprefix("turnwire.")


def random_game(game, seed):
    """Every state of one game, with the move that was made in it. The last has None."""
    choices = random.Random(seed)
    state = game.State(seed=seed)
    while state.result is None:
        move = choices.choice(state.legal_moves())
        yield state, move
        state = state.play(move)
    yield state, None


def random_states(game, games=3):
    return [state for seed in range(games) for state, _ in random_game(game, seed)]


def first_move(state):
    return state.legal_moves()[0]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def turnwire_json(*arguments):
    command = ["turnwire", *map(str, arguments), "--json"]
    printed = subprocess.check_output(command, timeout=TIMEOUT, text=True)
    return json.loads(printed.splitlines()[-1])


@contextmanager
def running(*command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(list(map(str, command)), text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def running_python(source, *arguments):
    Path("program.py").write_text(source)
    return running(sys.executable, "program.py", *arguments)
