"""Each way to install gives a `turnwire` that does the main job in an empty folder."""

import json
import re
import tarfile

from shell import ROOT, metric

TABLES = {
    "parcheesi": "tcp://localhost:8000 random random random",
    "santorini": "tcp://localhost:8001 random",
    "tablut": "grpc://localhost:50053 random",
}


def assert_it_works(shell, binary):
    shell.run(f"mkdir {shell.folder}/empty\ncd {shell.folder}/empty")
    assert shell.run("hash -r; command -v turnwire").strip() == str(binary)
    shell.serve("turnwire up --no-fallback --move-time 20ms 2> ../up.log", "9090")
    for game, players in TABLES.items():
        result = shell.run(f"turnwire match {game} {players} --move-time 20ms --seed 1 --json")
        ours = json.loads(result.splitlines()[-1])["players"][0]
        assert ours["forfeits"] == 0 and ours["wins"] > 0, result
    assert metric("turns_total") > 0
    assert "<title>Turnwire" in shell.run("curl -fsS localhost:8080 localhost:8080/main.js")
    assert "Strategy" in shell.run("grpcurl -plaintext localhost:50051 list")
    shell.run(f"turnwire proto --out .\ndiff -r turnwire {ROOT}/proto/turnwire")


def test_long_from_git(shell):
    # In our own target folder, Cargo would install the last build and compile nothing from git.
    shell.run("unset CARGO_TARGET_DIR")
    printed = shell.run(f"cargo install --locked --git file://{ROOT} turnwire")
    assert "Compiling turnwire v" in printed
    assert_it_works(shell, shell.folder.parent / "installed/bin/turnwire")


def test_long_by_pip_from_git(shell):
    shell.run(f"python3 -m venv venv\nsource venv/bin/activate\npip install git+file://{ROOT}")
    assert_it_works(shell, shell.folder / "venv/bin/turnwire")
    for game in TABLES:
        players = "[game.engine(nodes=100)] * len(game.PLAYERS)"
        source = f"from turnwire import {game} as game; print(game.match(*{players}, games=1))"
        assert "'forfeits': 0" in shell.run(f"python -c '{source}'")


def test_long_from_the_packages(clone, shell):
    shell.run(
        f"(cd {clone}; cargo package --workspace --locked --target-dir {shell.folder}/packed)"
    )
    patches = []
    for crate in shell.folder.glob("packed/package/*.crate"):
        with tarfile.open(crate) as archive:
            archive.extractall(shell.folder, filter="data")
        name = crate.stem.rsplit("-", 1)[0]
        patches.append(f"--config 'patch.crates-io.{name}.path=\"{shell.folder / crate.stem}\"'")
    shell.run(f"cargo install --path turnwire-[0-9]* {' '.join(patches)}")
    assert_it_works(shell, shell.folder.parent / "installed/bin/turnwire")


def test_long_from_the_release_archive(clone, shell):
    shell.run(f"{clone}/scripts/release .\nsha256sum --check *.sha256\ntar -xzf *.tar.gz")
    [binary] = shell.folder.glob("turnwire-*/turnwire")
    assert "libc.so.6" in shell.run(f"ldd {binary}")
    # Gradescope's Ubuntu 22.04 has glibc 2.35.
    needed = re.findall(r"GLIBC_2\.(\d+)", shell.run(f"readelf --version-info {binary}"))
    assert max(map(int, needed)) <= 35
    assert "complete " in (binary.parent / "completions/turnwire.bash").read_text()
    assert (binary.parent / "examples/gradescope/setup.sh").exists()

    licences = (binary.parent / "LICENSE-THIRD-PARTY").read_text()
    assert "Permission is hereby granted" in licences
    tree = shell.run(f"(cd {clone}; cargo tree --quiet --locked --edges normal --prefix none)")
    linked = re.findall(r"(?m)^(?!turnwire)(\S+) v(\S+)", tree)
    assert linked and {" ".join(crate) for crate in linked} <= set(licences.splitlines())

    shell.run(f"PATH={binary.parent}:$PATH")
    assert_it_works(shell, binary)
