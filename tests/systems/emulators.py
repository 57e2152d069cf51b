"""The machines that run another system's build: ARM under qemu, and Windows under Wine."""

import os
import subprocess
from pathlib import Path, PureWindowsPath

from machine import COMMANDS, Machine

QEMU = os.environ.get("QEMU_AARCH64", "qemu-aarch64")
# An ELF file has its processor at byte 18, and 0xb7 stands for 64-bit ARM.
ARM_PROGRAMS = r"M:18:\xb7\x00:"


class ArmMachine(Machine):
    command = COMMANDS["arm"]

    def __init__(self, folder):
        super().__init__(folder)
        self.environment["QEMU_LD_PREFIX"] = "/usr/aarch64-linux-gnu"
        # Turnwire starts itself again under other names. So the kernel must hand every ARM program
        # to qemu, and keep its name (P). A namespace can have such a rule since Linux 6.7.
        rules = "/proc/sys/fs/binfmt_misc"
        self.configure(
            f"mount -t binfmt_misc none {rules}\n"
            f'printf %s ":arm:{ARM_PROGRAMS}:$(command -v {QEMU}):P" >{rules}/register'
        )


class WindowsMachine(Machine):
    command = COMMANDS["windows"]
    launcher = ("wine",)

    def __init__(self, folder, prefix):
        """`prefix` is the folder in which Wine keeps its Windows. It is filled on first use."""
        super().__init__(folder)
        self.environment |= {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "LANG": "C.UTF-8"}
        # Without these, Wine offers to download .NET and a browser engine.
        self.environment["WINEDLLOVERRIDES"] = "mscoree,mshtml="
        # Wine's services start now, or they would keep the first command's output open.
        self.start("wineserver", "--persistent").wait()
        assert self.start("wine", "wineboot").wait() == 0

        library = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        if not library.exists():
            source = Path(__file__).with_name("process_prng.c")
            subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", "-o", library, source], check=True)

    def shell_path(self, path):
        return f'"{PureWindowsPath("Z:", path)}"'

    def in_background(self, command):
        return f'cmd /C start "" /B {command} &'

    def close(self):
        # These reach only the server of our own prefix.
        self.run("wineserver", "--kill")
        self.run("wineserver", "--wait")
        super().close()
