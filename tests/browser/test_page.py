"""Uses each part of the web page as a person would."""

import re
import socket
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import GAMES, checked_page
from playwright.sync_api import expect
from steps import (
    MARKUP,
    REQUESTS,
    moves,
    pieces,
    play_a_move,
    region,
    run_tournament,
    start_game,
    store_games,
)

# What an administrator sends before it first asks for a move.
GREETING = {
    "parcheesi": b"<start-game> green </start-game>\n",
    "santorini": f'["Register"] ["Place", "blue", {[[0] * 5] * 5}]'.encode(),
    "tablut": b"",
}


def dial(address):
    host, port = address.split(":")
    return socket.create_connection((host, int(port)))


def framed(game, message):
    """A message as it goes on the wire."""
    if game == "tablut":
        return len(message).to_bytes(4) + message
    return message + b"\n"


@contextmanager
def static_server(folder):
    """Serves the files in `folder`, and gives its address."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@pytest.mark.parametrize("game", GAMES)
def test_a_game_at_a_table_is_seen_live_and_ends_in_the_store(page, arena, game):
    page.goto("")
    expect(page.get_by_text("No game is being played")).to_be_visible()
    # It gives its name and then says nothing, so the game cannot end before it is opened.
    with dial(arena.table_address(game)) as guest:
        guest.sendall(framed(game, b"<name> ada </name>" if game == "parcheesi" else b'"ada"'))
        page.get_by_role("link", name=game).click()
        expect(page.locator(".title .live")).to_be_visible()
        expect(region(page, "Players")).to_contain_text("guest")
    expect(region(page, "Players")).to_contain_text("forfeits: disconnected")
    expect(page.get_by_role("heading", name=f"{game} 1")).to_be_visible()
    expect(page.locator(".title .live")).to_have_count(0)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_through_the_gateway_is_seen_live(page, arena, game):
    game_infos = page.request.get("api/rooms").json()
    game_info = next(info for info in game_infos if info["game"] == game)
    question = game_info["example"]["message"].encode()

    page.goto("")
    with dial(arena.addresses["gateway", game]) as administrator:
        administrator.sendall(GREETING[game])
        page.get_by_role("link", name="the gateway").click()
        expect(moves(page).first).to_contain_text("Turnwire")
        before = pieces(page)

        administrator.sendall(framed(game, question))
        expect(region(page, "This move")).to_contain_text(question.decode()[:30])
        expect(page.locator(".trails path").first).to_be_attached()
        assert pieces(page) != before
    expect(page.get_by_text("The game has ended")).to_be_visible()


@pytest.mark.parametrize("game", GAMES)
def test_a_replay_is_stepped_through_by_keys_slider_and_link_and_is_reviewed(page, arena, game):
    store_games(arena, game)
    page.goto("#/games")
    page.get_by_role("link", name=f"{game} 1").click()
    expect(moves(page).first).to_be_attached()
    count = page.locator(".moves .move").count()
    opening = pieces(page)

    page.keyboard.press("End")
    expect(page.locator("output")).to_have_text(f"{count} / {count}")
    assert pieces(page) != opening

    frames = moves(page).locator(".frame-number").all_inner_texts()
    page.get_by_role("slider").fill(str(frames.index("11") - 1))
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("#/games/1/11$"))
    board = pieces(page)
    details = region(page, "This move").inner_text()
    assert re.search(r"\d (µs|ms)\s+Raw messages$", details), details
    page.get_by_text("Raw messages").click()
    raw = region(page, "This move").inner_text()
    assert re.search(r"Sent\s+[<\[{].*Reply", raw, re.DOTALL), raw

    page.reload()
    expect(page.locator("output")).to_have_text(f"11 / {count}")
    assert pieces(page) == board
    assert region(page, "This move").inner_text() == details

    page.get_by_role("button", name="Review with the engine").click()
    review = region(page, "Review")
    expect(review.get_by_role("progressbar")).to_have_count(0)
    review.get_by_role("button").first.click()
    expect(page.locator(".moves [aria-current] .mistake")).to_be_visible()
    expect(region(page, "This move")).to_contain_text("The engine would have played")
    played = pieces(page)
    page.get_by_role("button", name="Show").click()
    assert pieces(page) != played


@pytest.mark.parametrize("game", GAMES)
def test_a_person_plays_by_keyboard_by_mouse_and_by_hint(page, game):
    start_game(page, game, "random")
    expect(page.locator(".option.lit")).to_be_attached()
    play_a_move(page, game, lambda: page.keyboard.press("Enter"))

    expect(page.locator(".option").first).to_be_attached()
    with page.expect_response(re.compile("api/seats/")):
        page.locator(".option").first.click()
    expect(page.locator(".picked")).to_be_attached()
    page.keyboard.press("Backspace")
    expect(page.locator(".picked")).to_have_count(0)

    count = moves(page).count()
    page.keyboard.press("h")
    hint = page.locator(".advised b").inner_text()
    page.keyboard.press("Enter")
    expect(moves(page).nth(count)).to_contain_text(hint)
    expect(page.locator(".option").first).to_be_attached()

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Resign").click()
    expect(region(page, "Players")).to_contain_text("forfeits: resigned")


def test_arrows_move_among_the_options_as_they_lie_on_the_board(page):
    start_game(page, "santorini", "easy")
    expect(page.locator(":focus")).to_have_text("[0,0]")
    for key in ["ArrowDown", "ArrowRight", "ArrowDown", "ArrowLeft", "ArrowLeft"]:
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_text("[2,0]")


@pytest.mark.parametrize("game", GAMES)
def test_a_person_plays_the_next_program_to_dial_in(page, arena, game):
    start_game(page, game, "the next program to dial in", seat=1)
    expect(region(page, "Your move")).to_contain_text("Waiting for a program")
    arena.start(
        "play", game, f"--dial={arena.table_address(game)}", "--as=random", f"--name={MARKUP}"
    )
    expect(region(page, "Players")).to_contain_text(f"{MARKUP} (guest)")
    expect(page.locator(".seats li").nth(1)).to_contain_text("Ada (person)")
    play_a_move(page, game, lambda: page.locator(".option").last.click())


def test_past_games_are_paged_and_filtered(page, arena):
    store_games(arena, "santorini", 30, "easy")
    store_games(arena, "tablut")
    page.goto("#/games")
    rows = page.locator("tbody tr")
    expect(rows).to_have_count(25)
    page.get_by_role("link", name="Older").click()
    expect(rows).to_have_count(6)

    page.get_by_label("Player").fill("easy")
    page.keyboard.press("Enter")
    expect(rows.first).to_contain_text("Santorini 30")
    page.get_by_role("link", name="Older").click()
    expect(rows).to_have_count(5)


@pytest.mark.parametrize("game", GAMES)
def test_a_pasted_message_gets_a_board_and_an_answer_or_its_error(page, game):
    page.goto("#/paste")
    page.get_by_label("Game").select_option(game)
    page.get_by_role("button", name="Try an example").click()
    ours = region(page, "Our answer").locator("pre").inner_text()
    assert pieces(page)

    page.get_by_label("Reply, if").fill(ours)
    page.get_by_role("button", name="Read it").click()
    expect(region(page, "Your reply")).to_contain_text("The referee accepts it")

    page.get_by_role("textbox", name="Message").fill(MARKUP)
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_role("alert")).to_be_visible()
    assert not pieces(page)


def test_the_game_of_pasted_messages_is_detected_and_an_illegal_reply_is_explained(page):
    page.goto("#/paste")
    page.get_by_label("Game").select_option("tablut")
    page.get_by_role("textbox", name="Message").fill((REQUESTS / "parcheesi.xml").read_text())
    page.get_by_label("Reply, if").fill("<moves> </moves>")
    page.get_by_role("button", name="Read it").click()
    expect(region(page, "Your reply")).to_contain_text("green 0 can still enter")
    expect(page.get_by_label("Game")).to_have_value("parcheesi")


def test_standings_fill_in_and_are_exported_as_files(page, arena):
    run_tournament(arena, {"ada": "best", MARKUP: "random"})
    page.goto("#/tournaments")
    page.get_by_role("link", name=MARKUP).click()
    expect(region(page, "Cross-table").locator("tbody tr").first).to_contain_text("2–0–0")

    run_tournament(arena, {"ada": "best", MARKUP: "random", "bob": "random"})
    expect(page.get_by_text("6 games played")).to_be_visible()
    standings = region(page, "Standings").inner_text()

    page.goto((arena.folder / "site" / "index.html").as_uri())
    assert region(page, "Standings").inner_text() == standings
    assert MARKUP in standings

    page.get_by_role("link", name="Tablut 6").click()
    expect(moves(page).first).to_be_attached()
    opening = pieces(page)
    page.keyboard.press("End")
    page.reload()
    expect(moves(page).last.get_by_role("link")).to_have_attribute("aria-current", "step")
    assert pieces(page) != opening


def test_exported_files_work_from_a_static_server(browser, arena):
    run_tournament(arena, {"ada": "easy", "bob": "random"})
    with static_server(arena.folder) as url, checked_page(browser, url) as page:
        page.goto("site/")
        region(page, "Standings").get_by_role("link", name="ada").click()
        expect(page.get_by_role("heading", name="Games of ada")).to_be_visible()
        page.get_by_role("link", name="Tablut 2").click()
        expect(moves(page).first).to_be_attached()
        assert pieces(page)


def test_the_exported_list_of_games_has_pages(page, arena):
    entrants = "".join(f'[[entrant]]\nname = "{name}"\nplayer = "random"\n' for name in "abc")
    (arena.folder / "cup.toml").write_text(f'game = "santorini"\ngames = 52\n{entrants}')
    arena.run("tournament", "cup.toml", "--html", "site")
    page.goto((arena.folder / "site" / "index.html").as_uri())
    rows = region(page, "Games").locator("tbody tr")
    expect(rows).to_have_count(100)

    page.get_by_role("link", name="Next").click()
    expect(rows).to_have_count(56)

    region(page, "Standings").get_by_role("link", name="a", exact=True).click()
    expect(page.get_by_text("Page 1 of 2")).to_be_visible()
    page.get_by_role("link", name="Last").click()
    expect(page.get_by_role("heading", name="Games of a")).to_be_visible()
    expect(rows).to_have_count(4)
