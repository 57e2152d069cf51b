"""A Santorini player that searches by alpha-beta. Run it to see it play `easy`."""

import math

from turnwire import Choice
from turnwire.santorini import State, match

DEPTH = 3


def evaluate(state: State, player: str) -> float:
    """Workers are worth more the higher they stand, and the nearer to the middle."""
    heights = state.heights
    total = 0.0
    for color, workers in state.workers.items():
        for row, column in workers:
            worth = 10 * heights[row][column] ** 2 - max(abs(row - 2), abs(column - 2))
            total += worth if color == player else -worth
    return total


def search(state: State, depth: int, alpha: float, beta: float) -> tuple[float, str]:
    """The best score that the player to move can get, and its move."""
    player, best = state.player or "", ""
    children = [(state.play(move), move) for move in state.legal_moves()]
    for child, move in sorted(children, key=lambda pair: -evaluate(pair[0], player)):
        if child.result is not None:
            return 1000 + depth, move
        score = (
            -search(child, depth - 1, -beta, -alpha)[0] if depth > 1 else evaluate(child, player)
        )
        if score > alpha:
            alpha, best = score, move
        if alpha >= beta:
            break
    return alpha, best


def choose(state: State) -> Choice:
    is_placing = not all(state.workers.values())
    score, move = search(state, 1 if is_placing else DEPTH, -math.inf, math.inf)
    return Choice(move, score)


if __name__ == "__main__":
    ours = match(choose, "easy", games=40, seed=1)["players"][0]
    print(f"won {ours['wins']} of 40 games against easy")
