"""Every page's commands work as written, and its links lead somewhere."""

import re

import pytest
from shell import ROOT, blocks

PAGES = sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))
# These say that `turnwire up` is running.
NEED_UP = [f"docs/{name}.md" for name in ["engines", "grpc", "parcheesi", "santorini", "students"]]


def cases():
    for page in PAGES:
        lengths = {block.is_long for block in blocks(page) if page != "docs/bot-authors.md"}
        for is_long in sorted(lengths):
            yield pytest.param(page, is_long, id=f"{page}, long" if is_long else page)


@pytest.mark.parametrize(("page", "is_long"), list(cases()))
def test_the_commands_work(page, is_long, clone, shell):
    shell.run(f"cd {clone}")
    if page in NEED_UP:
        shell.serve("turnwire up --no-fallback", "9090")
    for block in blocks(page):
        if block.is_long == is_long:
            printed = shell.follow(block)
            assert "<error>" not in printed and "is broken" not in printed


@pytest.mark.parametrize(
    "way", ["docker compose up", pytest.param("cargo run --release", id="long")]
)
def test_the_readmes_two_commands(way, clone, shell):
    [block] = blocks("README.md")
    start, call = block.commands.splitlines()
    assert way in start
    shell.run(f"cd {clone}")
    shell.serve(way, "50051")
    assert '"distance": 20' in shell.run(call)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", ["README.md", "examples/README.md", *PAGES])
def test_the_links_lead_somewhere(page):
    page = ROOT / page
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)
