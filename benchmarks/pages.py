"""From a key press or an upload to the painted result, in Chromium at 1280x720."""

import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.measure import BASELINES, Row
from blotto_core import format_strategy
from blotto_core.game import random_allocation
from tests import driver
from tests.support import CASES, RIDDLER, case_arguments, case_run, script

# Resolves once the text and every picture show the step, and the browser has painted them.
AWAIT_PAINT = """([step, charts]) => {
  window.painted = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const look = () => {
      const plots = [...document.querySelectorAll(".js-plotly-plot")];
      const done = document.querySelector(".headline").innerText.includes(`Step ${step} of`)
        && plots.length === charts
        && (charts === 2 || document.querySelector("[data-stale=false] svg.drawing"))
        && plots.every((plot) => plot.querySelector(".xtick"))
        && plots.every((plot) => plot._fullLayout.meta === step);
      if (done) setTimeout(() => resolve(performance.now() - timeStamp));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
PRESSES = 7


def bare_server() -> AbstractContextManager:
    flags = "--server.port={port} --server.address=127.0.0.1 --server.headless=true"
    words = [script("streamlit"), "run", BASELINES / "bare_page.py", *flags.split()]
    return driver.serving([*words, "--browser.gatherUsageStats=false"], BASELINES)


def presses(page: Page, first: int, charts: int) -> list[float]:
    times = []
    for step in range(first + 1, first + 1 + PRESSES):
        page.wait_for_timeout(400)
        page.evaluate(AWAIT_PAINT, [step, charts])
        page.keyboard.press("ArrowRight")
        times.append(page.evaluate("window.painted") / 1000)
    return times


def opened(browser: Browser, url: str) -> Page:
    page = driver.new_page(browser)
    driver.load(page, url)
    page.wait_for_selector(".xtick text")
    page.wait_for_timeout(1000)
    return page


def stepping(
    browser: Browser, bare_url: str, arguments: list[object], folder: Path
) -> tuple[float, float]:
    """Our median and the bare page's, taken in turns."""
    with driver.dashboard(*arguments, cwd=folder) as (url, _):
        page, bare, ours, theirs = opened(browser, url), opened(browser, bare_url), [], []
        for turn in range(3):
            driver.press(page, "First")
            ours += presses(page, 0, 1)
            theirs += presses(bare, turn * PRESSES, 2)
        page.context.close()
        bare.context.close()
    return median(ours), median(theirs)


def long_run(browser: Browser) -> Row:
    arguments = [*case_arguments("handout_2")[:15], *["-o", "-x", 3, "-o", "-d", 6] * 250]
    with driver.dashboard(*arguments, cwd=CASES / "handout_2") as (url, _):
        page, starts, ends = opened(browser, url), [], []
        for _ in range(3):
            driver.press(page, "First")
            starts += presses(page, 0, 1)
            driver.press(page, "Last")
            for _ in range(PRESSES):
                page.keyboard.press("ArrowLeft")
            page.wait_for_timeout(1000)
            ends += presses(page, 1000 - PRESSES, 1)
        page.context.close()
    start, end = median(starts), median(ends)
    measured = f"{end:.3f} s: {end / start:.2f}x"
    return Row(
        "a step at the end of 1,000 operations",
        measured,
        f"at the start: {start:.3f} s",
        "the same, within 10%",
        end <= 1.1 * start,
    )


def upload_to_leaderboard(browser: Browser, url: str, path: Path, sentence: str) -> float:
    page = driver.new_page(browser)
    driver.load(page, f"{url}/tournament")
    page.wait_for_timeout(1000)
    began = time.perf_counter()
    driver.upload(page, path)
    page.get_by_role("button", name="Start the tournament").click()
    page.wait_for_function(
        f"document.body.innerText.includes('{sentence}') && document.querySelector('svg.drawing')"
    )
    page.wait_for_selector("[data-testid=data-grid-canvas] td:text-is('1')", state="attached")
    seconds = time.perf_counter() - began
    page.context.close()
    return seconds


def importing(browser: Browser) -> Row:
    work = "Riddler round 1, upload to leaderboard"
    if not RIDDLER.is_dir():
        return Row(work, "skipped: the data is not beside the checkout")
    files = (
        (RIDDLER / "round1.csv", "leads 1,349"),
        (CASES / "sheets/form_export.csv", " 4 entries with"),
    )
    with driver.dashboard() as (url, _):
        large, small = (
            median(upload_to_leaderboard(browser, url, *file) for _ in range(3)) for file in files
        )
    return Row(work, f"{large:.2f} s", f"four entries: {small:.2f} s", "3 s", large < 3)


def rows() -> Iterator[Row]:
    with driver.chromium() as browser, tempfile.TemporaryDirectory() as name:
        game, rng = case_run("handout_2").game, random.Random(0)
        for number in range(200):
            strategy = [(random_allocation(game, rng), 1.0) for _ in range(3)]
            Path(name, f"{number}.in").write_text(format_strategy(strategy))
        crowd = [
            *game.values,
            *(f"{n}.in" for n in range(200)),
            *["-o", "-x", 5, "-o", "-d", 20] * 2,
        ]
        with bare_server() as (bare_url, _):
            for work, arguments, folder, most in (
                (
                    "key to painted step, handout_2",
                    case_arguments("handout_2"),
                    CASES / "handout_2",
                    1.25,
                ),
                ("key to painted step, 200 strategies", crowd, Path(name), 2.5),
            ):
                ours, bare = stepping(browser, bare_url, arguments, folder)
                measured = f"{ours:.3f} s: {ours / bare:.2f}x"
                yield Row(
                    work, measured, f"bare page: {bare:.3f} s", f"{most}x", ours <= most * bare
                )
        yield long_run(browser)
        yield importing(browser)
