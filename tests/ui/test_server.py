"""Starting and stopping the dashboard as a person at a terminal does, and its bound on memory."""

import os
import signal
import socket
import subprocess
import sys

import pytest

from tests.driver import free_port
from tests.support import ROOT, command, script
from tests.ui.screen import eventually

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="POSIX signals")]


@pytest.mark.parametrize("flags", [[], ["--no-browser"]])
def test_it_opens_a_browser_unless_told_not_to_and_stops_quietly(flags, tmp_path):
    browser, opened, port = tmp_path / "browser", tmp_path / "opened", free_port()
    browser.write_text(f'#!/bin/sh\necho "$1" >> {opened}\n')
    browser.chmod(0o755)
    server = subprocess.Popen(
        [script("blotto-lab"), "--port", str(port), "--data", tmp_path / "data", *flags],
        env=os.environ | {"BROWSER": str(browser)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # A shell's background jobs ignore Ctrl-C, and so would their children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )

    def answers():
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                probe.sendall(b"GET /_stcore/health HTTP/1.0\r\n\r\n")
                return b"200" in probe.recv(100)
        return False

    try:
        eventually(lambda: answers() and (flags or (opened.exists() and opened.read_text())))
        server.send_signal(signal.SIGINT)
        printed = server.communicate(timeout=30)[0]
    finally:
        server.kill()
    assert (server.returncode, b"Traceback" in printed) == (0, False)
    assert not opened.exists() if flags else opened.read_text() == f"http://127.0.0.1:{port}\n"


def test_a_port_in_use_is_bad_input(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = command("blotto-lab", "--no-browser", "--port", port, "--data", tmp_path)
    assert (done.returncode, b"Traceback" in done.stderr) == (2, False)
    assert f"port {port} is in use" in done.stderr.decode()


TEN_VISITORS = """
import resource, sys, psutil
from pathlib import Path
from blotto_core import BlottoError, Game
from blotto_core.workspace.document import Document, Workspace
from blotto_core.course_ga.operations import parse_operations
from blotto_core.course_ga.engine import Run
from blotto_core.roster import Entry
from blotto_ui.state import cache, store, tab, visitor

cache.MOST_BYTES = 50 * 2**20
shared = store.Store(Path(sys.argv[1]))
tabs = [tab.Tab(visitor.Visitor(shared, str(number))) for number in range(10)]
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 100 * 2**20,) * 2)
for number, each in enumerate(tabs):
    rows = [tuple(((n, 999 - n), 1.0) for n in range(k, 1000, 20)) for k in range(20)]
    entries = tuple(Entry(f"{number}", row) for row in rows)
    run = Run(Game([1, 2], 999), entries, parse_operations("-x 20 -d 380".split() * 11))
    try:
        each.open(Workspace(Document(run)))
        print("opened")
    except BlottoError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_visitors_past_the_bound_are_told_that_the_server_is_busy(tmp_path):
    """Each run takes about 18 MB, so ten would pass the cap."""
    words = [sys.executable, "-c", TEN_VISITORS, tmp_path]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-300:]
    told = done.stdout.splitlines()
    assert told[:2] == ["opened"] * 2
    assert ["the server is busy" in line for line in told[2:]] == [True] * 8
