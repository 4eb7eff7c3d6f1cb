from playwright.sync_api import expect

from tests import driver
from tests.driver import click_cell, downloaded, press, show, switch_to, type_into, upload, visit
from tests.support import CASES, case_run, link_to


def test_from_a_sheet_to_the_leaderboard_and_the_ga(page, url):
    headline = page.locator(".headline")
    visit(page, f"{url}/tournament")
    press(page, "Try a generated class")
    show(page, "Matchups")
    click_cell(page, 0, 29, 30)
    expect(page.get_by_role("button", name="Zoom out")).to_be_visible()
    expect(page.locator(".heatmap-label")).to_have_count(4)

    press(page, "Import")
    upload(page, CASES / "sheets/form_export.csv")
    expect(page.get_by_text("4 entries can play")).to_be_visible()
    type_into(page, "Battlefield values", "4 3 2 1")
    press(page, "Start the tournament")
    expect(headline).to_contain_text("team c leads 4 entries with 83.3%")
    leaderboard = downloaded(page, "CSV")
    assert leaderboard.splitlines()[1].startswith(b"1,team c,5 5 0 0,2,0,1,")
    assert leaderboard.startswith(b"\xef\xbb\xbfrank,") and "team é".encode() in leaderboard
    page.get_by_test_id("stDataFrame").hover()
    expect(page.get_by_role("button", name="Download as CSV")).to_have_count(0)
    page.get_by_text("Hide names", exact=True).click()
    expect(headline).to_contain_text("entry 3 leads")
    page.reload()
    expect(headline).to_contain_text("entry 3 leads")
    assert "team" not in page.get_by_test_id("stMain").inner_text()
    show(page, "Challenge")
    type_into(page, "Try mine", "0 0 0 10")
    expect(page.get_by_text("0-4-0")).to_be_visible()
    expect(page.get_by_text("the best there is")).to_be_visible()
    press(page, "More")
    press(page, "Make this the population")
    switch_to(page, "step_through")
    expect(headline).to_contain_text("starts with 4 strategies")


def test_a_link_gives_a_stranger_their_own_copy(page, url):
    operations = page.get_by_role("textbox", name="All operations")
    visit(page, link_to(f"{url}/save", case_run("all_parents")))
    press(page, "Share a link")
    link, own = page.locator("code", has_text="?w=").inner_text(), page.url
    saved = downloaded(page, "Save the workspace")

    with driver.as_a_stranger(page):
        visit(page, own)
        expect(page.locator(".headline")).to_contain_text("4 strategies, 5 operations")
        visit(page, link)
        expect(operations).to_have_value("-x 2 -o")
        type_into(page, "All operations", "-o")
        switch_to(page, "set_up")
        upload(page, {"name": "w.json", "mimeType": "application/json", "buffer": saved})
        expect(page.get_by_text("Opened the workspace")).to_be_visible()
        switch_to(page, "step_through")
        expect(operations).to_have_value("-x 2 -o")
        type_into(page, "All operations", "-d 1")

    visit(page, link[:-20])
    expect(page.get_by_text("damaged or cut short")).to_be_visible()
    expect(operations).to_have_value("-x 2 -o")
