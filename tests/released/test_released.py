"""Today's build keeps all that each release promised. `cargo build --workspace` comes first."""

import json
import lzma
import shutil
from pathlib import Path

import interface
import pytest
import results
from build import Build

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
RELEASES = sorted(path.parent.name for path in HERE.glob("*/interface.txt"))
TOURNAMENTS = sorted((path.parent.name, path.stem) for path in HERE.glob("*/*.toml"))


@pytest.fixture
def build(tmp_path):
    return Build(ROOT / "target/debug", ROOT, tmp_path)


@pytest.fixture
def pinned(release, build):
    """The release's folder. The build has a copy of its store and its tournament files."""
    folder = HERE / release
    for path in [folder / "turnwire.db", *folder.glob("*.toml")]:
        shutil.copy(path, build.folder)
    return folder


def known_part(now, before):
    """`now` without the fields that have been added since `before`."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {key: known_part(now[key], before[key]) for key in now if key in before}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return [known_part(*pair) for pair in zip(now, before, strict=True)]
    return now


def stored_exports(pinned):
    return json.loads(lzma.decompress((pinned / "exports.json.xz").read_bytes()))


def test_a_release_is_pinned():
    assert RELEASES and TOURNAMENTS


@pytest.mark.parametrize("release", RELEASES)
def test_no_flag_variable_field_or_metric_is_lost(release, build):
    promised = (HERE / release / "interface.txt").read_text().splitlines()
    assert sorted(set(promised) - set(interface.facts(build))) == []


@pytest.mark.parametrize("release", RELEASES)
def test_every_stored_game_is_exported_whole(pinned, build):
    for now, before in zip(build.exports(), stored_exports(pinned), strict=True):
        assert known_part(now, before) == before


@pytest.mark.parametrize(("release", "name"), TOURNAMENTS)
def test_the_standings_are_the_same(pinned, name, build):
    line = f"tournament {name}.toml --standings --json --csv now.csv --html site"
    now = json.loads(build.output(line))
    before = results.scores(json.loads((pinned / f"{name}.json").read_text()))
    assert known_part(now, before) == before
    assert len(list(build.folder.glob("site/game-*.html"))) == before["games"]

    now = results.csv_scores((build.folder / "now.csv").read_bytes())
    before = results.csv_scores((pinned / f"{name}.csv").read_bytes())
    assert known_part(now, before) == before


@pytest.mark.parametrize(("release", "name"), TOURNAMENTS)
def test_the_rest_of_the_schedule_is_the_same(pinned, name, build):
    schedule = results.finish(build, name, len(stored_exports(pinned)))
    assert schedule == (pinned / f"{name}.schedule").read_text().splitlines()


@pytest.mark.parametrize("release", ["0495885"])
def test_the_table_for_people_puts_an_entrant_with_no_games_last(pinned, build):
    def last_rows(name, count):
        table = build.output(f"tournament {name}.toml --standings").splitlines()
        rows = [line.split() for line in table if "Zoë" in line and line.lstrip()[0].isdigit()]
        return [" ".join(row[:4]) for row in rows[-count:]]

    # Each row has its rank, its name and its games. The JSON has Zoë 9 seventh.
    expected = ["7 Zoë 1 4", "8 Zoë 4 4", "9 Zoë 7 4", "10 Zoë 9 0"]
    assert last_rows("round-robin-parcheesi", 4) == expected
    # A bye has taken Zoë 0 to the second round.
    assert last_rows("single-elimination-tablut", 5)[:2] == ["1 Zoë 3 2", "2 Zoë 0 0"]
