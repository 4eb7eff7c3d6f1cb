"""Writes a store fixture by using the pages in Chromium: python -m tests.write_store FILE

Run it once for each new version of the store. `test_stored_work.py` says what it must hold.
"""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from tests import driver
from tests.driver import choose, press, show, start_game, type_into, upload, visit
from tests.phones import Phone
from tests.support import CASES

COOKIE = "f" * 32
PHONES = {"Ana": ("a" * 32, (5, 5, 0, 0)), "Bo": ("b" * 32, (1, 2, 4, 3))}


def add_to_lesson(page, picture):
    page.get_by_label("Picture menu").nth(picture).click()
    press(page, "Add to lesson")


def use_the_pages(page, server):
    url = server.url
    page.context.add_cookies([{"name": "blotto_lab_browser", "value": COOKIE, "url": url}])
    visit(page, f"{url}/set_up")
    upload(page, CASES / "handout_1" / "a.in", CASES / "handout_1" / "b.in")
    expect(page.get_by_text("Added 2 strategies")).to_be_visible()

    visit(page, f"{url}/step_through")
    type_into(page, "All operations", "-x 2 -o")
    add_to_lesson(page, 0)
    show(page, "Variety")
    show(page, "Show later steps too")
    add_to_lesson(page, -1)
    expect(page.get_by_text("now has 2 slides")).to_be_visible()

    visit(page, f"{url}/crossover")
    show(page, "Type two")
    type_into(page, "First parent", "7 1 1\n1 2 0", "Tab")
    type_into(page, "Second parent", "3 0 2", "Tab")
    add_to_lesson(page, 0)

    visit(page, f"{url}/check")
    type_into(page, "Your output", "INDIVIDUAL 0\n[4, 2, 2, 2] 4.000", "Tab")

    visit(page, f"{url}/play")
    choose(page, "Opponent", "the chaser")
    for number in (1, 2):
        press(page, "Play the round")
        expect(page.get_by_text(f"Round {number}:")).to_be_visible()
    show(page, "Rounds")

    visit(page, f"{url}/evolve")
    press(page, "Settings")
    choose(page, "Preset", "ladder")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="One generation")).to_be_enabled()
    expect(page.get_by_text("Generation 50. Best")).to_be_visible()
    press(page, "One generation")
    expect(page.get_by_text("Generation 51. Best")).to_be_visible()
    show(page, "Compare presets")
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    show(page, "One run")
    press(page, "Chart")
    page.get_by_text("Variety", exact=True).click()
    driver.settle(page)

    visit(page, f"{url}/room")
    press(page, "Open a room")
    code = page.locator(".headline").inner_text().split()[3]
    for name, (cookie, units) in PHONES.items():
        phone = Phone(server.port, code)
        phone.cookies["blotto_lab_player"] = cookie
        assert phone.send(name, units).status == 303
    expect(page.locator(".headline")).to_contain_text("2 entries")
    press(page, "Close round 1")
    press(page, "Reveal round 1")
    show(page, "Top two")

    visit(page, f"{url}/equilibrium")
    start_game(page, "1 2 3 4 5", 15)
    expect(page.get_by_role("button", name="Add to the population")).to_be_visible()
    show(page, "Score")
    expect(page.get_by_text("An equilibrium for score")).to_be_visible()
    show(page, "Budgets")
    expect(page.get_by_text("best play takes")).to_be_visible()
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    press(page, "Undo")


if __name__ == "__main__":
    expect.set_options(timeout=120_000)
    with driver.Server(driver.dashboard_words()) as server, driver.chromium() as browser:
        use_the_pages(driver.new_page(browser), server)
        with closing(sqlite3.connect(Path(server.data.name) / "store.sqlite3")) as store:
            store.execute("VACUUM INTO ?", (sys.argv[1],))
