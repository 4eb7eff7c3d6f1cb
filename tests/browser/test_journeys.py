"""What happens between the happy steps: a refresh, a restart, a double click, a second tab."""

import sys
import tomllib
import urllib.request

from playwright.sync_api import expect

from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.roster import Entry
from blotto_core.workspace.saved_file import parse_workspace
from tests import driver, naive
from tests.driver import downloaded, press, switch_to, type_into, upload, visit
from tests.support import CASES, GAME, case_arguments, command, link_to


def test_a_students_files_outlast_a_killed_server_and_a_closed_browser(page, server, tmp_path):
    files = {"a.in": "2 9 1 0 0\n1 10 0 0 0\n1.5 0 4 4 2\n", "b.in": "1 1 2 3 4\n3 3 3 2 2\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    headline = page.locator(".headline")
    visit(page, f"{server.url}/set_up")
    upload(page, *(tmp_path / name for name in files))
    expect(headline).to_contain_text("2 strategies spend 10 units")
    type_into(page, "Battlefield values", "4 3 2 2")
    switch_to(page, "step_through")
    type_into(page, "All operations", "-o -o -o")
    driver.await_keys(page)
    page.locator(".headline").click()
    page.keyboard.press("PageDown")
    expect(headline).to_contain_text("Step 2 of 3")
    second = driver.second_tab(page)
    visit(second, f"{server.url}/save")
    driver.await_browser(second)
    server.restart(page, second)

    # Both tabs carry on, and the press before the restart does not count again.
    page.keyboard.press("PageUp")
    expect(headline).to_contain_text("Step 1 of 3")
    saved = parse_workspace(downloaded(second, "Save the workspace"), "saved")
    assert (saved.document.run.game.values, saved.step) == ((4, 3, 2, 2), 2)
    second.close()
    switch_to(page, "set_up")

    arguments = "4 3 2 2 a.in b.in -x 2 -o -d 1"
    type_into(page, "Paste a command", f"./BlottoGA {arguments}")
    expect(page.get_by_text("your a.in, b.in")).to_be_visible()
    switch_to(page, "save")
    assert downloaded(page, "Text") == command("BlottoGA", *arguments.split(), cwd=tmp_path).stdout

    # As when the browser is closed: only cookies with a lifetime are left.
    lasting = [each for each in page.context.cookies() if each["expires"] > 0]
    with driver.as_a_stranger(page):
        page.context.add_cookies(lasting)
        driver.load(page, f"{server.url}/step_through")
        expect(headline).to_contain_text("Step 3 of 3")
        press(page, "Undo")
        expect(page.get_by_role("textbox", name="All operations")).to_have_value("-o -o -o")
        switch_to(page, "save")
        for button in ("Your work on this server", "Erase my work", "Erase it all"):
            press(page, button)
        expect(headline).to_contain_text("4 strategies, 5 operations")


def test_files_that_never_arrive_are_named(page, url, tmp_path):
    def cut_off(route):
        route.abort() if b"cut.in" in (route.request.post_data_buffer or b"") else route.continue_()

    visit(page, f"{url}/set_up")
    driver.await_browser(page)
    page.route("**/upload_file/**", cut_off)
    sent = {"a.in": b"1 5 5\n", "big.in": b"1 5 5\n" * 2_000_000, "cut.in": b"1 4 6\n"}
    for name, data in sent.items():
        (tmp_path / name).write_bytes(data)
    upload(page, *(tmp_path / name for name in sent))
    expect(page.get_by_text("big.in: past the limit of 10,485,760 bytes")).to_be_visible()
    expect(page.get_by_text("cut.in: the upload was cut off")).to_be_visible()
    expect(page.locator(".headline")).to_contain_text("1 strategy spends")
    upload(page, (tmp_path / "big.in").rename(tmp_path / "alone.in"))
    expect(page.get_by_text("alone.in: past the limit")).to_be_visible()


def test_a_course_and_a_run_given_at_launch_open_once_and_can_be_undone(page, spare_port, tmp_path):
    operations, game = page.get_by_role("textbox", name="All operations"), page.locator(".game")
    (tmp_path / "first.toml").write_text("[battle]\nstreak = 2\n")
    (tmp_path / "second.toml").write_text("[ga]\ndecimals = 5\n")
    words = [*driver.dashboard_words(), "--data", tmp_path]
    with driver.Server([*words, "--course", tmp_path / "first.toml"], port=spare_port) as first:
        visit(page, f"{first.url}/set_up")
        expect(game).to_contain_text("Whoever takes 2 in a row")
        expect(game).to_be_in_viewport(ratio=1)
        press(page, "Rules")
        assert tomllib.loads(downloaded(page, "Course file").decode()) == {"battle": {"streak": 2}}
        # Left open, this tab would find the next server.
        page.goto("about:blank")
    words += ["open", "--course", tmp_path / "second.toml", "--", *case_arguments("tied_cycle")]
    with driver.Server(words, CASES / "tied_cycle", port=spare_port) as second:
        visit(page, second.url)
        expect(operations).to_have_value("-o -d 1")
        expect(game).to_contain_text("1, 1, 1. Other rules: Weights are printed to 5 decimals.")
        type_into(page, "All operations", "-o")
        page.reload()
        expect(operations).to_have_value("-o")
        for before in ("-o -d 1", "-o -d 1 -x 2 -o -d 1"):
            press(page, "Undo")
            expect(operations).to_have_value(before)
        expect(game).to_contain_text("Whoever takes 2 in a row")
    assert (tmp_path / "store.sqlite3").is_file()


ROOM_FOR_ONE = """
from blotto_cli import blotto_lab
from blotto_ui.state import cache
from blotto_ui import streamlit_compat
cache.MOST_BYTES = 10 * 2**20
streamlit_compat._SECONDS_TO_RECONNECT = 0
blotto_lab.main()
"""


def test_a_closed_tab_makes_room_for_the_next_visitor(page, spare_port, tmp_path):
    def large(name):
        rows = tuple((allocation, 1.0) for allocation in naive.all_allocations(4, 10))
        return Run(GAME, (Entry(name, rows),) * 18, parse_operations(["-x", "18"]))

    (tmp_path / "small.py").write_text(ROOM_FOR_ONE)
    words = [sys.executable, tmp_path / "small.py", *driver.dashboard_words()[1:]]
    with driver.Server(words, port=spare_port) as server:
        first = driver.second_tab(page)
        visit(first, link_to(f"{server.url}/tournament", large("first")))
        page.context.clear_cookies()
        link = link_to(server.url, large("second"))
        visit(page, link)
        expect(page.get_by_text("the server is busy")).to_be_visible()
        first.close()
        for _ in range(20):
            visit(page, link)
            if not page.get_by_text("the server is busy").count():
                break
        expect(page.locator(".headline")).to_contain_text("starts with 18 strategies")


def test_the_cookie_is_set_on_pages_that_no_cache_may_keep_and_nowhere_else(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for path in ("", "set_up", "favicon.png", "manifest.json", "_stcore/health"):
        with direct.open(f"{url}/{path}") as response:
            is_set = "blotto_lab" in str(response.headers.get_all("set-cookie"))
            is_private = "no-store" in response.headers["cache-control"]
            assert is_set == is_private == (path in ("", "set_up")), path
