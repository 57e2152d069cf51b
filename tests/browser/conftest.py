"""Drives the web page in Chromium. TURNWIRE names the binary, and CHROMIUM the browser."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

TURNWIRE = Path(os.environ.get("TURNWIRE", "target/debug/turnwire")).resolve()
GAMES = ["parcheesi", "santorini", "tablut"]
# Only ever reached by a test that fails.
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


class Arena:
    """`turnwire up` on free ports, and the other commands that run in its folder."""

    def __init__(self, folder):
        self.folder, self.processes, self.addresses = folder, [], {}
        ports = [f"--{game}-{port}=0" for game in GAMES for port in ["listen", "grpc", "table"]]
        ports += [f"--{service}-listen=0" for service in ["metrics", "watch", "web"]]
        terms = ["--no-fallback", "--move-time=5ms", "--reply-limit=none"]
        up = self.start("up", "--log-format=json", *terms, *ports)
        for line in map(json.loads, up.stderr):
            if line["message"] == "listening":
                self.addresses[line["service"], line.get("game")] = line["address"]
            if line["message"] == "watching a gateway":
                break
        threading.Thread(target=up.stderr.read, daemon=True).start()
        self.url = f"http://{self.addresses['web', None]}/"

    def start(self, *arguments):
        settings = {name: value for name, value in os.environ.items() if "TURNWIRE" not in name}
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen([TURNWIRE, *arguments], cwd=self.folder, env=settings, **pipes)
        self.processes.append(process)
        return process

    def run(self, *arguments):
        process = self.start(*arguments)
        log = process.communicate()[1]
        assert process.returncode == 0, log

    def table(self, game):
        """Where a program dials to take the first seat, if that depends on the port."""
        return self.addresses["white table" if game == "tablut" else "table", game]


@pytest.fixture
def arena(tmp_path):
    arena = Arena(tmp_path)
    yield arena
    for process in arena.processes:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, arena):
    """A page that fails its test on any console error, or any request to another site."""
    context = browser.new_context(base_url=arena.url)
    context.set_default_timeout(PATIENCE_MS)
    page, problems = context.new_page(), []

    def check_request(request):
        if not request.url.startswith((arena.url, "file:")):
            problems.append(f"a request to {request.url}")

    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("request", check_request)
    yield page
    context.close()
    assert problems == []
