"""A league follows its folder of submissions from night to night."""

import base64
import gzip
import json
import re
import shutil

import pytest
from made_up_class import PYTHON, SOUND_PLAYER, source_with, write_folder, write_zip

LEAGUE = """
game = "santorini"
seed = "random"
nodes = 100
{keys}
[submissions]
pattern = "class/team-*"
build = "cp source.py player.py"
player = "python3 player.py {{port}}"

[[entrant]]
name = "house"
player = "random"
"""
CRASHING_PLAYER = "import sys; print('my secret', file=sys.stderr)\n" + source_with(
    "crashes", PYTHON
)


@pytest.fixture(autouse=True)
def league(teacher):
    (teacher / "league.toml").write_text(LEAGUE.format(keys=""))
    write_folder(teacher / "class/team-ada", {"source.py": SOUND_PLAYER})
    write_zip(teacher / "class/team-bob.zip", {"bob/source.py": CRASHING_PLAYER})
    write_folder(teacher / "class/solution", {"source.py": SOUND_PLAYER})


def night(teacher, *flags):
    """The rows of the standings, by name."""
    standings = json.loads(teacher.run("tournament", "league.toml", "--json", *flags))
    return {row["name"]: row for row in standings["players"]}


def stored_games(teacher):
    return len(teacher.run("replay", "--last=999").splitlines()) - 1


def versions(teacher, game):
    seats = json.loads(teacher.run("replay", game, "--json").splitlines()[0])["seats"]
    return {seat["player"]: seat.get("version") for seat in seats}


def site_text(folder):
    """All that the site holds, with its replays unpacked."""
    text = "".join(page.read_text() for page in folder.glob("*.html"))
    replays = re.findall(r'"packed":"(.*?)"', text)
    unpacked = "".join(gzip.decompress(base64.b64decode(packed)).decode() for packed in replays)
    return re.sub(r'"packed":".*?"', "", text) + unpacked


def test_only_a_changed_submission_plays_again(teacher):
    first = night(teacher, "--html=site", "--jobs=2")
    assert first.keys() == {"house", "team-ada", "team-bob"}
    assert (first["team-ada"]["forfeits"], first["team-bob"]["forfeits"]) == (0, 4)
    assert "confined by" in teacher.log
    assert (night(teacher), stored_games(teacher)) == (first, 6)

    write_zip(teacher / "class/team-bob.zip", {"source.py": SOUND_PLAYER + "# mended"})
    assert night(teacher, "--standings") == first
    second = night(teacher, "--html=site")
    assert (second["team-bob"]["forfeits"], stored_games(teacher)) == (0, 10)
    assert first["team-bob"]["version"] != second["team-bob"]["version"]
    assert versions(teacher, 10)["team-bob"] == second["team-bob"]["version"]
    assert len(list(teacher.folder.glob("site/game-*.html"))) == 6
    assert (teacher / "league-logs/team-ada.log").read_text().count("the build") == 1


def test_submissions_come_go_and_fail_without_stopping_it(teacher):
    night(teacher)
    write_folder(teacher / "class/team-empty", {})
    write_folder(teacher / "class/team-typo", {"sauce.py": ""})
    shutil.rmtree(teacher / "class/team-ada")
    (teacher / "league.toml").write_text(LEAGUE.format(keys="disqualified = ['team-bob']"))

    rows = night(teacher)
    assert {name: row["forfeits"] for name, row in rows.items()} == {
        "house": 0,
        "team-empty": 4,
        "team-typo": 4,
    }
    assert "the submission is empty" in teacher.log and "the build failed" in teacher.log


def test_a_site_can_leave_out_output_and_names(teacher):
    night(teacher, "--html=site")
    assert "ZeroDivisionError" in site_text(teacher / "site")
    night(teacher, "--html=site", "--no-output")
    text = site_text(teacher / "site")
    assert "team-bob" in text and not re.search("ZeroDivisionError|my secret", text)

    rows = night(teacher, "--html=site", "--pseudonyms")
    text = site_text(teacher / "site")
    assert not re.search(r"team-|\bada\b|ZeroDivisionError|my secret|player\.py", text)
    assert all(row["pseudonym"] in text for row in rows.values())

    write_folder(teacher / "class/team-abe", {"source.py": SOUND_PLAYER})
    later = night(teacher, "--pseudonyms")
    assert all(later[name]["pseudonym"] == row["pseudonym"] for name, row in rows.items())
