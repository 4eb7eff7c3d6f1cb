"""The course site: its size, its start beside bare Pyodide, and a step beside the dashboard's."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.measure import BASELINES, Row
from benchmarks.pages import PRESSES, opened, presses
from blotto_ui.course_site.runtime import PYODIDE_FOLDER
from tests import course_site, driver
from tests.support import CASES, case_arguments

# Resolves once the text and both charts show the step, and the browser has painted them.
AWAIT_PAINT = """(step) => {
  window.painted = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const look = () => {
      const charts = [...document.querySelectorAll("#heatmap .chart, #fitness .chart")];
      const done = document.querySelector("#narration").textContent.includes(`Step ${step} of`)
        && charts.every((chart) => chart.plotted === chart.dataset.chart);
      if (done) setTimeout(() => resolve(performance.now() - timeStamp));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
TURNS, VISITS = 3, 7


def started(browser: Browser, url: str) -> tuple[Page, float]:
    """A first visit, and the seconds until Python has answered."""
    page = driver.new_page(browser)
    began = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_selector("body[data-ready]", state="attached", timeout=120_000)
    return page, time.perf_counter() - began


def starting(browser: Browser, url: str, bare_url: str) -> Row:
    times: dict[str, list[float]] = {url: [], bare_url: []}
    for address in [url, bare_url] * VISITS:
        page, seconds = started(browser, address)
        times[address].append(seconds)
        page.context.close()
    ours, bare = map(median, times.values())
    measured, baseline = f"{ours:.1f} s: {ours / bare:.2f}x", f"Pyodide and NumPy: {bare:.1f} s"
    return Row("site, first visit to ready", measured, baseline, "1.5x", ours <= 1.5 * bare)


def site_presses(page: Page) -> Iterator[float]:
    page.get_by_role("button", name="First").click()
    for step in range(1, 1 + PRESSES):
        page.wait_for_timeout(400)
        page.evaluate(AWAIT_PAINT, step)
        page.keyboard.press("ArrowRight")
        yield page.evaluate("window.painted") / 1000


def stepping(browser: Browser, url: str) -> Row:
    page, _ = started(browser, f"{url}#run")
    page.get_by_label("Examples").select_option("Handout, second example")
    page.wait_for_selector("#heatmap .xtick text")
    with driver.dashboard(*case_arguments("handout_2"), cwd=CASES / "handout_2") as (address, _):
        dashboard, ours, theirs = opened(browser, address), [], []
        for _ in range(TURNS):
            ours += site_presses(page)
            driver.press(dashboard, "First")
            theirs += presses(dashboard, 0, 1)
    site, usual = median(ours), median(theirs)
    work = "site, key to painted step, handout_2"
    return Row(work, f"{site:.3f} s", f"dashboard: {usual:.3f} s", "faster", site < usual)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as root, driver.chromium() as browser:
        folder = course_site.publish(Path(root))
        megabytes = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
        yield Row("site, all its files", f"{megabytes:.1f} MB", "", "30 MB", megabytes <= 30)
        shutil.copy(BASELINES / "bare_pyodide.html", folder)
        (numpy,) = folder.glob("wheels/numpy-*")
        with course_site.serving(root, knows_wasm=True) as server:
            bare = f"{server.url}bare_pyodide.html?a={PYODIDE_FOLDER}&b=wheels/{numpy.name}"
            yield starting(browser, server.url, bare)
            yield stepping(browser, server.url)
