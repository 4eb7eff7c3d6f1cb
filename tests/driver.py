"""A real server and a real browser, for the browser tests and the benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import sync_playwright

from tests import forked
from tests.support import ROOT, script

# The shell has no window to draw, and so takes less of the processor.
_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_ONLY_THIS_MACHINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *.localhost"
# Tests are too short for garbage to matter, or for optimising any but the busiest code to pay.
_ENGINE = [
    "--no-turbofan --wasm-tiering-budget=400000000 --no-flush-bytecode",
    "--invocation-count-for-maglev=5000 --invocation-count-for-maglev-osr=1000",
    "--min-semi-space-size=32 --initial-old-space-size=1024",
    "--no-memory-reducer --single-threaded-gc",
]
_FOR_TESTS = [
    *_QUIET,
    _ONLY_THIS_MACHINE,
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    # Keeps a script's compiled code from its first run on.
    "--blink-settings=v8CacheOptions=3",
    f"--js-flags={' '.join(_ENGINE)}",
]
SCREEN = {"width": 1280, "height": 720}
# Notes when the page last spoke to the server and last heard from it, for `settle`.
WATCH_SOCKET = """{
  const traffic = (window.traffic = { sent: 0, heard: 0 });
  window.WebSocket = class extends WebSocket {
    constructor(url, protocols) {
      // The third names the session to go on with.
      super(url, traffic.isArriving ? protocols.slice(0, 2) : protocols);
      this.addEventListener("message", () => (traffic.heard = performance.now()));
      traffic.socket = this;
    }
    send(data) {
      if (traffic.isArriving) return;
      traffic.sent = performance.now();
      super.send(data);
    }
  };
}"""
# Pages are laid out but not painted, which saves a tenth of the time. See `screenshot`.
UNPAINTED = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`html { opacity: 0 }
    *, ::before, ::after { animation-duration: 0s !important; transition: none !important }`);
  document.adoptedStyleSheets = [sheet];
}"""
SETTLED = """async () => {
  const began = performance.now();
  for (let calmFrames = 0; calmFrames < 3; ) {
    await new Promise(requestAnimationFrame);
    const isAnswered = traffic.heard >= traffic.sent;
    const isQuiet = performance.now() - Math.max(began, traffic.heard) > 30;
    const hasRun = document.querySelector("[data-test-script-state=notRunning]");
    calmFrames = isAnswered && isQuiet && hasRun ? calmFrames + 1 : 0;
  }
  return true;
}"""

# As the Back button does it.
SWITCH_PAGE = """path => {
  history.pushState({}, "", path + location.search);
  dispatchEvent(new PopStateEvent("popstate"));
}"""
# Connects again with the cookie that the address sets. The server hears nothing of the last page.
NEW_SESSION = """async (url) => {
  const [old, session] = [traffic.socket, blottoLab.session];
  const app = document.querySelector("[data-test-connection-state]").dataset;
  const until = async (test) => {
    while (!test()) await new Promise((resolve) => setTimeout(resolve, 10));
  };
  await fetch(url);
  traffic.isArriving = true;
  old.close();
  await until(() => traffic.socket !== old && app.testConnectionState === "CONNECTED");
  // On reconnecting, the last page asks to be run again. That request is dropped too.
  await new Promise((resolve) => setTimeout(resolve, 30));
  traffic.isArriving = false;
  history.pushState({}, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
  await until(() => blottoLab.session !== session);
  return true;
}"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A server command, in which {port} stands for a free port, with a store of its own."""

    def __init__(self, words, cwd=None, env=None, port=None, start=forked.start):
        self.port, self.cwd, self.data = port or free_port(), cwd, tempfile.TemporaryDirectory()
        self._start, self._stdout = start, Path(self.data.name, "stdout")
        self.url = f"http://127.0.0.1:{self.port}"
        self.words = [str(word).replace("{port}", str(self.port)) for word in words]
        self.env = (env or os.environ) | {"BLOTTO_LAB_DATA": self.data.name}

    @property
    def printed(self):
        """What it has printed since it last started."""
        return self._stdout.read_text()

    def launch(self):
        with self._stdout.open("w") as stdout:
            self.process = self._start(self.words, cwd=self.cwd, env=self.env, stdout=stdout)

    def start(self):
        self.launch()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(2000):
            assert self.process.poll() is None, "the server stopped"
            try:
                direct.open(f"{self.url}/_stcore/health", timeout=5).close()
                break
            except OSError:
                time.sleep(0.03)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def end_tasks(self):
        """A solve that nobody looks at any more would only slow the tests down."""
        for task in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                task.kill()

    def restart(self, *pages):
        """As after `kill -9`. Waits until the open pages have found the new server."""
        sessions = [page.evaluate("window.blottoLab.session") for page in pages]
        self.kill()
        self.start()
        for page, session in zip(pages, sessions, strict=True):
            page.wait_for_function("old => window.blottoLab.session !== old", arg=session)
            settle(page)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self.data.cleanup()


