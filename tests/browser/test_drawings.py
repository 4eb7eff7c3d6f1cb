"""Drawings as the browser paints them."""

import re

from playwright.sync_api import expect

from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from tests.driver import visit
from tests.support import case_run, link_to

# The classes and sizes of a crossover in tests/fixtures/store_v2_pages.sqlite3.
STORED_CROSSOVER = (
    '<svg class="birth" viewBox="0 0 772 232.0"><text y="24.5" class="heading">Parent A</text>'
    '<rect y="42.5" width="230" height="26" class="a"/><path d="M230 55H360" class="b"/></svg>'
)


def test_a_drawing_has_its_colours_while_the_style_sheet_is_withheld(page, url):
    withheld = []
    page.route(re.compile(r"/Html\.[^/]*\.js"), lambda route: withheld.append(route))
    page.goto(url)
    expect(page.locator("svg.drawing rect.win").first).to_have_css("fill", "rgb(36, 119, 191)")
    expect(page.locator("svg.drawing text.middle").first).to_have_css("text-anchor", "middle")
    assert (bool(withheld), page.locator(".headline").count()) == (True, 0)
    for route in withheld:
        route.continue_()


def test_a_stored_crossover_keeps_its_look(page, url):
    lesson = Lesson("old", (Slide("s", Snapshot("drawing", STORED_CROSSOVER)),))
    visit(page, link_to(f"{url}/lessons", case_run("handout_1"), lesson=lesson))
    expect(page.locator("svg.birth rect")).to_have_css("fill", "rgb(165, 101, 207)")
    expect(page.locator("svg.birth rect")).to_have_css("fill-opacity", "0.3")
    expect(page.locator("svg.birth path")).to_have_css("stroke", "rgb(22, 160, 127)")
    expect(page.locator("svg.birth text")).to_have_css("font-size", "17px")
