import re
from itertools import islice

from playwright.sync_api import expect

from blotto_core import Game, format_population
from blotto_core.evolve import PRESETS, evolve
from tests.driver import (
    await_browser,
    choose,
    downloaded,
    press,
    settle,
    show,
    start_game,
    switch_to,
    visit,
)

WATCH_FRAMES = """async () => {
  const drawings = new Set();
  while (drawings.size < 4) {
    await new Promise(requestAnimationFrame);
    const curve = document.querySelector(".st-key-exploitability .scatterlayer");
    if (!curve) return "a blank frame";
    drawings.add(curve);
  }
  return "four drawings";
}"""


def test_step_run_without_a_blank_frame_pause_and_send(page, url):
    status = page.get_by_text(re.compile(r"^Generation [\d,]+\. Best"))
    visit(page, f"{url}/evolve")
    expect(status).to_contain_text("Generation 50.")
    await_browser(page)
    press(page, "Start again")
    expect(page.get_by_role("button", name="One generation")).to_be_enabled()
    press(page, "One generation")
    expect(status).to_contain_text("Generation 1.")
    run = page.get_by_test_id("stMain").get_by_role("button", name="Run", exact=True)
    run.click()
    expect(status).not_to_contain_text("Generation 1.")
    expect(page.locator(".st-key-exploitability .js-plotly-plot .trace").first).to_be_attached()
    assert page.evaluate(WATCH_FRAMES) == "four drawings"
    press(page, "Pause")
    expect(page.locator(".afterimage")).to_have_count(0)

    # Pause must work at any moment between two redraws.
    for delay in (0, 250, 500):
        run.click()
        expect(page.get_by_role("button", name="One generation")).to_be_disabled()
        page.wait_for_timeout(delay)
        page.get_by_role("button", name="Pause").click()
        expect(run).to_be_visible()
    settle(page)
    expect(page.get_by_role("button", name="One generation")).to_be_enabled()
    paused = status.inner_text()
    press(page, "Send or export")
    number = int(re.search(r"\d+", paused)[0])
    generation = next(islice(evolve(Game([4, 3, 2, 1], 10), PRESETS["unbeatable"]), number, None))
    assert downloaded(page, "Population (text)").decode() == format_population(generation.members)
    assert len(downloaded(page, "History (CSV)").splitlines()) == number + 2
    press(page, "Send to Step through")
    expect(page.locator(".headline")).to_contain_text("starts with 20 strategies")
    visit(page, f"{url}/evolve")
    expect(status).to_have_text(paused)


def test_a_visitor_against_the_chaser(page, url):
    visit(page, f"{url}/play")
    start_game(page, "1 2 3 4", 10)
    choose(page, "Opponent", "the chaser")
    box = page.get_by_role("spinbutton", name="#4 (4)")
    box.fill("14")
    box.press("Enter")
    expect(page.get_by_text("Units left: -10")).to_be_visible()
    press(page, "Play the round")
    expect(page.get_by_text("the units total 20; expected 10")).to_be_visible()
    box.fill("4")
    box.press("Enter")
    expect(page.get_by_text("Units left: 0")).to_be_visible()
    page.get_by_role("button", name="Play the round").dblclick()
    expect(page.get_by_text("Round 1:")).to_be_visible()
    settle(page)
    press(page, "Play the round")
    expect(page.get_by_text("Round 2: A win for the chaser")).to_be_visible()
    choose(page, "Opponent", "the learner")
    expect(page.get_by_text("Spend your units, then press")).to_be_visible()
    switch_to(page, "tournament")
    page.reload()
    page.wait_for_selector(".headline")
    switch_to(page, "play")
    choose(page, "Opponent", "the chaser")
    expect(page.get_by_text("Round 2: A win for the chaser")).to_be_visible()
    show(page, "Review")
    expect(page.get_by_text("would have won 2, drawn 0 and lost 0")).to_be_visible()
    show(page, "Two players")
    choose(page, "Opponent", "the equilibrium")
    expect(page.get_by_text(re.compile("^exact: "))).to_be_visible()
