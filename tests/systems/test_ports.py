"""Ports that the system reserves, and ports that another program has."""

import re
import sys

import pytest
from machine import eventually


def reserve_default_ports(machine):
    """Makes each port below 50054 answer "permission denied", as Hyper-V does for its own."""
    machine.configure(
        "cd /proc/sys/net/ipv4\n"
        "echo 55000 60999 >ip_local_port_range\n"
        "echo 50054 >ip_unprivileged_port_start"
    )


def listening_port(server, service, game):
    line = rf"listening.*service=\W?{service}\b.*game=\W?{game}\b.*address=127.0.0.1:(\d+)"
    eventually(lambda: re.search(line, server.log.read_text()) or server.poll() is not None)
    found = re.search(line, server.log.read_text())
    assert found, server.log.read_text()
    return found[1]


def test_up_replaces_each_reserved_default_port_and_still_plays(machine):
    reserve_default_ports(machine)
    up = machine.start_turnwire("up", "--no-fallback", "--move-time=5ms")
    player = f"tcp://localhost:{listening_port(up, 'gateway', 'santorini')}"
    report = machine.report("match", "santorini", player, "random", "--games=1")
    assert report["players"][0]["forfeits"] == 0

    for port in [8000, 8080, 9090, 50050, 50051, 50052, 50053]:
        warning = rf"127.0.0.1:{port}: .*reserves the port.*Taking a free port"
        assert re.search(warning, up.log.read_text()), up.log.read_text()


def test_a_strategy_replaces_its_reserved_default_port(machine):
    reserve_default_ports(machine)
    strategy = machine.start_turnwire("strategy", "tablut")
    assert machine.is_serving(listening_port(strategy, "strategy", "tablut"))


def test_a_reserved_port_that_a_flag_names_is_an_error(machine):
    reserve_default_ports(machine)
    ran = machine.run_turnwire("strategy", "tablut", "--listen=50053")
    assert ran.returncode != 0
    assert "the system reserves the port" in ran.stderr


def hold_port_8000(machine, family, host):
    source = f"""import signal, socket
server = socket.create_server(("{host}", 8000), family=socket.{family})
print("ready", flush=True)
signal.pause()"""
    holder = machine.start(sys.executable, "-c", source)
    eventually(lambda: "ready" in holder.log.read_text())


def assert_port_8000_is_refused(machine):
    up = machine.start_turnwire("up")
    assert up.wait(timeout=60) != 0
    assert re.search("127.0.0.1:8000: .*stop the program", up.log.read_text())


def test_a_port_that_is_in_use_on_the_wildcard_is_an_error(machine):
    hold_port_8000(machine, "AF_INET", "0.0.0.0")
    assert_port_8000_is_refused(machine)


@pytest.mark.parametrize("machine", ["windows"], indirect=True)
def test_an_overlap_that_the_kernel_allows_is_an_error_too(machine):
    # Wine's sockets are Linux's, and this is the only overlap that Linux lets through. So only
    # here does our own check show, which macOS needs as well.
    hold_port_8000(machine, "AF_INET6", "::")
    assert_port_8000_is_refused(machine)


def ports_in_use(machine):
    """The local ports of all connections, among them the closed ones that the system still keeps."""
    listing = machine.run("ss", "--tcp", "--numeric", "--no-header", "state", "connected").stdout
    return [int(line.split()[3].rsplit(":")[-1]) for line in listing.splitlines()]


@pytest.mark.parametrize(
    "dialler",
    [
        "gateway --tablut-strategy=50053 --tablut-listen=8002",
        "gateway --tablut-server=50053",
        "arena --watch=127.0.0.1:50053",
        "merge grpc://127.0.0.1:50053?token-file=token --store=copy.db",
    ],
)
def test_dialling_a_stopped_server_leaves_its_port_free(dialler, host):
    # The system now lends only the port that is dialled, so the dialler connects to itself.
    host.configure("echo 50053 50053 >/proc/sys/net/ipv4/ip_local_port_range")
    (host.folder / "token").write_text("0123456789abcdef" * 4)
    host.start_turnwire(*dialler.split())
    eventually(lambda: 50053 in ports_in_use(host))

    host.configure("echo 55000 60999 >/proc/sys/net/ipv4/ip_local_port_range")
    strategy = host.start_turnwire("strategy", "tablut")
    assert listening_port(strategy, "strategy", "tablut") == "50053"
