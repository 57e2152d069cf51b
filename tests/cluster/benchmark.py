"""Measures two shards against one, and the arena's rate. `.ci/cluster` runs it."""

import statistics
import time

from cluster import CLUSTER, GAMES, Namespace, output_of, write_class

PAIRS = 3
ENTRANTS = 15
# About 10 ms of thinking a move.
WORK = 100_000


def time_job(namespace, folder, name, shards):
    """From `kubectl apply` until the Job is complete."""
    players = [f"exec:python3 player.py {style} {{port}} {WORK}" for style in range(ENTRANTS)]
    file = write_class(folder, name, "", players)
    began = time.monotonic()
    namespace.start_job(file, f"--shards={shards}", "--volume=class")
    namespace.kubectl("wait", "--for=condition=Complete", f"job/turnwire-{name}", "--timeout=15m")
    return time.monotonic() - began


def compare_shards():
    namespace = Namespace("benchmark")
    namespace.deploy()
    folder = namespace.add_claim("class")
    ratios = []
    for pair in range(PAIRS):
        one, two = (time_job(namespace, folder, f"run-{pair}-{n}", n) for n in [1, 2])
        print(f"one shard {one:.1f} s, two shards {two:.1f} s, ratio {one / two:.2f}", flush=True)
        ratios.append(one / two)
    print(f"two shards are {statistics.median(ratios):.2f} times as fast as one")
    namespace.close()


def measure_arena(game):
    flags = ["--image=localhost/turnwire-entrants:test", "--restart=Never", "--quiet"]
    bench = ["bench", "arena", f"--game={game}"]
    print(game)
    print(output_of(CLUSTER, "kubectl", "run", game, *flags, "--rm", "--attach", "--", *bench))


if __name__ == "__main__":
    compare_shards()
    for game in GAMES:
        measure_arena(game)
