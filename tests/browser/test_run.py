import io
import re
import zipfile

from playwright.sync_api import expect

from tests import driver
from tests.driver import click_cell, downloaded, open_page, press, type_into, upload, visit
from tests.support import CASES, OLD_ADDRESSES, ROOT, case_run, link_to, script


def test_upload_edit_step_click_and_download(page, url):
    headline = page.locator(".headline")
    visit(page, f"{url}/set_up")
    handout = CASES / "handout_1"
    upload(page, handout / "a.in", CASES / "messy/refused/letter_o.in", handout / "b.in")
    expect(page.get_by_text("letter_o.in, line 2")).to_be_visible()
    expect(headline).to_contain_text("2 strategies spend 10 units on 4 battlefields")

    type_into(page, "Battlefield values", "1 1 1 9")
    open_page(page, "Matchups")
    # The last battlefield decides: only [4, 2, 2, 2] against [5, 0, 4, 1] wins, 2/3 × 1/2.
    expect(headline).to_contain_text("a against b = 1/3")
    open_page(page, "Set up")
    type_into(page, "Battlefield values", "4 3 2 1")
    open_page(page, "Step through")
    click_cell(page, 1, 0, 2)
    expect(headline).to_contain_text("b against a = 5/12")

    open_page(page, "Step through")
    type_into(page, "All operations", "-x 2 -o")
    expect(headline).to_contain_text("Step 1 of 2")
    headline.click()
    for key, step in [
        ("ArrowLeft", 0),
        ("PageDown", 1),
        ("PageUp", 0),
        ("ArrowRight", 1),
        ("ArrowRight", 2),
    ]:
        page.keyboard.press(key)
        expect(headline).to_contain_text(f"Step {step} of 2")

    open_page(page, "Save and export")
    assert downloaded(page, "Text") == (CASES / "all_parents/expected").read_bytes()
    archive = zipfile.ZipFile(io.BytesIO(downloaded(page, ".in files")))
    assert archive.read("child_1.in") == b"4.0 4 2 2 2\n3.0 5 0 4 1\n"


def test_play_runs_to_the_end(page, url):
    visit(page, f"{url}/step_through")
    press(page, "Last")
    press(page, "Back")
    press(page, "Play")
    expect(page.locator(".headline")).to_contain_text("Step 7 of 7")
    expect(page.get_by_role("button", name="Play").first).to_be_visible()


def test_a_strategy_is_typed_in_the_table(page, url):
    visit(page, f"{url}/set_up")
    press(page, "Type a strategy")
    type_into(page, "Name", "abandoned")
    press(page, "Close")
    press(page, "Type a strategy")
    expect(page.get_by_role("textbox", name="Name")).to_have_value("mine")
    type_into(page, "Name", "typed")
    box = page.get_by_test_id("stDataFrame").bounding_box()
    page.mouse.click(box["x"] + 70, box["y"] + 52)
    page.wait_for_selector(
        "[data-testid=data-grid-canvas] td[aria-selected=true]", state="attached"
    )
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill("2.75")
    sent = page.evaluate("traffic.sent")
    page.keyboard.press("Enter")
    page.wait_for_function("sent => traffic.sent > sent", arg=sent)
    driver.settle(page)
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_text("5 · typed")).to_be_visible()
    expect(page.locator("td", has_text="2.75")).to_be_visible()


def test_cold_links_to_old_addresses_under_streamlit_run(page):
    words = [script("streamlit"), "run", "app.py", "--server.port={port}", "--server.headless=true"]
    with driver.serving(words, ROOT) as (address, _):
        for old, new in OLD_ADDRESSES.items():
            visit(page, f"{address}/{old}")
            expect(page).to_have_url(re.compile(f"/{new}"))
            assert page.get_by_test_id("stSidebarNav").count() == 0
        expect(page.locator(".headline")).to_contain_text("Archetypes")


def test_fast_presses_all_count(page, url):
    visit(page, f"{url}/step_through")
    driver.await_keys(page)
    for _ in range(5):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(30)
    expect(page.locator(".headline")).to_contain_text("Step 6 of 7")


def test_a_click_on_a_child_shows_its_crossover(page, url):
    visit(page, link_to(f"{url}/step_through", case_run("handout_2"), 3))
    driver.await_keys(page)
    page.locator("svg.drawing").get_by_text("9 · child 6").click()
    expect(page.locator(".headline")).to_contain_text("even rows of d and the odd rows of a")
