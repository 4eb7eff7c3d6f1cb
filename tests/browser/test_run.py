import io
import re
import time
import zipfile

from playwright.sync_api import expect

from tests import driver
from tests.driver import click_cell, downloaded, open_page, press, type_into, upload, visit
from tests.support import CASES, OLD_ADDRESSES, ROOT, script


def test_upload_edit_step_click_and_download(page, url):
    headline = page.locator(".headline")
    visit(page, f"{url}/set_up")
    handout = CASES / "handout_1"
    upload(page, handout / "a.in", CASES / "messy/refused/letter_o.in", handout / "b.in")
    expect(page.get_by_text("letter_o.in, line 2")).to_be_visible()
    expect(headline).to_contain_text("2 strategies spend 10 units on 4 battlefields")

    type_into(page, "Battlefield values", "1 1 1 9")
    expect(page.locator(".game")).to_have_text("Game: 10 units on values 1, 1, 1, 9.")
    type_into(page, "Battlefield values", "4 3 2 1")
    open_page(page, "Step through")
    click_cell(page, 1, 0, 2)
    expect(headline).to_contain_text("b against a = 5/12")

    driver.switch_to(page, "step_through")
    type_into(page, "All operations", "-x 2 -o")
    expect(headline).to_contain_text("Step 1 of 2")
    headline.click()
    page.keyboard.press("ArrowLeft")
    expect(headline).to_contain_text("Step 0 of 2")

    open_page(page, "Save and export")
    assert downloaded(page, "Text") == (CASES / "all_parents/expected").read_bytes()
    archive = zipfile.ZipFile(io.BytesIO(downloaded(page, ".in files")))
    assert archive.read("child_1.in") == b"4.0 4 2 2 2\n3.0 5 0 4 1\n"
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    output = page.get_by_test_id("stCode").filter(has_text="INDIVIDUAL 0")
    output.hover()
    output.get_by_role("button", name="Copy").click()
    assert page.evaluate("navigator.clipboard.readText()").startswith("INDIVIDUAL 0\n[")


def click_at_time(page, x, y, count, moment):
    """A click that carries this time, however busy the computer is."""
    session = page.context.new_cdp_session(page)
    click = {"x": x, "y": y, "button": "left", "clickCount": count, "timestamp": moment}
    for kind in "mousePressed", "mouseReleased":
        session.send("Input.dispatchMouseEvent", click | {"type": kind})
    session.detach()


def test_a_strategy_is_typed_and_a_double_click_removes_only_one(page, url):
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
    expect(page.get_by_text("4 · typed")).to_be_visible()
    expect(page.locator("td", has_text="2.75")).to_be_visible()

    expect(page.get_by_role("dialog")).to_have_count(0)
    remove = page.get_by_role("button", name="Remove")
    remove.first.dblclick()
    driver.settle(page)
    expect(remove).to_have_count(4)
    # The second click of a slow one lands on the button of the strategy that has moved up.
    box, began = remove.first.bounding_box(), time.time()
    for count, moment in (1, began), (2, began + 0.3):
        click_at_time(page, box["x"] + 5, box["y"] + 10, count, moment)
        driver.settle(page)
        expect(remove).to_have_count(3)
    expect(page.locator(".headline")).to_contain_text("3 strategies")


def test_cold_links_to_old_addresses_under_streamlit_run(page, spare_port):
    words = [script("streamlit"), "run", "app.py", "--server.port={port}", "--server.headless=true"]
    with driver.Server(words, ROOT, port=spare_port) as server:
        for old, new in OLD_ADDRESSES.items():
            driver.load(page, f"{server.url}/{old}")
            expect(page).to_have_url(re.compile(f"/{new}"))
            assert page.get_by_test_id("stSidebarNav").count() == 0
        expect(page.locator(".headline")).to_contain_text("Archetypes")


def test_stepping_in_the_dark_by_fast_presses_play_and_a_click_on_a_child(page, url):
    headline = page.locator(".headline")
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    driver.load(page, f"{url}/step_through")
    ink = headline.evaluate("e => getComputedStyle(e).color")
    assert int(ink[4:7]) > 200
    expect(page.locator(".ytick text").first).to_have_css("fill", ink)
    assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")

    page.set_viewport_size(driver.SCREEN)
    driver.await_keys(page)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(headline).to_contain_text("Step 4 of 5")
    press(page, "Play")
    expect(headline).to_contain_text("Step 5 of 5")
    expect(page.get_by_role("button", name="Play").first).to_be_visible()
    for _ in range(2):
        page.keyboard.press("PageUp")
    expect(headline).to_contain_text("Step 3 of 5")
    driver.settle(page)
    page.locator("svg.drawing").get_by_text("4 · child 2").click()
    expect(headline).to_contain_text("even rows of no_castle and the odd rows of big_two")
