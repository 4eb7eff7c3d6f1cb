import csv
import io
import zipfile

from playwright.sync_api import expect

from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.roster import Entry, Roster
from tests import naive
from tests.driver import downloaded, show, switch_to, visit
from tests.support import GAME, HOSTILE_NAMES, link_to

VIEWS = {
    "set_up": [],
    "step_through": ["Strategies", "Family"],
    "matchups": [],
    "crossover": [],
    "check": [],
    "tournament": ["Matchups", "Cycles", "Nash"],
    "play": ["Two players"],
    "evolve": [],
    "equilibrium": ["Verify"],
    "save": [],
}
# What the names would turn into if they were read as Markdown or HTML.
MARKUP = "img, .katex, strong:text-is('bold'), b:text-is('tag'), tspan:text-is('tag')"
ALL_DRAWN = """!document.querySelector(
  '[data-testid=stSkeleton], .stPlotlyChart:not(:has(.main-svg))')"""


def test_names_stay_text_on_every_page_and_export(page, url, tmp_path):
    plays = naive.all_allocations(4, 10)[100::27]
    entries = tuple(Entry(name, ((a, 1.0),)) for name, a in zip(HOSTILE_NAMES, plays, strict=True))
    run = Run(GAME, entries, parse_operations(["-o", "-x", "6", "-d", "30"]))
    visit(page, link_to(url, run, 1, tournament=Roster(GAME, entries)))
    for title, views in VIEWS.items():
        switch_to(page, title)
        for view in [None, *views]:
            if view:
                show(page, view)
            page.wait_for_function(ALL_DRAWN)
            assert page.get_by_test_id("stMain").locator(MARKUP).count() == 0, (title, view)
        if title == "set_up":
            for name in HOSTILE_NAMES[:6]:
                expect(page.get_by_text(name)).to_be_visible()

    for label in ("Matrix", "Fitness"):
        cells = {
            c for row in csv.reader(io.StringIO(downloaded(page, label).decode())) for c in row
        }
        assert "'=1+1" in cells
        assert not any(cell.startswith(("=", "-")) for cell in cells)
    for label in (".in files", "Command with"):
        names = zipfile.ZipFile(io.BytesIO(downloaded(page, label))).namelist()
        assert not any("/" in name or name.startswith(("-", ".")) for name in names)

    (tmp_path / "run.html").write_bytes(downloaded(page, "The whole run"))
    page.context.set_offline(True)
    page.goto((tmp_path / "run.html").as_uri())
    page.keyboard.press("PageDown")
    expect(page.locator("h1")).to_contain_text("Step 1 (-o) Ordered by fitness")
    expect(page.locator(".js-plotly-plot, svg.drawing")).to_have_count(2)
    assert page.locator(MARKUP).count() == 0
    assert page.title() == "A Blotto Lab run"