@contextmanager
def serving(words, cwd=None, env=None):
    """A server that starts from nothing, as one whose time or memory is measured must."""
    with Server(words, cwd, env, start=subprocess.Popen) as server:
        yield server.url, server.process


def dashboard_words(*run_arguments):
    opening = ["open", "--", *run_arguments] if run_arguments else []
    return [script("blotto-lab"), "--port", "{port}", "--no-browser", *opening]


def dashboard(*run_arguments, cwd=None):
    return serving(dashboard_words(*run_arguments), cwd)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


def launch_for_tests(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=_FOR_TESTS)


def lasting_context(playwright, profile):
    """A browser that keeps Streamlit's compiled scripts, which makes a page far cheaper to load.

    In one process it does less work, but cannot have a second context.
    """
    flags = [*_FOR_TESTS, *["--single-process"] * (sys.platform == "linux")]
    context = playwright.chromium.launch_persistent_context(
        profile, executable_path=CHROMIUM, args=flags, viewport=SCREEN
    )
    context.add_init_script(WATCH_SOCKET + UNPAINTED)
    return context


def new_page(browser, width=1280, height=720, **options):
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.add_init_script(WATCH_SOCKET)
    return context.new_page()


def screenshot(page):
    return page.screenshot(style="html { opacity: 1 !important }")


def second_tab(page):
    """It shares the page's process, in which Streamlit's scripts are already compiled."""
    with page.expect_popup() as opened:
        page.evaluate("open()")
    return opened.value


def settle(page):
    """Wait until the server has answered all that the page sent, and the answer is drawn."""
    page.wait_for_function(SETTLED)


@contextmanager
def as_a_stranger(page):
    """The page as another visitor's, and afterwards as its own visitor's again."""
    cookies = page.context.cookies()
    page.context.clear_cookies()
    yield page
    page.context.clear_cookies()
    page.context.add_cookies(cookies)


def await_browser(page):
    page.wait_for_function("window.blottoLab?.session")


def await_keys(page):
    page.wait_for_function("window.blottoLab && document.querySelector('.st-key-next')")


def load(page, url):
    """Open an address with nothing loaded before, as a new tab does."""
    page.goto(url)
    page.wait_for_selector(".headline")
    settle(page)


def visit(page, url):
    """Open an address in a new session. Streamlit's scripts are kept, if the tab has them."""
    if page.evaluate("url => url.startsWith(origin) && 'blottoLab' in window", url):
        page.wait_for_function(NEW_SESSION, arg=url)
        settle(page)
    else:
        load(page, url)


def open_page(page, title):
    """Switch page through the menu, as a visitor does."""
    router = (ROOT / "pages" / "_router.py").read_text(encoding="utf-8")
    section = re.findall(r'"(\w+)": \[', router[: router.index(f'title="{title}"')])[-1]
    page.get_by_test_id("stTopNavSection").filter(has_text=section).click()
    link = page.get_by_role("menuitem", name=title, exact=True)
    address = urlsplit(link.get_attribute("href")).path
    link.click()
    page.wait_for_function("address => location.pathname === address", arg=address)
    settle(page)


def switch_to(page, name):
    """Switch page without the menu, which is quicker, and keep the session."""
    before = page.locator(".headline").inner_text()
    page.evaluate(SWITCH_PAGE, f"/{name}")
    changed = "before => (document.querySelector('.headline')?.innerText ?? before) !== before"
    page.wait_for_function(changed, arg=before)
    settle(page)


def press(page, label):
    page.get_by_role("button", name=label).first.click()
    settle(page)


def show(page, option):
    """Click one of the page's views or switches."""
    page.get_by_test_id("stMain").get_by_text(option, exact=True).first.click()
    settle(page)


def type_into(page, label, text, key="Enter"):
    box = page.get_by_role("textbox", name=label).first
    box.fill(text)
    box.press(key)
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def start_game(page, values, units):
    press(page, "New game")
    type_into(page, "Values", values, "Tab")
    page.get_by_role("spinbutton", name="Units").fill(str(units))
    page.get_by_role("button", name="Start", exact=True).click()
    settle(page)
    page.keyboard.press("Escape")


def upload(page, *paths):
    page.locator("input[type=file]").first.set_input_files(list(paths))


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).first.click()
    return download.value.path().read_bytes()


def click_cell(page, row, column, size):
    """Click a cell of the page's heatmap, which has `size` cells a side."""
    area = page.locator(".js-plotly-plot:has(.hm) .nsewdrag").first
    area.wait_for()
    settle(page)
    box = area.bounding_box()
    x, y = (
        box["x"] + box["width"] * (column + 0.5) / size,
        box["y"] + box["height"] * (row + 0.5) / size,
    )
    page.mouse.click(x, y)
    settle(page)
