import re

from playwright.sync_api import expect

from tests.driver import choose, downloaded, open_page, press, settle, show, start_game, visit


def test_run_pause_step_and_send(page, url):
    status = page.get_by_text(re.compile(r"^Generation [\d,]+\. Best"))
    visit(page, f"{url}/evolve")
    start_game(page, "1 2 3 4", 10)
    choose(page, "Preset", "unbeatable")
    expect(page.locator(".headline")).to_contain_text("low exploitability")
    press(page, "Back to generation 0")
    press(page, "One generation")
    expect(status).to_contain_text("Generation 1.")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(status).not_to_contain_text("Generation 1.")
    press(page, "Pause")
    expect(page.get_by_role("button", name="One generation")).to_be_enabled()
    press(page, "Send or export")
    assert downloaded(page, "Population (text)").count(b"INDIVIDUAL") == 20
    press(page, "Send to the stepper")
    expect(page.locator(".headline")).to_contain_text("starts with 20 strategies")
    page.reload()
    page.wait_for_selector(".headline")
    settle(page)
    open_page(page, "Evolve")
    expect(page.locator(".headline")).to_contain_text("low exploitability")
    show(page, "Compare presets")
    expect(page.get_by_text("the median of 5 seeds")).to_be_visible(timeout=90_000)


def test_the_room_against_the_chaser(page, url):
    visit(page, f"{url}/play")
    start_game(page, "1 2 3 4", 10)
    choose(page, "Opponent", "the chaser")
    box = page.get_by_role("spinbutton", name="worth 4")
    box.fill("14")
    box.press("Enter")
    expect(page.get_by_test_id("stMetricValue")).to_have_text("-10")
    press(page, "Play the round")
    expect(page.get_by_text("the units total 20; expected 10")).to_be_visible()
    box.fill("4")
    box.press("Enter")
    expect(page.get_by_test_id("stMetricValue")).to_have_text("0")
    press(page, "Play the round")
    expect(page.get_by_text("Round 1:")).to_be_visible()
    press(page, "Play the round")
    expect(page.get_by_text("Round 2: the room loses")).to_be_visible()
    open_page(page, "Archetypes")
    open_page(page, "Play")
    expect(page.get_by_text("Round 2: the room loses")).to_be_visible()
    show(page, "How exploitable were we?")
    expect(page.get_by_text("would have won 100%")).to_be_visible()
    show(page, "Two players")
    choose(page, "Opponent", "the equilibrium")
    expect(page.get_by_text(re.compile("^exact: "))).to_be_visible()
