"""`grade` gives the marks that were worked out beforehand, and repeats no work."""

import csv
import shutil
import zipfile

import pytest
from made_up_class import (
    LANGUAGES,
    MARKS,
    PYTHON,
    RUBRIC,
    SOUND_PLAYER,
    mixed_kinds,
    write_class,
    write_folder,
    write_zip,
)

SYSTEM_PATH = "/usr/local/bin:/usr/bin"
needs_languages = pytest.mark.skipif(
    not all(shutil.which(name, path=SYSTEM_PATH) for name in ["javac", "node", "raco"]),
    reason="needs Java, Node and Racket",
)


@pytest.fixture(autouse=True)
def rubric(teacher):
    (teacher / "rubric.toml").write_text(RUBRIC)


def scores(teacher, *flags):
    rows = teacher.grade("--rubric=rubric.toml", *flags)
    return {name: row["score"] for name, row in rows.items()}


@needs_languages
def test_each_language_and_each_fault_gets_its_mark(teacher):
    kinds = [(language, "always blue") for language in LANGUAGES[1:]]
    expected = write_class(teacher / "class", kinds + [(PYTHON, fault) for fault in MARKS])
    assert scores(teacher, "--jobs=2") == expected


@needs_languages
def test_long_class_of_sixty(teacher):
    expected = write_class(teacher / "class", mixed_kinds(60))
    assert scores(teacher, "--jobs=2") == expected
    assert scores(teacher, "--jobs=1", "--out=again") == expected
    assert (teacher / "marks/marks.csv").read_text() == (teacher / "again/marks.csv").read_text()
    assert scores(teacher) == expected
    assert "0 of 60 submissions" in teacher.log


def test_only_what_has_changed_or_was_cut_short_is_graded_again(teacher):
    for name in ["ada", "bob", "eve"]:
        script = f"echo {name} >> {teacher / 'starts'}; exit 1"
        write_folder(teacher / "class" / name, {"run": script})

    def started(*flags):
        (teacher / "starts").write_text("")
        teacher.grade("--no-sandbox", *flags)
        return set((teacher / "starts").read_text().split())

    for name in ["ada", "bob", "eve"]:
        write_folder(teacher / "class" / name, {"turnwire.toml": "player = 'sh run {port}'"})
    hanging = write_folder(teacher / "class/bob", {"turnwire.toml": "build = 'sleep 600'"})
    player = "--player=python3 player.py {port}"
    killed = teacher.start("grade", "santorini", "class", player, "--no-sandbox")
    assert any("ada has" in line for line in killed.stderr)
    killed.kill()
    killed.wait()

    write_folder(hanging, {"turnwire.toml": "player = 'sh run {port}'"})
    assert started() == {"bob", "eve"}
    (teacher / "class/ada/run").touch()
    assert started("--jobs=2") == set()
    write_folder(teacher / "class/eve", {"notes.txt": "new"})
    assert started() == {"eve"}
    assert started("--redo=ada") == {"ada"}


def test_wins_earn_their_share_and_new_points_need_no_games(teacher):
    write_folder(teacher / "class/ada", {"player.py": SOUND_PLAYER})
    level = "[[level]]\nengine = 'random'\ngames = 4\n"
    (teacher / "rubric.toml").write_text(f"{level}points = 8")
    scores(teacher, "--seed=1")
    wins = (teacher / "marks/feedback/ada.html").read_text().count(">won</span>")
    assert wins >= 2 and scores(teacher) == {"ada": 25 * wins}

    (teacher / "rubric.toml").write_text(f"{level}points = 8\nwins = 2")
    assert scores(teacher) == {"ada": 100}
    assert "0 of 1 submissions" in teacher.log


def test_a_build_keeps_what_it_makes_and_sees_only_what_it_is_given(teacher):
    library = write_folder(teacher / "library", {"player.py": SOUND_PLAYER})
    rival = write_folder(teacher / "class/ada", {"player.py": SOUND_PLAYER})
    for name, source in [("borrows", library), ("steals", rival)]:
        manifest = f"build = 'cp {source}/player.py .'"
        write_folder(teacher / "class" / name, {"turnwire.toml": manifest})

    marks = scores(teacher, "--jobs=2", f"--read-only={teacher.folder}")
    assert marks == {"ada": MARKS["sound"], "borrows": MARKS["sound"], "steals": 0}
    assert not (teacher / "class/borrows/player.py").exists()


def test_gradescopes_names_reach_the_marks_as_text(teacher):
    metadata = """---
submission_11:
  :submitters:
  - :name: Zoë O'Hara
    :sid: '0042'
  - :name: "=1+1"
    :sid:
submission_12:
  :submitters:
  - :name: "<script>alert(1)</script>"
    :sid: 7
"""
    files = {f"submission_{number}/notes.txt": "" for number in [11, 12]}
    files["submission_metadata.yml"] = metadata
    export = {f"assignment_5_export/{name}": text for name, text in files.items()}
    write_zip(teacher / "submissions.zip", export)
    feedback_file = teacher.grade(folder="submissions.zip")["<script>alert(1)</script>"]["feedback"]

    text = (teacher / "marks/marks.csv").read_text()
    rows = list(csv.reader(text.removeprefix("\ufeff").splitlines()))[1:]
    names = [["<script>alert(1)</script>", "7"], ["'=1+1", ""], ["Zoë O'Hara", "0042"]]
    assert text.startswith("\ufeff") and [row[:2] for row in rows] == names
    with zipfile.ZipFile(teacher / "marks/marks.xlsx") as workbook:
        assert "<t>=1+1</t>" in workbook.read("xl/sharedStrings.xml").decode()
        assert b"<f>" not in workbook.read("xl/worksheets/sheet1.xml")
    feedback = (teacher / "marks" / feedback_file).read_text()
    assert "&lt;script&gt;alert" in feedback and "<script>alert" not in feedback
    assert "Zoë" not in feedback


def test_github_classrooms_roster_gives_the_names(teacher):
    clones = teacher / "hw-1-submissions"
    roster = '"identifier","github_username","github_id","name"\r\n"s1","Ada-L","5","Ada L"\r\n'
    files = {"hw-1-ada-l/notes.txt": "", "hw-1-bob/notes.txt": "", "classroom_roster.csv": roster}
    rows = teacher.grade(folder=write_folder(clones, files))
    assert {name: row["id"] for name, row in rows.items()} == {"Ada L": "s1", "bob": "bob"}
