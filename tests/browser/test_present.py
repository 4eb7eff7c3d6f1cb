"""Present, as the back row sees it at 1280x720, and the pages by keyboard alone."""

from playwright.sync_api import expect

from blotto_ui.samples import generated_class
from tests.driver import (
    await_browser,
    choose,
    load,
    open_page,
    press,
    settle,
    show,
    switch_to,
    visit,
)
from tests.support import case_run, link_to

MEASURE = """() => {
  const screen = document.querySelector(".st-key-screen");
  const main = document.querySelector("[data-testid=stMain]");
  const picture = screen?.querySelector("svg.main-svg, .picture svg");
  const texts = [...(screen?.querySelectorAll("svg text") ?? [])].filter((t) => t.textContent);
  const scale = ({ a, b }) => Math.hypot(a, b);
  const size = (t) => parseFloat(getComputedStyle(t).fontSize) * scale(t.getScreenCTM());
  const pictures = [...document.querySelectorAll(".js-plotly-plot, .picture")];
  return texts.length && !document.querySelector("[data-stale=true]") && {
    pictures: pictures.filter((each) => each.offsetHeight).length,
    sentences: document.querySelectorAll(".headline").length,
    high: picture.getBoundingClientRect().height >= 300,
    legible: Math.min(...texts.map(size)) >= 17.95,
    scrolls: main.scrollHeight > main.clientHeight || main.scrollWidth > main.clientWidth,
  };
}"""
RIGHT = {"pictures": 1, "sentences": 1, "high": True, "legible": True, "scrolls": False}


def presented(page):
    """The sentence on the screen, once the screen has been measured."""
    settle(page)
    measured = page.wait_for_function(MEASURE).json_value()
    sentence = page.locator(".headline").inner_text()
    assert measured == RIGHT, sentence
    return sentence


def clicked(page):
    before = page.locator(".st-key-stage").text_content()
    page.keyboard.press("PageDown")
    page.wait_for_function(
        "old => document.querySelector('.st-key-stage').textContent !== old", arg=before
    )
    return presented(page)


def test_every_page_is_one_picture_and_one_sentence(page, server, url):
    visit(page, link_to(f"{url}/tournament", case_run("all_parents"), tournament=generated_class()))
    page.get_by_text("Present", exact=True).click()
    assert "leads 60 entries" in presented(page)
    assert "top 10 played" in clicked(page)
    assert "The longer a bar" in clicked(page)
    server.end_tasks()
    for name, first, second in (
        ("step_through", "Step 0 of 2", "Step 1 of 2"),
        ("matchups", "expected wins", "A win for"),
        ("crossover", "The first child gets", None),
        ("set_up", "draws one of its rows", None),
        ("equilibrium", "quilibrium", None),
        ("play", "opponent's usual choices", None),
    ):
        switch_to(page, name)
        assert first in presented(page)
        assert second is None or second in clicked(page)
    press(page, "Play the round")
    assert "Round 1" in presented(page)
    assert ["score is" in clicked(page), "would have won" in clicked(page)] == [True, True]
    open_page(page, "Evolve")
    expect(page.locator(".headline")).to_contain_text("Generation 50. An opponent")
    assert "How many different" in clicked(page)


def test_ten_battlefields_and_the_lessons_fit_the_screen(page, server, url):
    visit(page, link_to(f"{url}/play", case_run("handout_2").as_sample(), 1))
    choose(page, "Opponent", "the chaser")
    server.end_tasks()
    page.get_by_text("Present", exact=True).click()
    press(page, "Play the round")
    assert "Round 1" in presented(page)
    labels = page.locator(".st-key-move label")
    expect(labels).to_have_text([f"#{n} ({11 - n})" for n in range(1, 11)])
    for each in (labels.last, page.get_by_text("Units left"), page.locator(".game")):
        expect(each).to_be_in_viewport(ratio=1)
    switch_to(page, "check")
    assert "the first crossover that differs" in presented(page)
    expect(page.locator(".st-key-screen svg.birth rect.fault")).to_have_count(2)
    switch_to(page, "lessons")
    expect(page.get_by_role("button", name="Why a cycle circles")).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("e => e.scrollHeight <= e.clientHeight")


def test_the_clicker_goes_on_from_budgets_to_dynamics(page, url):
    visit(page, link_to(f"{url}/equilibrium", case_run("tied_cycle")))
    show(page, "Budgets")
    expect(page.get_by_text("best play wins")).to_be_visible()
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    page.get_by_text("Present", exact=True).click()
    assert "best play wins" in presented(page)
    for words in ("gives up", "Where each side", "The nearer a corner", "At time 100"):
        assert words in clicked(page)


def test_from_the_first_page_to_a_run_by_keyboard(page, url):
    def tab_to(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if name in page.evaluate(
                "(document.activeElement.ariaLabel ?? '') + document.activeElement.innerText"
            ):
                return
        raise AssertionError(f"Tab never reaches {name}")

    load(page, url)
    await_browser(page)
    tab_to("Picture menu")
    page.keyboard.press("Enter")
    tab_to("as SVG")
    with page.expect_download():
        page.keyboard.press("Enter")
    tab_to("Castle")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_text("Place 1 unit more.")).to_be_visible()
    tab_to("Step through a run")
    page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_contain_text("Step 1 of 5")
    settle(page)
    for _ in range(2):
        page.keyboard.press("PageDown")
    expect(page.locator(".headline")).to_contain_text("Step 3 of 5")
    settle(page)
    tab_to("See the first crossover")
    page.keyboard.press("Enter")
    expect(page.locator("svg.birth")).to_contain_text("Parent A: no_castle")
