"""The boundaries that docs/architecture.md describes."""

import subprocess
from pathlib import Path

import pytest
import tomllib
from imports import find_cycle

ROOT = Path(__file__).resolve().parents[2]
MEMBERS = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["members"]
CRATES = [".", *(str(crate.relative_to(ROOT)) for glob in MEMBERS for crate in ROOT.glob(glob))]

GAMES = ["parcheesi", "santorini", "tablut"]
ENGINES = {"turnwire-search", *(f"turnwire-{game}-engine" for game in GAMES)}
ARENA = {"turnwire-sandbox", "turnwire-referee", "turnwire-store", "turnwire-competition"}
ARENA |= {"turnwire-submissions", "turnwire-grading", "turnwire-analysis"}
PAGE = {"turnwire-page", "turnwire-tables"}
ASYNC = {"tokio", "tonic", "turnwire-proto"}

# What the crates at each path must not link, directly or not.
FORBIDDEN = {
    "games/*": ASYNC | ENGINES,
    "engines/*": ASYNC,
    "proto": ENGINES,
    "scheduler": ENGINES | {"tonic"},
    "wire": ENGINES | ARENA | {"tonic", "turnwire-gateway"},
    "server": ENGINES | ARENA | {"turnwire-gateway", "turnwire-proto"},
    "gateway": ENGINES | ARENA,
    "arena/*": ENGINES | PAGE | {"turnwire-gateway"},
    "arena/referee": {"rusqlite"},
    "arena/sandbox": {"turnwire-core"},
    "services/tables": ENGINES | {"turnwire-page"},
    "services/page": ENGINES,
    "services/results": ENGINES | PAGE,
    "python": ARENA | PAGE,
    "examples/rust": ENGINES | ARENA | PAGE | {"rusqlite", "rustls"},
}


def built_crates(crate):
    """The name and version of each crate that building the one in this folder compiles."""
    command = ["cargo", "tree", "--locked", "--edges", "normal,build", "--prefix", "none"]
    lines = subprocess.check_output(command, cwd=crate, text=True).splitlines()
    return {tuple(line.split()[:2]) for line in lines}


@pytest.mark.parametrize("pattern", FORBIDDEN)
def test_a_crate_links_nothing_beyond_its_boundary(pattern):
    crates = list(ROOT.glob(pattern))
    assert crates
    for crate in crates:
        assert not {name for name, _ in built_crates(crate)} & FORBIDDEN[pattern], crate


def test_a_rust_strategy_builds_at_most_150_crates():
    assert len(built_crates(ROOT / "examples/rust")) <= 150


@pytest.mark.parametrize("crate", CRATES)
def test_no_files_import_each_other_in_a_circle(crate):
    cycle = find_cycle(ROOT / crate / "src")
    assert not cycle, " uses ".join(str(file.relative_to(ROOT)) for file in cycle)


def test_a_circle_is_found_through_exports_and_parents(tmp_path):
    (tmp_path / "page").mkdir()
    (tmp_path / "lib.rs").write_text("mod page; mod store; pub use {page::Page, store::Store};")
    (tmp_path / "page/mod.rs").write_text("mod list; struct Page(list::List);")
    (tmp_path / "page/list.rs").write_text("use crate::{Store as Games}; struct List(Games);")
    (tmp_path / "store.rs").write_text("// Not for crate::Page.\nstruct Store;")
    assert find_cycle(tmp_path) == []
    (tmp_path / "store.rs").write_text("struct Store(super::Page);")
    assert {file.name for file in find_cycle(tmp_path)} == {"mod.rs", "list.rs", "store.rs"}
