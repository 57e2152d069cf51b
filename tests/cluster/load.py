"""Keeps 200 games going through a gateway until stdin closes: load.py TURNWIRE HOST."""

import json
import subprocess
import sys
import threading
from collections import Counter

# For each game: its port, the players beside the gateway, and how many games run at once.
GAMES = {"parcheesi": (8000, 3, 60), "santorini": (8001, 1, 70), "tablut": (8002, 1, 70)}

turnwire, host = sys.argv[1:]
stop = threading.Event()
results = []


def play_until_stopped(game, port, opponents):
    players = [f"tcp://{host}:{port}", *["random"] * opponents]
    while not stop.is_set():
        command = [turnwire, "match", game, *players, "--games=2", "--json", "--log-level=warn"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        is_whole = (
            result.returncode == 0 and not json.loads(result.stdout)["players"][0]["forfeits"]
        )
        results.append((game, None if is_whole else result.stderr))


threads = [
    threading.Thread(target=play_until_stopped, args=(game, port, opponents))
    for game, (port, opponents, count) in GAMES.items()
    for _ in range(count)
]
for thread in threads:
    thread.start()
sys.stdin.read()
stop.set()
for thread in threads:
    thread.join()

finished = Counter(game for game, problem in results if problem is None)
lost = [problem for _, problem in results if problem is not None]
print(json.dumps({"games": {game: 2 * count for game, count in finished.items()}, "lost": lost}))
