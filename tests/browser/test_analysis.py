"""Uses the analysis board, the reviews and the end of a game as a person would."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import GAMES, Arena, checked_page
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
from workspace import TURNWIRE

PROTOS = Path(__file__).parents[2] / "proto"
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
SANTORINI = "00000/00100/00000/00000/00000 11,13/31,33 blue"
PARCHEESI = "10,30,S,S/S,S,S,S/S,S,S,S/S,S,S,S green dice=3,6"
# A position, and the spots of a move.
EXAMPLES = {
    "parcheesi": (PARCHEESI, ["square 10", "square 13", "square 13", "square 19"]),
    "santorini": (SANTORINI, ["[1,1]", "[0,1]", "[0,0]"]),
    "tablut": ("", ["e3", "h3"]),
}
PLAYED = {"parcheesi": "0:10+3 0:13+6", "santorini": "1:N:W", "tablut": "e3-h3"}
OTHER_PIECE = {"parcheesi": "square 30", "santorini": "[1,3]", "tablut": "e4"}
# A tool, a spot for it, and what the notation then holds. Then an edit that must be refused.
EDITS = {
    "parcheesi": (("red 0", "square 25", "/25,S,S,S/"), ("red 1", "square 10", "holds one colour")),
    "santorini": (("dome", "[0,0]", "40000/"), ("level 3", "[1,1]", "stands at height 3")),
    "tablut": (("remove", "d1", "....BB.../"), ("king", "a1", "already escaped")),
}
BOT = f"""
import sys
from concurrent.futures import ThreadPoolExecutor
import grpc
from turnwire.tablut.v1 import tablut_pb2 as pb

def choose(request, _):
    return pb.ChooseMoveResponse(move=request.choices[0].move, score=-1.5, note={MARKUP!r})

