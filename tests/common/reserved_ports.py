"""Keeps our default gRPC ports free for the tests that use them.

Linux lends ports this high to outgoing connections, such as a browser's in another suite, and each
stays taken for a minute after its connection ends. As a program, this file runs the command in its
arguments with the ports reserved.
"""

import errno
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

GRPC_PORTS = range(50050, 50055)
# Long enough for a port that has just been lent to come back.
TIMEOUT_SECONDS = 120


@contextmanager
def reserve_grpc_ports() -> Iterator[None]:
    """Linux lends no port that is bound. A server can still take it, since we never listen."""
    with ExitStack() as holders:
        for port in GRPC_PORTS:
            holder = holders.enter_context(socket.socket())
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            bind_when_free(holder, port)
        yield


def bind_when_free(holder: socket.socket, port: int) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        try:
            holder.bind(("", port))
            return
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
        time.sleep(0.2)
    raise TimeoutError(f"another program has port {port}, which these tests need")


if __name__ == "__main__":
    with reserve_grpc_ports():
        sys.exit(subprocess.call(sys.argv[1:]))
