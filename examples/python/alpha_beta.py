"""A Santorini player that searches by alpha-beta. Run it to see it play `easy`."""

from turnwire.santorini import State, match

WIN = 10_000
# What a square near a worker is worth, by the worker's height and then by that square's own.
WORTH = [[1, 16, 17, 5, 0], [8, 16, 59, 32, 7], [18, 28, 91, 155, 20], [0, 0, 0, 0, 0]]
NEAR = [range(max(line - 1, 0), min(line + 2, 5)) for line in range(5)]


def evaluate(state: State) -> int:
    """The score for the player to move."""
    heights, score = state.heights, 0
    for color, workers in state.workers.items():
        for row, column in workers:
            worth = WORTH[heights[row][column]]
            total = sum(worth[heights[r][c]] for r in NEAR[row] for c in NEAR[column])
            score += total if color == state.player else -total
    return -WIN if state.result else score


def search(state: State, depth: int, alpha: int = -2 * WIN, beta: int = 2 * WIN) -> tuple[int, str]:
    if depth == 0 or state.result:
        return evaluate(state) - depth, ""
    best, moves = "", state.legal_moves()
    for move in sorted(moves, key=lambda move: evaluate(state.play(move))) if depth > 1 else moves:
        score = -search(state.play(move), depth - 1, -beta, -alpha)[0]
        if score > alpha:
            alpha, best = score, move
        if alpha >= beta:
            break
    return alpha, best


def choose(state: State) -> str:
    return search(state, depth=4 if all(state.workers.values()) else 1)[1]


if __name__ == "__main__":
    print("won", match(choose, "easy", games=40, seed=1)["players"][0]["wins"], "of 40 games")
