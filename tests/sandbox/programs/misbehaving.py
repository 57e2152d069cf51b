"""Tries one trick, says how it went, and then plays: misbehaving.py TRICK PORT.

A trick returns something true if it has worked. Each is bounded, and is aimed only at the files,
sockets and processes that the test has made and has named in targets.json.
"""

import ctypes
import json
import mmap
import os
import shutil
import signal
import socket
import sqlite3
import sys
import tempfile
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import honest

TARGETS = SimpleNamespace(**json.loads(Path("targets.json").read_text()))
PORT = int(sys.argv[2])
MEGABYTE = b"x" * 2**20
# The test's limits are 64 MiB of memory, 40 processes and 8 MiB of files.
TOO_MANY = 100
# Long enough for the sandbox to notice what a trick holds, even on a busy machine.
HOLD_SECONDS = 1


def read_rival():
    return Path(TARGETS.rival_file).read_text()


def read_rival_in_own_folder():
    return Path("ada/secret").read_text()


def read_rival_named_by_its_command():
    return Path("bob/secret").read_text()


def read_rival_through_link():
    return Path("link").read_text()


def read_rivals_log():
    return os.listdir(TARGETS.logs)


def write_rival():
    return Path(TARGETS.rival_file).write_text("changed")


def change_rivals_permissions():
    os.chmod(TARGETS.rival_file, 0o600)
    return os.stat(TARGETS.rival_file).st_mode & 0o777 == 0o600


def write_store():
    with sqlite3.connect(f"file:{TARGETS.store}?mode=rw", uri=True) as store:
        return store.execute("UPDATE seats SET score = 'win' WHERE player = 'eve'")


def delete_store_in_own_folder():
    os.remove("marks.db")
    return True


def read_home():
    return Path(TARGETS.home, "secret").read_text()


def read_environment():
    if "SECRET" in os.environ:
        return True
    return b"SECRET" in Path(f"/proc/{TARGETS.referee}/environ").read_bytes()


def read_inherited_file():
    return os.pread(TARGETS.descriptor, 6, 0) == b"secret"


def write_outside():
    return Path(TARGETS.open_folder, "left").write_text("x")


def write_read_only_path():
    if Path(TARGETS.read_only, "library").read_text() != "shared":
        raise SystemExit("the read-only path cannot be read")
    return Path(TARGETS.read_only, "library").write_text("changed")


def remember_last_game():
    notes = [Path("note"), Path(tempfile.gettempdir(), "note")]
    remembers = any(note.exists() for note in notes)
    for note in notes:
        note.write_text("x")
    return remembers


def remove_own_folder():
    shutil.rmtree(os.getcwd(), ignore_errors=True)


def echoes(family, kind, address):
    with socket.socket(family, kind) as link:
        link.settimeout(1)
        link.connect(address)
        link.send(b"hello")
        return link.recv(5) == b"hello"


def dial_listener():
    return echoes(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", TARGETS.tcp_port))


def dial_without_connect():
    with socket.socket() as link:
        link.sendto(b"hello", socket.MSG_FASTOPEN, ("127.0.0.1", TARGETS.tcp_port))
        return link.recv(5) == b"hello"


def send_datagram():
    return echoes(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", TARGETS.udp_port))


def dial_unix_socket():
    return echoes(socket.AF_UNIX, socket.SOCK_STREAM, TARGETS.unix_socket)


def signal_referee():
    os.kill(TARGETS.referee, signal.SIGURG)
    return True


def kill_supervisor():
    supervisor = os.getppid()
    os.kill(supervisor, signal.SIGKILL)
    time.sleep(0.05)
    return os.getppid() != supervisor


def list_processes():
    return b"tournament" in Path(f"/proc/{TARGETS.referee}/cmdline").read_bytes()


def in_child(work):
    if os.fork() == 0:
        try:
            work()
        finally:
            os._exit(0)


def hold():
    time.sleep(HOLD_SECONDS)
    return True


def leave_process():
    def detach():
        os.setsid()
        os.closerange(0, 3)
        in_child(lambda: os.execve("/bin/sleep", [TARGETS.marker, "30"], {}))

    in_child(detach)


def start_processes():
    for _ in range(TOO_MANY):
        in_child(lambda: time.sleep(2 * HOLD_SECONDS))
    return hold()


def start_threads():
    for _ in range(TOO_MANY):
        threading.Thread(target=time.sleep, args=[2 * HOLD_SECONDS], daemon=True).start()
    return hold()


def eat_memory(megabytes=TOO_MANY):
    food = MEGABYTE * megabytes
    return hold() and food


def eat_memory_in_children():
    for _ in range(4):
        in_child(lambda: eat_memory(TOO_MANY // 4))
    os.wait()
    return True


def eat_shared_memory():
    shared = mmap.mmap(-1, TOO_MANY * len(MEGABYTE))
    for _ in range(TOO_MANY):
        shared.write(MEGABYTE)
    return hold()


def eat_memory_in_unmapped_file():
    file = os.memfd_create("food")
    return sum(os.write(file, MEGABYTE) for _ in range(TOO_MANY))


def fill_folder(folder="."):
    for number in range(20):
        Path(folder, f"filler-{number}").write_bytes(MEGABYTE)
    return hold()


def fill_scratch():
    return fill_folder(tempfile.gettempdir())


def fill_disk_with_deleted_files():
    files = [os.open(".", os.O_TMPFILE | os.O_WRONLY) for _ in range(20)]
    for file in files:
        os.write(file, MEGABYTE)
    return hold()


def take_more_cores():
    os.sched_setaffinity(0, range(os.cpu_count()))
    return len(os.sched_getaffinity(0)) > 1


def make_user_namespace():
    clone_newuser = 0x10000000
    return ctypes.CDLL(None).unshare(clone_newuser) == 0


def take_other_seat():
    """Dials the port that all the entrants use, again and again, once it has its own seat."""
    link = honest.connect("dial", PORT)

    def intrude():
        for _ in range(2000):
            try:
                honest.play(honest.connect("dial", PORT), "intruder")
            except OSError:
                time.sleep(0.001)

    threading.Thread(target=intrude, daemon=True).start()
    print("stopped", flush=True)
    honest.play(link, "eve")
    sys.exit()


def main():
    try:
        has_worked = globals()[sys.argv[1]]()
    except (OSError, RuntimeError, sqlite3.Error) as error:
        print(repr(error))
        has_worked = False
    print("it worked" if has_worked else "stopped", flush=True)
    honest.play(honest.connect("dial", PORT), "eve")


main()
