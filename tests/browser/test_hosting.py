"""The manual's nginx example, as printed, in front of a real server."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests import driver
from tests.support import CASES, ROOT
from tests.ui.screen import eventually

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
MANUAL = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```nginx(.*?)```", MANUAL, re.DOTALL)[1]


@contextmanager
def nginx(example, port, behind, tmp_path):
    if NGINX is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no nginx on PATH")
    example = example.replace("8501", str(behind)).replace("listen 80", f"listen 127.0.0.1:{port}")
    folders = "".join(
        f"{each}_temp_path {tmp_path};"
        for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}\n"
        f"http {{ access_log off; {folders} {example} }}"
    )
    process = subprocess.Popen([NGINX, "-e", "stderr", "-c", tmp_path / "nginx.conf"])

    def listens():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(listens)
        yield
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(params=["Host passed on", "origin allowed"])
def public_url(request, server, spare_port, tmp_path):
    port = spare_port
    # To Chromium any .localhost name is loopback. To Streamlit it is a stranger, as a real one is.
    url = f"http://blotto.localhost:{port}"
    if request.param == "Host passed on":
        with nginx(EXAMPLE, port, server.port, tmp_path):
            yield url
        return
    allowed = os.environ | {re.search(r"STREAMLIT_\w+", MANUAL)[0]: url}
    with (
        driver.Server(driver.dashboard_words(), env=allowed) as other,
        nginx(re.sub(".* Host .*", "", EXAMPLE), port, other.port, tmp_path),
    ):
        yield url


@pytest.mark.slow
def test_a_visitor_works_through_nginx(page, public_url, tmp_path):
    url = public_url
    # Larger than the 1 MB that nginx lets through by default.
    (tmp_path / "mine.in").write_bytes((CASES / "handout_1/a.in").read_bytes() + b"#" * 2**21)
    driver.visit(page, f"{url}/set_up")
    driver.upload(page, tmp_path / "mine.in")
    expect(page.get_by_text("Added 1 strategy")).to_be_visible()
    driver.visit(page, f"{url}/save")
    expect(page.locator(".headline")).to_contain_text("1 strategy")
    driver.press(page, "Share a link")
    assert page.locator("code", has_text="?w=").inner_text().startswith(url)
