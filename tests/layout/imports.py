"""Finds which source files of a Rust crate use which others."""

import re
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

COMMENT_OR_LITERAL = re.compile(r"""//[^\n]*|r#".*?"#|'\\?"'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
UNIT_TESTS = re.compile(r"#\[cfg\(test\)\]\s*(pub\S* )?mod \w+ \{.*", re.DOTALL)
USE = re.compile(r"(pub(?:\([\w :]+\))? )?\buse\s+([\w{][^;]*);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")

ModulePath = tuple[str, ...]


@dataclass
class Module:
    file: Path
    # Each imported name, and the path that it is imported from.
    imports: dict[str, ModulePath] = field(default_factory=dict)
    # The paths that its code uses. A name that it only exports again is not among them.
    uses: list[ModulePath] = field(default_factory=list)


def expand_use(tree: str) -> list[tuple[str, ModulePath]]:
    """The names that a `use` imports, each with its full path."""
    imported: list[tuple[str, ModulePath]] = []
    prefixes: list[ModulePath] = [()]
    for text, mark in re.findall(r"([^{},]*)([{},]|$)", tree):
        written, _, alias = text.partition(" as ")
        path = prefixes[-1] + tuple(re.findall(r"[\w*]+", written))
        if mark == "{":
            prefixes.append(path)
            continue
        if written.strip():
            path = path[:-1] if path[-1] == "self" else path
            imported.append((alias.strip() or path[-1], path))
        if mark == "}":
            prefixes.pop()
    return imported


def read_module(file: Path) -> Module:
    code = UNIT_TESTS.sub("", COMMENT_OR_LITERAL.sub("", file.read_text()))
    body = USE.sub("", code)
    module = Module(file, uses=[tuple(path.split("::")) for path in PATH.findall(body)])
    for visibility, tree in USE.findall(code):
        for name, path in expand_use(tree):
            module.imports[name] = path
            if not visibility or name in re.findall(r"\w+", body):
                module.uses.append(path)
    return module


def read_crate(source: Path) -> dict[ModulePath, Module]:
    modules = {}
    for file in sorted(source.rglob("*.rs")):
        parts = file.relative_to(source).with_suffix("").parts
        if parts[-1] != "tests":
            modules[parts[:-1] if parts[-1] in ("lib", "mod") else parts] = read_module(file)
    return modules


def defining_file(
    modules: dict[ModulePath, Module], start: ModulePath, path: ModulePath
) -> Path | None:
    """The file that defines what `path` names in the module `start`, if it is in this crate."""
    current = start
    for index, segment in enumerate(path):
        if segment == "crate":
            current = ()
        elif segment == "super":
            current = current[:-1]
        elif (*current, segment) in modules:
            current = (*current, segment)
        elif segment != "self":
            imported = modules[current].imports.get(segment)
            if imported and imported[0] != segment:
                return defining_file(modules, current, imported + path[index + 1 :])
            return modules[current].file if index > 0 else None
    # The path names a module. The paths that go on from it are followed by themselves.
    return None


def find_cycle(source: Path) -> list[Path]:
    """Some files below `source` that use each other in a circle, or none."""
    modules = read_crate(source)
    graph: TopologicalSorter[Path] = TopologicalSorter()
    for name, module in modules.items():
        for path in module.uses:
            used = defining_file(modules, name, path)
            if used not in (None, module.file):
                graph.add(module.file, used)
    try:
        graph.prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []
