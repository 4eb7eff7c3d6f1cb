"""500 phones on loopback, with a host in Chromium. The phones speak plain HTTP as their page does:
the form, the entry, the page again, and then a request for news that waits."""

import asyncio
import csv
import io
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
from playwright.sync_api import Page

from benchmarks.measure import BASELINES, Row
from blotto_core import Game
from blotto_core.game import random_allocation
from tests import driver
from tests.phones import FORM, RoomServer

PHONES, ARRIVAL_SECONDS, SECONDS_A_STEP = 500, 9.5, 0.5
GAME = Game(range(1, 11), 100)
# The server takes 127.0.0.1 for a tunnel, and these phones stand for ones on the Wi-Fi.
# macOS has this address only after `ifconfig lo0 alias 127.0.0.2`.
_FROM = ("127.0.0.2", 0)


class Phone:
    def __init__(self, number: int, port: int, path: str) -> None:
        self.number, self.port, self.path = number, port, path
        self.allocation = random_allocation(GAME, random.Random(number))
        self.cookie = self.page = ""
        self.waits: list[float] = []
        self.entered_at = self.saw_result_at = float("inf")

    async def ask(self, path: str, form: str = "") -> tuple[int, str]:
        """A new connection each time, which is the dearer way for the server."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, local_addr=_FROM)
        writer.write(
            f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
            f"Cookie: {self.cookie}\r\nContent-Type: {FORM}\r\nContent-Length: {len(form)}\r\n"
            f"Connection: close\r\n\r\n{form}".encode()
        )
        head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
        writer.close()
        if cookie := re.search("set-cookie: ([^;]*)", head):
            self.cookie = cookie[1]
        return int(head.split()[1]), body

    async def join(self) -> None:
        await asyncio.sleep(ARRIVAL_SECONDS * self.number / PHONES)
        entry = urlencode({"name": f"phone {self.number}", "units": self.allocation}, True)
        for form, expected in (("", 200), (entry, 303), ("", 200)):
            began = time.perf_counter()
            status, self.page = await self.ask(self.path, form)
            self.waits.append(time.perf_counter() - began)
            if status != expected:
                raise RuntimeError(f"phone {self.number} got status {status}")
        self.entered_at = time.perf_counter()

    async def play(self) -> None:
        await self.join()
        while 'class="place"' not in self.page:
            seen = re.search('data-version="(.*?)"', self.page)[1]
            await asyncio.sleep(random.Random(self.number).uniform(0.2, 1))
            status, page = await self.ask(f"{self.path}/news?seen={seen}")
            self.page = page if status == 200 else self.page
        self.saw_result_at = time.perf_counter()


async def together(phones: list[Phone], act: str) -> None:
    await asyncio.wait_for(asyncio.gather(*(getattr(phone, act)() for phone in phones)), 90)


def slow_answer(phones: list[Phone]) -> float:
    return float(np.quantile([wait for phone in phones for wait in phone.waits], 0.95))


def bare_form() -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        words = [sys.executable, BASELINES / "bare_form.py", "{port}", Path(folder, "store")]
        with driver.Server(words, start=subprocess.Popen) as server:
            phones = [Phone(number, server.port, "/") for number in range(PHONES)]
            asyncio.run(together(phones, "join"))
            return slow_answer(phones), megabytes(server)


def megabytes(server: driver.Server) -> float:
    process = psutil.Process(server.process.pid)
    return sum(each.memory_info().rss for each in [process, *process.children()]) / 2**20


def step_while_they_join(page: Page, server: RoomServer, phones: list[Phone]) -> tuple[int, float]:
    """How many steps were drawn, and the server's largest size."""
    shown, size = [page.locator(".headline").inner_text()], 0.0
    while any(phone.entered_at == float("inf") for phone in phones) and len(shown) < 100:
        page.keyboard.press("ArrowLeft" if (len(shown) - 1) // 5 % 2 else "ArrowRight")
        page.wait_for_timeout(SECONDS_A_STEP * 1000)
        shown.append(page.locator(".headline").inner_text())
        size = max(size, megabytes(server))
    return sum(before != after for before, after in pairwise(shown)), size


def lost_entries(page: Page, phones: list[Phone]) -> int:
    driver.show(page, "Manage")
    table = csv.DictReader(io.StringIO(driver.downloaded(page, "All rounds").decode("utf-8-sig")))
    kept = {(row["name"], row["allocation"]) for row in table}
    return len({(f"phone {p.number}", " ".join(map(str, p.allocation))) for p in phones} - kept)


def rows() -> Iterator[Row]:
    flags = ["--values", ",".join(map(str, GAME.values)), "--units", GAME.units]
    with (
        RoomServer(
            *flags, "--port", "{port}", "--join-port", driver.free_port(), start=subprocess.Popen
        ) as server,
        driver.chromium() as browser,
        ThreadPoolExecutor() as pool,
    ):
        page = driver.new_page(browser)
        driver.load(page, server.host_link)
        driver.load(page, f"{server.url}/step_through")
        driver.await_keys(page)
        # The host is in the middle of a run, and not still loading Plotly.
        page.wait_for_selector(".xtick text")
        for button in ("Next", "Back"):
            driver.press(page, button)
        page.wait_for_timeout(2000)
        phones = [Phone(n, server.join_port, f"/join/{server.code}") for n in range(PHONES)]
        began, playing = time.perf_counter(), pool.submit(asyncio.run, together(phones, "play"))
        steps, size = step_while_they_join(page, server, phones)
        driver.load(page, f"{server.url}/room")
        driver.press(page, "Close round 1")
        (reveal := page.get_by_role("button", name="Reveal round 1")).hover()
        revealed_at = time.perf_counter()
        reveal.click()
        while not playing.done():
            size = max(size, megabytes(server))
            page.wait_for_timeout(100)
        playing.result()
        lost, size = lost_entries(page, phones), max(size, megabytes(server))
    bare_slow, bare_size = bare_form()
    joined = max(phone.entered_at for phone in phones) - began
    told = max(phone.saw_result_at for phone in phones) - revealed_at
    slow, largest = slow_answer(phones), max(len(phone.page.encode()) for phone in phones) / 1000
    yield Row(
        f"{PHONES} phones join and enter, while the host takes {steps} steps",
        f"{joined:.1f} s, {lost} lost",
        target="10 s, none lost",
        met=joined <= 10 and not lost and steps > 0,
    )
    answers = f"95% of {3 * PHONES:,} answers within"
    yield Row(
        answers, f"{slow:.3f} s", f"bare form, no host: {bare_slow:.3f} s", "0.3 s", slow < 0.3
    )
    yield Row("from Reveal to the last phone's result", f"{told:.2f} s", "", "3 s", told < 3)
    yield Row(
        "peak memory", f"{size:.0f} MB", f"bare form: {bare_size:.0f} MB", "500 MB", size < 500
    )
    yield Row("the largest result page", f"{largest:.1f} KB", "", "50 KB", largest < 50)
