import psutil
from playwright.sync_api import expect

from blotto_core import Game
from blotto_core.course_ga.engine import Run
from tests.driver import downloaded, press, show, start_game, switch_to, type_into, visit
from tests.support import command, link_to


def test_find_download_verify_and_add(page, url):
    visit(page, f"{url}/equilibrium")
    expect(page.locator(".headline")).to_contain_text("this mixture cannot beat it")
    start_game(page, "1 1 1", 6)
    press(page, "Download")
    expect(page.get_by_role("button", name="Game (.nfg)")).to_be_visible()
    found = downloaded(page, "CSV")
    page.keyboard.press("Escape")
    assert command("Blotto", "--verify", "--win", 1, 1, 1, stdin=found).stdout == b"PASSED\n"

    show(page, "Verify")
    press(page, "Paste or upload it")
    type_into(page, "Equilibrium CSV", found.decode(), "Control+Enter")
    expect(page.get_by_text("An equilibrium: no allocation")).to_be_visible()
    type_into(page, "Equilibrium CSV", "2 2 2", "Control+Enter")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Not an equilibrium: [0, 3, 3] gains 0.5")).to_be_visible()
    expect(page.get_by_text("all 28 allocations, best first")).to_be_visible()
    show(page, "Triangle")
    expect(page.get_by_text("all on #3")).to_be_visible()
    press(page, "Add this response")

    switch_to(page, "step_through")
    expect(page.locator(".headline")).to_contain_text("starts with 1 strategy")
    show(page, "Exploitability")
    expect(page.get_by_text("floor", exact=True)).to_be_visible()


def test_a_long_solve_outlasts_other_pages_and_can_be_cancelled_and_continued(page, server):
    def solver():
        expect(page.get_by_text("Working...")).to_be_visible()
        (process,) = psutil.Process(server.process.pid).children()
        return process

    visit(page, link_to(f"{server.url}/equilibrium", Run(Game(range(3, 10), 19), ())))
    first = solver()
    first.suspend()  # It can neither finish too soon nor slow the browser down.
    try:
        visit(page, f"{server.url}/save")
        press(page, "Your work on this server")
        expect(page.get_by_text("19 units on values 3 4 5 6 7 8 9 (running)")).to_be_visible()
        switch_to(page, "equilibrium")
        assert solver() == first
    finally:
        first.kill()
    expect(page.get_by_text("stopped unexpectedly")).to_be_visible()
    press(page, "Retry")
    second = solver()
    server.restart(page)
    expect(page.get_by_text("The server stopped, so this was started again.")).to_be_visible()
    expect(page.get_by_text("Cancel keeps the best")).to_be_visible()
    assert not second.is_running() or second.status() == psutil.STATUS_ZOMBIE

    third = solver()
    press(page, "Cancel")
    expect(page.get_by_text("An unfinished solve for win. Not exact")).to_be_visible()
    expect(page.locator(".headline")).to_contain_text("not an exact equilibrium")
    expect(page.get_by_role("button", name="Retry")).to_have_count(0)
    assert psutil.wait_procs([third], timeout=10)[1] == []
    press(page, "Continue")
    assert solver() != third
    press(page, "Cancel")
