import psutil
from playwright.sync_api import expect

from tests.driver import choose, downloaded, open_page, press, show, start_game, type_into, visit
from tests.support import command


def test_find_download_verify_and_add(page, url):
    visit(page, f"{url}/equilibrium")
    start_game(page, "1 1 1", 6)
    expect(page.get_by_role("button", name="Game (.nfg)")).to_be_visible()
    found = downloaded(page, "CSV")
    assert command("Blotto", "--verify", "--win", 1, 1, 1, stdin=found).stdout == b"PASSED\n"

    page.get_by_text("Verify", exact=True).click()
    press(page, "Paste or upload it")
    type_into(page, "Equilibrium CSV", "2 2 2", "Control+Enter")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Not an equilibrium: [0, 3, 3] gains 0.5")).to_be_visible()
    expect(page.get_by_text("all on #3")).to_be_visible()
    press(page, "Add this response")
    choose(page, "Strategy", "my own strategy")
    press(page, "Paste or upload it")
    type_into(page, "Equilibrium CSV", found.decode(), "Control+Enter")
    expect(page.get_by_text("An equilibrium: no allocation")).to_be_visible()
    page.keyboard.press("Escape")

    open_page(page, "Step through")
    expect(page.locator(".headline")).to_contain_text("starts with 1 strategy")
    page.get_by_text("Exploitability", exact=True).click()
    expect(page.get_by_text("floor", exact=True)).to_be_visible()


def test_a_long_solve_outlasts_other_pages_and_can_be_cancelled_and_retried(page, server):
    def solvers():
        return psutil.Process(server.process.pid).children()

    visit(page, f"{server.url}/equilibrium")
    start_game(page, "3 4 5 6 7 8 9", 19)
    show(page, "Win")
    expect(page.locator(".scatterlayer .point").first).to_be_visible()
    (first,) = solvers()
    open_page(page, "Save and export")
    page.reload()
    press(page, "Kept on this server")
    expect(page.get_by_text("19 units on values 3 4 5 6 7 8 9 (running)")).to_be_visible()
    page.keyboard.press("Escape")
    open_page(page, "Equilibrium")
    expect(page.get_by_text("Working...")).to_be_visible()
    assert solvers() == [first]

    first.kill()
    expect(page.get_by_text("stopped unexpectedly")).to_be_visible()
    press(page, "Retry")
    expect(page.get_by_text("Working...")).to_be_visible()
    (second,) = solvers()
    server.restart(page)
    expect(page.get_by_text("The server stopped, so this began again.")).to_be_visible()
    expect(page.get_by_text("Cancel keeps the best")).to_be_visible()
    assert not second.is_running() or second.status() == psutil.STATUS_ZOMBIE

    (third,) = solvers()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("A near-equilibrium for win. Not exact")).to_be_visible()
    assert psutil.wait_procs([third], timeout=10)[1] == []
