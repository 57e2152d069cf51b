"""Every page's commands work as written, and its links lead somewhere."""

import re

import pytest
from shell import ROOT, blocks

PAGES = sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))
# test_guide.py follows these.
GUIDES = ["docs/bot-authors.md", "docs/grpc-guide.md"]
# These say that `turnwire up` is running.
NEED_UP = [f"docs/{name}.md" for name in ["engines", "grpc", "parcheesi", "santorini", "students"]]


def kind_of(block):
    """`.ci/run` takes the quick blocks. The others compile Turnwire again, or build its image."""
    if block.is_long:
        return "long"
    return "compose" if "docker compose" in block.commands else "quick"


def cases():
    for page in PAGES:
        kinds = {kind_of(block) for block in blocks(page) if page not in GUIDES}
        for kind in sorted(kinds):
            yield page, kind


@pytest.mark.parametrize(("page", "kind"), list(cases()))
def test_the_commands_work(page, kind, clone, shell):
    shell.run(f"cd {clone}")
    if page in NEED_UP:
        shell.serve("turnwire up --no-fallback", "9090")
    for block in blocks(page):
        if kind_of(block) == kind:
            printed = shell.follow(block)
            assert "<error>" not in printed and "is broken" not in printed


@pytest.mark.parametrize(
    "way",
    [
        pytest.param("docker compose up", id="compose"),
        pytest.param("cargo run --release", id="long"),
    ],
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
