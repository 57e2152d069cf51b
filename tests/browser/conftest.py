"""Fixtures that drive the page in Chromium. The variable CHROMIUM may name the browser."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from workspace import Workspace

GAMES = ["parcheesi", "santorini", "tablut"]
# Only a test that fails waits this long.
TIMEOUT_MS = 60_000

expect.set_options(timeout=TIMEOUT_MS)


class Arena(Workspace):
    """`turnwire up` on free ports, and the other commands that run in its folder."""

    stdout = subprocess.DEVNULL
    timeout_seconds = None

    def __init__(self, folder, *flags):
        super().__init__(folder)

        ports = [f"--{game}-{port}=0" for game in GAMES for port in ["listen", "grpc", "table"]]
        ports += [f"--{service}-listen=0" for service in ["metrics", "watch", "web"]]
        settings = ["--no-fallback", "--move-time=5ms", "--reply-limit=none"]
        server = self.start("up", "--log-format=json", *settings, *ports, *flags)

        self.addresses = read_addresses(server.stderr)
        self.url = f"http://{self.addresses['web', None]}/"
        # Keep reading the log, so that its pipe never fills up.
        threading.Thread(target=server.stderr.read, daemon=True).start()

    def table_address(self, game):
        """Where a program dials for a game. Tablut has a port for each seat; this is the first."""
        service = "white table" if game == "tablut" else "table"
        return self.addresses[service, game]


def read_addresses(log):
    """Reads the log of `turnwire up` until it is ready. Returns addresses by (service, game)."""
    addresses = {}
    for line in log:
        entry = json.loads(line)
        if entry["message"] == "listening":
            addresses[entry["service"], entry.get("game")] = entry["address"]
        if entry["message"] == "watching a gateway":
            break
    return addresses


@contextmanager
def checked_page(browser, base_url, **options):
    """A page that fails its test on any console error, or any request to another site."""
    problems = []

    def check_console_message(message):
        if message.type == "error":
            problems.append(message.text)

    def check_request(request):
        if not request.url.startswith((base_url, "file:")):
            problems.append(f"a request to {request.url}")

    with browser.new_context(base_url=base_url, **options) as context:
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        page.on("console", check_console_message)
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", check_request)
        yield page
    assert problems == []


@pytest.fixture
def arena(tmp_path):
    with Arena(tmp_path) as arena:
        yield arena


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, arena):
    with checked_page(browser, arena.url) as page:
        yield page
