"""One build of Turnwire, run as a user runs it."""

import itertools
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Build:
    """The folder that holds its programs, its source tree, and the folder that it runs in."""

    programs: Path
    source: Path
    folder: Path

    def start(self, words, variables=None):
        environment = {name: value for name, value in os.environ.items() if "TURNWIRE" not in name}
        return subprocess.Popen(
            [self.programs / words[0], *words[1:]],
            cwd=self.folder,
            env=environment | (variables or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, words, variables=None):
        process = self.start(words, variables)
        out, log = process.communicate(timeout=120)
        return subprocess.CompletedProcess(words, process.returncode, out, log)

    def output(self, line):
        """What `turnwire` prints for the words of `line`. It must succeed."""
        done = self.run(["turnwire", *line.split()])
        assert done.returncode == 0, f"{line}: {done.stderr}"
        return done.stdout

    def exports(self, first=1):
        """Each stored game from the number `first` on, as the lines of `replay --json`."""
        for number in itertools.count(first):
            done = self.run(["turnwire", "replay", str(number), "--json"])
            if done.returncode != 0:
                assert "has no game" in done.stderr, done.stderr
                return
            yield [json.loads(line) for line in done.stdout.splitlines()]
