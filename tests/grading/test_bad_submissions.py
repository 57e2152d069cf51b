"""A bad submission gets a row with the cause, and the rest are graded."""

import zipfile

from made_up_class import MARKS, RUBRIC, SOUND_PLAYER, write_folder, write_zip

CAUSES = {
    "empty": "the submission is empty",
    "fails": "the build failed",
    "hangs": "the build did not finish within 1s",
    "damaged": "the zip file is damaged",
    "climbs": "points outside its folder",
    "huge": "past the limit of 256 MiB",
    "links": "leads out of the submission",
    "zipped link": "leads out of the submission",
    "raises limits": "turnwire.toml, line 1, at 'reply-limit = 999': unknown field",
    "borrows our engine": "a submission's player is a command",
    "work.rar": "neither a folder nor a zip file",
}


def write_bad_submissions(folder):
    write_folder(folder / "empty", {".DS_Store": ""})
    for name, manifest in [
        ("fails", "build = 'echo no such class; exit 1'"),
        ("hangs", "build = 'sleep 600'"),
        ("raises limits", "reply-limit = 999"),
        ("borrows our engine", "player = 'best'"),
    ]:
        write_folder(folder / name, {"turnwire.toml": manifest})

    write_folder(folder, {"damaged.zip": "PK\3\4 and no more", "work.rar": "Rar!"})
    write_zip(folder / "climbs.zip", {"../../../../../escaped": ""})
    write_zip(folder / "huge.zip", {"zeros": bytes(257 << 20)})
    write_folder(folder / "links", {}).joinpath("player.py").symlink_to("../sound/player.py")
    link = zipfile.ZipInfo("player.py")
    link.external_attr = 0o120777 << 16
    write_zip(folder / "zipped link.zip", {link: str(folder / "sound/player.py")})


def test_each_has_its_cause(teacher):
    write_bad_submissions(teacher / "class")
    write_folder(teacher / "class/sound", {"player.py": SOUND_PLAYER})
    (teacher / "rubric.toml").write_text(RUBRIC)
    rows = teacher.grade("--rubric=rubric.toml", "--build-limit=1s", "--jobs=2")

    assert rows.pop("sound")["score"] == MARKS["sound"]
    assert rows.keys() == CAUSES.keys()
    for name, cause in CAUSES.items():
        assert rows[name]["score"] == 0 and cause in rows[name]["problem"], rows[name]
    assert "no such class" in (teacher / "marks" / rows["fails"]["feedback"]).read_text()
    assert not list(teacher.folder.rglob("escaped"))


def test_a_wrong_command_is_refused_before_any_grading(teacher):
    write_folder(teacher / "class", {"player.py": SOUND_PLAYER})
    (teacher / "rubric.toml").write_text("[[level]]\nengine = 'wizard'\ngames = 1\npoints = 1")
    for arguments, message in [
        (["class"], "add --single"),
        (["missing"], "missing: No such file"),
        (["class", "--rubric=rubric.toml"], "rubric.toml, line 2"),
        (["class", "--out=class"], "--out names the folder that is graded"),
    ]:
        teacher.run("grade", "santorini", *arguments, status=2)
        assert message in teacher.log
