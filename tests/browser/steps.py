"""What the tests of the page share."""

import re
from pathlib import Path

from playwright.sync_api import expect

REQUESTS = Path(__file__).parents[2] / "examples" / "requests"
# A name that must be shown as text. If it were taken as HTML, it would cause an error.
MARKUP = "<img src=x onerror=alert(1)></script>"
SEAT_COUNT = {"parcheesi": 4, "santorini": 2, "tablut": 2}
# What tells a move from the other frames in the list.
MOVE_PATTERN = {
    "parcheesi": r"enters|moves",
    "santorini": r"workers on|moves",
    "tablut": r"\w\d-\w\d",
}


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def moves(page):
    return page.locator(".moves li")


def pieces(page):
    """The shape and the place of everything that stands on the board."""
    describe = "all => all.map(one => one.dataset.shape + one.getAttribute('transform'))"
    return page.locator(".board [data-shape]").evaluate_all(describe)


def store_games(arena, game, count=1, first_player="random"):
    players = [first_player] + ["random"] * (SEAT_COUNT[game] - 1)
    arena.run("match", game, *players, f"--games={count}", "--seed=1", "--store=turnwire.db")


def run_tournament(arena, engines_by_name):
    """Plays the games of a Tablut tournament that are not yet stored, and exports it to `site`."""
    text = f"game = 'tablut'\nname = '{MARKUP}'\nmove-time = '5ms'\n"
    for name, engine in engines_by_name.items():
        text += f"[[entrant]]\nname = '{name}'\nplayer = '{engine}'\n"
    (arena.folder / "cup.toml").write_text(text)
    arena.run("tournament", "cup.toml", "--html=site")


def start_game(page, game, opponent, seat=0):
    page.goto("#/play")
    page.get_by_label("Your name").fill("Ada")
    form = page.get_by_role("form", name=game)
    form.get_by_label("You play").select_option(index=seat)
    form.get_by_label("Against").select_option(opponent)
    form.get_by_role("button").press("Enter")


def play_a_move(page, game, pick):
    """Calls `pick` until the move is complete, and waits for the move to be listed."""
    played_moves = moves(page).filter(has_text=re.compile(MOVE_PATTERN[game]))
    expect(page.locator(".option").first).to_be_attached()
    count = played_moves.count()
    while True:
        with page.expect_response(re.compile("api/seats/")) as response:
            pick()
        result = response.value.json()
        if "options" not in result:
            break
        expect(region(page, "Your move").get_by_role("status")).to_have_text(result["prompt"])
    expect(played_moves.nth(count)).to_be_attached()
