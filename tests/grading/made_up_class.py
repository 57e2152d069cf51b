"""Makes a class of Santorini players with faults of known kinds, as Moodle would export it."""

import zipfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/sandbox/programs"
SOUND_PLAYER = (ROOT / "examples/class/ada/player.py").read_text()

# Santorini's check has 2 steps for messages, 8 for rules and 4 games. Nobody here can beat `best`.
RUBRIC = """
build = 10
checks = { messages = 20, rules = 40, games = 20 }
level = [{ engine = "best", games = 2, points = 10 }]
"""
MARKS = {
    "sound": 10 + 20 + 40 + 20,
    # One rule and two of the games are played as white.
    "always blue": 10 + 20 + 35 + 10,
    "resigns": 10 + 20,
    "crashes": 10 + 20,
    "never dials": 10,
    "does not build": 0,
}


class Language(NamedTuple):
    file: str
    source: str
    manifest: str
    # For each fault, a part of the source and what replaces it.
    edits: dict


PYTHON = Language(
    "player.py",
    SOUND_PLAYER,
    'build = "python3 -m py_compile player.py"',
    {
        "always blue": ("max(turns(board, color)", "max(turns(board, 'blue')"),
        "resigns": ("max(turns(board, color)", "max([]"),
        "crashes": ("max(turns(board, color)", "max(1 / 0"),
        "never dials": ("import sys", "import sys; sys.exit(3)"),
    },
)
JAVA = Language(
    "Player.java",
    (PROGRAMS / "Player.java").read_text(),
    'build = "javac Player.java"\nplayer = "java Player {port}"',
    {
        "always blue": ("startsWith(color)", 'startsWith("blue")'),
        "resigns": ("return move(board)", 'return "[]"'),
        "crashes": ("return move(board)", "return move(null)"),
        "never dials": ('File.createTempFile("player", null)', "System.exit(3)"),
    },
)
NODE = Language(
    "player.mjs",
    (PROGRAMS / "player.mjs").read_text(),
    'build = "node --check player.mjs"\nplayer = "node player.mjs {port}"',
    {
        "always blue": ("startsWith(color)", 'startsWith("blue")'),
        "resigns": ("return move(first)", "return []"),
        "crashes": ("return move(first)", "return move(null)"),
        "never dials": ("let color;", "process.exit(3);"),
    },
)
RACKET = Language(
    "player.rkt",
    (PROGRAMS / "player.rkt").read_text(),
    'build = "raco make player.rkt"\nplayer = "racket player.rkt {port}"',
    {
        "always blue": ("worker color)", 'worker "blue")'),
        "resigns": ("(or (move board) '())", "'()"),
        "crashes": ("(or (move board) '())", "(move 0)"),
        "never dials": ("(define color #f)", "(define color (exit 3))"),
    },
)
LANGUAGES = [PYTHON, JAVA, NODE, RACKET]


def source_with(fault, language):
    if fault == "sound":
        return language.source
    if fault == "does not build":
        return language.source + "\n)"
    part, replacement = language.edits[fault]
    assert part in language.source
    return language.source.replace(part, replacement)


def write_folder(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def write_class(folder, kinds):
    """Writes a submission for each language and fault. Returns each student's mark."""
    marks = {}
    for number, (language, fault) in enumerate(kinds):
        name = f"Étudiant {number:03}"
        files = {language.file: source_with(fault, language), "turnwire.toml": language.manifest}
        files["README.txt"] = f"Written by {name}"
        own_folder = folder / f"{name}_{7000 + number}_assignsubmission_file_"
        if number % 2:
            write_folder(own_folder, files)
        else:
            wrapped = {f"homework/{file}": text for file, text in files.items()}
            write_zip(own_folder / "homework.zip", {**wrapped, "__MACOSX/homework/._x": ""})
        marks[name] = MARKS[fault]
    return marks


def mixed_kinds(count):
    """Every 24 in a row have each fault in each language."""
    faults = list(MARKS)
    return [(LANGUAGES[number % 4], faults[number // 4 % len(faults)]) for number in range(count)]
