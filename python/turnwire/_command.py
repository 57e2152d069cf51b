"""Runs the `turnwire` command, which the wheel carries."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import TracebackType
from typing import IO, NoReturn

COMMAND = Path(__file__).parent / "bin" / ("turnwire.exe" if os.name == "nt" else "turnwire")
USAGE_STATUS = 2
INTERRUPTED_STATUS = 130


def main() -> NoReturn:
    """The `turnwire` that pip puts on the path."""
    if os.name == "nt":
        # Windows cannot replace a process by another.
        sys.exit(subprocess.call([COMMAND, *sys.argv[1:]]))
    os.execv(COMMAND, ["turnwire", *sys.argv[1:]])


def to_flags(options: Mapping[str, object]) -> list[str]:
    """Turns `move_time="10ms"` into `--move-time=10ms`, and `sandbox=True` into `--sandbox`."""
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            flags.append(flag)
        elif isinstance(value, list | tuple):
            flags.append(f"{flag}={','.join(map(str, value))}")
        elif value is not None and value is not False:
            flags.append(f"{flag}={value}")
    return flags


class Command:
    """A running command. Its log goes to `sys.stderr`, where a notebook shows it too.

    Leaving its `with` block early stops it. Otherwise its failure is raised as an exception.
    """

    def __init__(self, arguments: Iterable[str], stdout: IO[bytes] | int | None) -> None:
        self.process = subprocess.Popen(
            [COMMAND, *arguments], stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE
        )
        self._error = "it gave no reason"
        self._log_reader = threading.Thread(target=self._forward_log, daemon=True)
        self._log_reader.start()

    def is_running(self) -> bool:
        return self.process.poll() is None

    def _forward_log(self) -> None:
        lines = (line.decode(errors="replace") for line in self.process.stderr or ())
        for line in lines:
            if line.startswith("error: "):
                self._error = (line.removeprefix("error: ") + "".join(lines)).strip()
            else:
                sys.stderr.write(line)

    def __enter__(self) -> "Command":  # noqa: PYI034 (Python 3.10 has no typing.Self)
        return self

    def __exit__(
        self,
        error_type: type[BaseException] | None,
        _error: BaseException | None,
        _traceback: TracebackType | None,
    ) -> None:
        if error_type is not None:
            self.process.terminate()
        status = self.process.wait()
        self._log_reader.join()
        for pipe in (self.process.stdout, self.process.stderr):
            if pipe is not None:
                pipe.close()

        if error_type is not None or status == 0:
            return
        if status == INTERRUPTED_STATUS:
            raise KeyboardInterrupt
        raise (ValueError if status == USAGE_STATUS else RuntimeError)(self._error)