call = grpc.unary_unary_rpc_method_handler(
    choose, pb.ChooseMoveRequest.FromString, pb.ChooseMoveResponse.SerializeToString
)
service = grpc.method_handlers_generic_handler("turnwire.tablut.v1.Strategy", {{"ChooseMove": call}})
server = grpc.server(ThreadPoolExecutor(), [service])
print(server.add_insecure_port("127.0.0.1:0"), flush=True)
server.start()
server.wait_for_termination()
"""


def open_board(page, game):
    page.goto(f"#/analysis/{game}?position={EXAMPLES[game][0]}")
    expect(page.locator(".option").first).to_be_attached()


def notation(page):
    return page.get_by_role("textbox", name="Position")


def tried_moves(page):
    return region(page, "Moves").get_by_role("button")


def with_dice_in_any_order(shown):
    return sorted(re.sub(r"(die-\d).*", r"\1", sprite) for sprite in shown)


def centre(page, game, name):
    """Where the spot with this name is on the screen."""
    layout = next(info for info in page.request.get("api/rooms").json() if info["game"] == game)
    spot = next(spot for spot in layout["spots"] if spot["name"] == name)
    script = """(drawn, [x, y]) => {
        const point = new DOMPoint(x, y).matrixTransform(drawn.getScreenCTM());
        return [point.x, point.y];
    }"""
    return page.locator(".board > g").evaluate(script, spot["at"])


def click(page, game, name):
    with page.expect_response(re.compile("api/(board$|seats/)")):
        page.mouse.click(*centre(page, game, name))
    page.wait_for_timeout(50)


def drag(page, game, origin, target):
    page.mouse.move(*centre(page, game, origin))
    page.mouse.down()
    page.mouse.move(*centre(page, game, target), steps=3)
    expect(page.locator(".dragged [data-shape]")).to_be_attached()
    page.mouse.up()


@pytest.mark.parametrize("game", GAMES)
def test_moves_are_tried_kept_as_variations_and_shared(page, game):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_board(page, game)
    start = notation(page).input_value()
    lines = page.locator(".lines button")
    expect(lines.first).to_be_visible()
    expect(page.locator(".suggestion path").first).to_be_attached()
    expect(page.get_by_role("img", name="Chances")).to_be_visible()

    # The first click selects another piece, and the second changes its mind.
    for name in [OTHER_PIECE[game], *EXAMPLES[game][1]]:
        click(page, game, name)
    expect(tried_moves(page)).to_have_text([f"1.{PLAYED[game]}"])
    expect(notation(page)).not_to_have_value(start)

    page.keyboard.press("ArrowLeft")
    expect(notation(page)).to_have_value(start)
    expect(region(page, "Engine")).not_to_have_attribute("aria-busy", "true")
    lines.filter(has_not_text=PLAYED[game]).first.click()
    expect(page.locator(".variation [aria-current]")).to_be_visible()
    expect(notation(page)).not_to_have_value(start)
    position, tried = notation(page).input_value(), tried_moves(page).all_inner_texts()

    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == position
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("The address is copied")).to_be_visible()
    friend = page.context.new_page()
    friend.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(notation(friend)).to_have_value(position)
    assert tried_moves(friend).all_inner_texts() == tried


@pytest.mark.parametrize("game", GAMES)
def test_a_piece_is_dragged_on_a_flipped_board(page, game):
    open_board(page, game)
    spots = EXAMPLES[game][1]
    before = centre(page, game, spots[0])
    page.get_by_role("button", name="Flip").click()
    assert centre(page, game, spots[0]) != before

    drag(page, game, *spots[:2])
    for name in spots[2:]:
        region(page, "To move").get_by_role("button", name=name, exact=True).click()
    expect(tried_moves(page)).to_have_text([f"1.{PLAYED[game]}"])


def test_both_sides_are_moved_by_keys_alone(page):
    open_board(page, "tablut")
    page.keyboard.press("m")
    for side in ["White", "Black"]:
        for step in ["choose a piece", "choose where it goes"]:
            expect(region(page, "To move")).to_contain_text(f"{side}: {step}")
            expect(page.locator(".options :focus")).to_be_attached()
            page.keyboard.press("Enter")
    expect(tried_moves(page)).to_have_count(2)
    page.keyboard.press("Delete")
    expect(tried_moves(page)).to_have_count(1)


@pytest.mark.parametrize("game", GAMES)
def test_a_position_is_edited_and_played_on_from(page, game):
    (tool, spot, written), (wrong_tool, wrong_spot, cause) = EDITS[game]
    open_board(page, game)
    page.get_by_role("button", name="Edit").click()
    editor = region(page, "Editor")
    editor.get_by_role("button", name=tool, exact=True).click()
    click(page, game, spot)
    expect(notation(page)).to_have_value(re.compile(re.escape(written)))
    if game == "parcheesi":
        editor.get_by_label("First die").select_option("4")
        expect(notation(page)).to_have_value(re.compile("dice=4,6"))
    edited = notation(page).input_value()

    editor.get_by_role("button", name=wrong_tool, exact=True).click()
    editor.get_by_label("Place").select_option(label=wrong_spot)
    editor.get_by_role("button", name="Put it there").click()
    expect(page.get_by_role("alert")).to_contain_text(cause)
    expect(notation(page)).to_have_value(edited)

    board = pieces(page)
    page.get_by_role("link", name="Play on").click()
    page.get_by_label("Against").select_option("random")
    page.get_by_role("button", name=f"Play {game}").click()
    expect(page.locator(".option").first).to_be_attached()
    assert with_dice_in_any_order(pieces(page)) == with_dice_in_any_order(board)


@pytest.mark.parametrize("game", GAMES)
def test_a_request_and_a_stored_move_are_pasted_and_analysed(page, arena, game):
    store_games(arena, game)
    for text in [(REQUESTS / f"{game}.json").read_text(), "1:9"]:
        command = [TURNWIRE, "analyze", game, text, "--nodes=1", "--json"]
        expected = json.loads(subprocess.check_output(command, cwd=arena.folder))["position"]
        page.goto("#/paste")
        page.get_by_role("textbox", name="Message").fill(text)
        page.get_by_role("button", name="Read it").click()
        page.get_by_role("main").get_by_role("link", name="Analyze").click()
        # A legacy message does not tell of earlier doubles.
        expect(notation(page)).to_have_value(re.sub(r" doubles=\d", "", expected))

    page.goto("#/games/1/9")
    page.get_by_role("main").get_by_role("link", name="Analyze").click()
    expect(notation(page)).to_have_value(expected)
    expect(tried_moves(page)).to_have_count(1)

    notation(page).fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()


@pytest.mark.parametrize("game", GAMES)
def test_a_replay_says_why_it_ended_and_has_its_rules_and_a_download(page, arena, game):
    store_games(arena, game, first_player="easy")
    page.set_viewport_size(LAPTOP)
    page.goto("#/games/1")
    reason = "all its pawns are home|its worker has reached level 3|the king"
    expect(region(page, "Players")).to_contain_text(re.compile(rf"\w+ wins: ({reason})"))
    numbers = [text for text in page.locator(".frame-number").all_inner_texts() if text]
    assert numbers == [str(number + 1) for number in range(len(numbers))]
    expect(moves(page).first.locator(".frame-number")).to_be_empty()
    for part in [".board", ".move-list"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    page.get_by_role("button", name="Rules").click()
    expect(page.get_by_role("list", name="Legend")).to_be_visible()
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    exported = subprocess.check_output([TURNWIRE, "replay", "1", "--json"], cwd=arena.folder)
    assert download.value.path().read_bytes() == exported


@pytest.mark.parametrize("game", GAMES)
def test_a_move_is_taken_back_and_only_the_last_game_is_stored(page, arena, game):
    start_game(page, game, "random")
    play_a_move(page, game, lambda: page.locator(".option").first.click())
    expect(page.locator(".option").first).to_be_attached()
    board, listed = pieces(page), moves(page).all_inner_texts()
    play_a_move(page, game, lambda: page.locator(".option").first.click())

    address = page.url
    page.get_by_role("button", name="Take back").click()
    expect(page).not_to_have_url(address)
    expect(moves(page)).to_have_count(len(listed))
    expect(page.locator(".option").first).to_be_attached()
    assert (pieces(page), moves(page).all_inner_texts()) == (board, listed)

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Resign").click()
    expect(page.get_by_role("heading", name=f"{game} 1")).to_be_visible()
    page.keyboard.press("End")
    moves(page).filter(has_text="forfeit").click()
    expect(region(page, "This move").locator("pre").first).to_be_visible()
    moves(page).nth(len(listed) - 1).click()
    expect(region(page, "This move").locator("pre").first).to_be_hidden()


def test_the_page_shows_the_commands_review_and_one_players_mistakes(page, arena):
    store_games(arena, "santorini", 2, "easy")
    page.goto("#/games?player=random")
    page.get_by_role("link", name="Review all its games").click()
    first_cells = region(page, "Worst moves").get_by_role("link")
    expect(first_cells.first).to_be_visible()

    (arena.folder / "turnwire.db").rename(arena.folder / "served.db")
    store_games(arena, "santorini", 2, "easy")
    command = [TURNWIRE, "review", "--player=random", "--json"]
    mistakes = json.loads(subprocess.check_output(command, cwd=arena.folder))["mistakes"]
    assert first_cells.all_inner_texts() == [f"{one['game']}:{one['move']}" for one in mistakes]

    first_cells.first.click()
    expect(page.locator(".moves [aria-current] .frame-number")).to_have_text(
        str(mistakes[0]["move"])
    )
    page.get_by_role("button", name="Review with the engine").click()
    review = region(page, "Review")
    expect(review.get_by_role("progressbar")).to_have_count(0)
    review.get_by_label("Worst moves of").select_option(mistakes[0]["seat"])
    icons = review.locator("button use").evaluate_all("all => all.map(use => use.href.baseVal)")
    assert icons and all(icon.endswith(mistakes[0]["seat"]) for icon in icons)


@pytest.fixture
def arena_with_bot(tmp_path):
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", f"--python_out={tmp_path}"]
    subprocess.run([*protoc, "turnwire/tablut/v1/tablut.proto"], check=True)
    with subprocess.Popen([sys.executable, "-c", BOT], cwd=tmp_path, stdout=subprocess.PIPE) as bot:
        try:
            with Arena(tmp_path, f"--tablut-strategy={int(bot.stdout.readline())}") as arena:
                yield arena
        finally:
            bot.kill()


def test_the_users_bot_is_asked_and_played_with_its_score_and_note(browser, arena_with_bot):
    arena = arena_with_bot
    with checked_page(browser, arena.url) as page:
        open_board(page, "tablut")
        page.get_by_role("button", name="Ask your bot").click()
        expect(region(page, "Engine")).to_contain_text(f"Your bot would play e3-a3. -1.5{MARKUP}")
        page.get_by_role("button", name="Play it").click()
        expect(tried_moves(page)).to_have_text(["1.e3-a3"])

        bot = page.request.get("api/rooms").json()[2]["strategy"]
        start_game(page, "tablut", bot, seat=1)
        expect(moves(page).locator(".comment")).to_have_text(f"-1.5{MARKUP}")
        expect(page.get_by_role("button", name="Take back")).to_have_count(0)

        page.goto("")
        gateway = arena.addresses["gateway", "tablut"]
        arena.run("match", "tablut", f"tcp://{gateway}", "random", "--games=1", "--max-moves=4")
        page.get_by_role("link", name="the gateway").click()
        expect(moves(page).locator(".comment").first).to_have_text(f"-1.5{MARKUP}")


def test_a_phone_can_make_every_choice_and_clips_no_table(browser, arena):
    names = {f"a player with a long name, number {number}": "random" for number in range(5)}
    run_tournament(arena, names)
    too_wide = "all => all.filter(box => box.scrollWidth > box.clientWidth).length"
    too_small = """all => all.map(one => [one.outerHTML, one.getBoundingClientRect()])
        .filter(([, box]) => box.width > 0 && Math.min(box.width, box.height) < 36)"""
    with checked_page(browser, arena.url, viewport=PHONE, has_touch=True) as page:
        for address, loaded in [
            ("#/tournaments/1", "table"),
            ("#/games", "table"),
            ("#/games/1", ".moves li"),
            ("#/play", "form"),
            (f"#/analysis/parcheesi?position={PARCHEESI}", ".option"),
        ]:
            page.goto(address)
            expect(page.locator(loaded).first).to_be_attached()
            assert page.locator("html, .scroll").evaluate_all(too_wide) == 0, address
            assert page.locator("button, select, nav a").evaluate_all(too_small) == [], address

        # A square of this board is smaller than a finger, so a tap beside it counts too.
        for name in EXAMPLES["parcheesi"][1]:
            x, y = centre(page, "parcheesi", name)
            with page.expect_response(re.compile("api/board$")):
                page.touchscreen.tap(x + 9, y + 9)
            page.wait_for_timeout(50)
        expect(tried_moves(page)).to_have_text([f"1.{PLAYED['parcheesi']}"])


def test_the_menu_spells_analyze_as_the_command_does(page):
    page.goto("/")
    page.get_by_role("navigation").get_by_role("link", name="Analyze").click()
    expect(page.get_by_role("heading", name="Analyze")).to_be_visible()
