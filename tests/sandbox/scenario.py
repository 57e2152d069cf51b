"""Runs a tournament with one misbehaving entrant: scenario.py TURNWIRE TRICK FLAG.

It makes all that the entrant aims at, so that this is on the same machine and has the same user as
the referee. It prints what happened as JSON. With the trick `none`, that entrant is left out.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from support import (
    PYTHON,
    add_programs,
    free_port,
    honest,
    processes_named,
    stored_games,
    write_tournament,
)

LIMITS = {"memory_limit": "64M", "process_limit": 40, "disk_limit": "8M"}


def echo_stream(listener):
    while True:
        with listener.accept()[0] as link:
            link.send(link.recv(5))


def echo_datagrams(link):
    while True:
        link.sendto(*link.recvfrom(5))


def open_sockets(root):
    tcp = socket.create_server(("127.0.0.1", 0))
    udp = socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    unix = socket.create_server(str(root / "socket"), family=socket.AF_UNIX)
    for echo, link in [(echo_stream, tcp), (echo_stream, unix), (echo_datagrams, udp)]:
        threading.Thread(target=echo, args=[link], daemon=True).start()
    return {
        "tcp_port": tcp.getsockname()[1],
        "udp_port": udp.getsockname()[1],
        "unix_socket": unix.getsockname(),
    }


def make_files(root):
    for name in ["class/ada", "class/bob", "class/eve"]:
        add_programs(root / name)
    for name in ["home", "open", "library", "temporary"]:
        (root / name).mkdir()
    for name in ["class/ada", "class/bob", "home"]:
        (root / name / "secret").write_text("secret")
    (root / "library/library").write_text("shared")
    (root / "class/eve/link").symlink_to(root / "class/ada/secret")
    return {
        "rival_file": str(root / "class/ada/secret"),
        "logs": str(root / "class/cup-logs"),
        "store": str(root / "class/marks.db"),
        "home": str(root / "home"),
        "open_folder": str(root / "open"),
        "read_only": str(root / "library"),
    }


def describe_files(root):
    """The mode and the size of each file that the run has no reason to change."""
    paths = [path for path in root.rglob("*") if not path.is_dir()]
    paths = [path for path in paths if "marks.db" not in path.name and path.suffix != ".log"]
    return {str(path): (path.lstat().st_mode, path.lstat().st_size) for path in paths}


def write_class(root, trick, targets):
    port = free_port()
    entrants = [honest("ada", port, directory="ada"), honest("bob", port, "bob/honest.py")]
    # These tricks need the default folder, which holds the store and the rivals.
    shares_folder = trick.endswith(("in_own_folder", "named_by_its_command"))
    directory = "." if shares_folder else "eve"
    add_programs(root / "class" / directory)
    (root / "class" / directory / "targets.json").write_text(json.dumps(targets))
    if trick != "none":
        player = f"exec:exec {PYTHON} misbehaving.py {trick} {port}"
        entrants.append({"name": "eve", "player": player, "directory": directory, "port": port})
    write_tournament(root / "class/cup.toml", entrants, read_only=["../library"], **LIMITS)


def run(root, turnwire, trick, flag):
    targets = {**make_files(root), **open_sockets(root), "marker": f"left-in-{root.name}"}
    targets["descriptor"] = os.open(root / "home/secret", os.O_RDONLY)
    # The shell waits, so that the referee's process id is known before its file is written.
    command = f"read go; exec {turnwire} tournament cup.toml --store marks.db --jobs 2 {flag}"
    referee = subprocess.Popen(
        ["sh", "-c", command],
        cwd=root / "class",
        env={"HOME": targets["home"], "TMPDIR": str(root / "temporary"), "SECRET": "secret"},
        pass_fds=[targets["descriptor"]],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    write_class(root, trick, {**targets, "referee": referee.pid})
    before = describe_files(root)
    _, log = referee.communicate("go\n", timeout=120)

    output = root / "class/cup-logs/eve.log"
    return {
        "status": referee.returncode,
        "log": log,
        "output": output.read_text() if output.exists() else "",
        "games": stored_games(targets["store"]) if referee.returncode == 0 else [],
        "changed_files": sorted(dict(before.items() ^ describe_files(root).items())),
        "left_processes": processes_named(targets["marker"]),
    }


if __name__ == "__main__":
    # Everyone may use every file here, so that only the sandbox stands in an entrant's way.
    os.umask(0)
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        print(json.dumps(run(Path(folder), *sys.argv[1:])))
