"""What is pinned of a stored tournament: its scores, and the games that it has yet to play."""

import csv
import io


def scores(standings):
    """The standings without their ratings, which are estimates that a release may improve."""
    players = [without_ratings(player) for player in standings["players"]]
    return standings | {"players": players}


def csv_scores(data):
    rows = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    return [without_ratings(row) for row in rows]


def without_ratings(row):
    return {key: value for key, value in row.items() if not key.startswith("elo")}


def finish(build, name, stored_games):
    """Plays the rest of a tournament, and lists each new game's seed and seats."""
    build.output(f"tournament {name}.toml")
    headings = [lines[0] for lines in build.exports(first=stored_games + 1)]
    return [f"{game['seed']}: {seating(game['seats'])}" for game in headings]


def seating(seats):
    return ", ".join(f"{seat['player']} as {seat['seat']}" for seat in seats)
