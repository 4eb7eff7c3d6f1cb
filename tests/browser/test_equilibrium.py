import psutil
from playwright.sync_api import expect

from tests import driver
from tests.driver import choose, downloaded, open_page, press, start_game, type_into, visit
from tests.support import command


def test_find_download_verify_and_add(page, url):
    visit(page, f"{url}/equilibrium")
    start_game(page, "1 1 1", 6)
    expect(page.get_by_role("button", name="Game (.nfg)")).to_be_visible()
    found = downloaded(page, "CSV")
    assert command("Blotto", "--verify", "--win", 1, 1, 1, stdin=found).stdout == b"PASSED\n"

    page.get_by_text("Verify", exact=True).click()
    expect(page.get_by_text("Not an equilibrium: [0, 3, 3] gains 0.5")).to_be_visible()
    expect(page.get_by_text("all on #3")).to_be_visible()
    press(page, "Add this response")
    choose(page, "Strategy", "my own strategy")
    press(page, "Paste or upload it")
    type_into(page, "Equilibrium CSV", found.decode(), "Control+Enter")
    expect(page.get_by_text("An equilibrium: no allocation")).to_be_visible()
    page.keyboard.press("Escape")

    open_page(page, "Step through")
    expect(page.locator(".headline")).to_contain_text("starts with 2 strategies")
    page.get_by_text("Exploitability", exact=True).click()
    expect(page.get_by_text("floor", exact=True)).to_be_visible()


def test_cancel_ends_the_child_process(page):
    with driver.dashboard() as (address, server):
        visit(page, f"{address}/equilibrium")
        start_game(page, "3 4 5 6 7 8", 20)
        expect(page.get_by_text("Working...")).to_be_visible()
        expect(page.locator(".scatterlayer .point").first).to_be_visible()
        solvers = psutil.Process(server.pid).children()
        assert len(solvers) == 1
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("Cancelled.")).to_be_visible()
        assert psutil.wait_procs(solvers, timeout=5)[1] == []
