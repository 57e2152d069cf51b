"""Fixtures of the Python package's tests, which run against an installed wheel."""

import signal

import pytest
import turnwire
from support import BIN

# A script's background job ignores Ctrl-C, and the programs that we start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=["parcheesi", "santorini", "tablut"])
def game(request):
    return getattr(turnwire, request.param)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(BIN), prepend=":")
