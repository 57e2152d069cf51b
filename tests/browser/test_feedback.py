"""Reads the feedback that `grade` writes, as a student would."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

EXAMPLE_CLASS = Path(__file__).parents[2] / "examples" / "class"
# If it were taken as HTML, it would cause an error.
MARKUP = "</pre></script><img src=x onerror=alert(1)>"


def test_feedback_shows_the_programs_output_and_opens_a_replay(page, arena):
    shutil.copytree(EXAMPLE_CLASS / "ada", arena.folder / "class" / "ada")
    (arena.folder / "rubric.toml").write_text(
        "level = [{ engine = 'best', games = 1, points = 1 }]"
    )
    player = f"--player=echo '{MARKUP}'; seq 20; python3 player.py {{port}}"
    arena.run("grade", "santorini", "class", player, "--rubric=rubric.toml", "--no-sandbox")

    page.goto((arena.folder / "marks/feedback/ada.html").as_uri())
    heading = page.get_by_role("heading", name="ada: 0 of 100")
    expect(heading).to_be_visible()
    page.locator("details summary").last.click()
    output = page.locator("details pre").last
    expect(output).to_contain_text(MARKUP)
    assert output.evaluate("box => box.scrollHeight === box.clientHeight"), "it is cut off"

    worst = page.locator(".stacked tbody a").first
    number = worst.inner_text().split(":")[1]
    worst.click()
    expect(page.locator(".moves [aria-current] .frame-number")).to_have_text(number)
    page.get_by_role("link", name="Back to the feedback").click()

    page.locator("#report tbody a").last.click()
    expect(heading).to_be_hidden()
    page.keyboard.press("End")
    expect(page.locator(".moves li a").last).to_have_attribute("aria-current", "step")
    page.get_by_role("link", name="Back to the feedback").click()
    expect(heading).to_be_visible()
