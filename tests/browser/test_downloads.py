"""Pictures for slides and offline lessons, in Chromium and in Firefox."""

import io
from functools import partial
from xml.etree import ElementTree

from PIL import Image
from playwright.sync_api import expect

from blotto_core.course_ga.history import History
from blotto_core.workspace.lesson import Lesson, Slide
from blotto_core.workspace.saved_file import parse_workspace
from blotto_ui.offline import offline_run
from blotto_ui.samples import opening_sample
from tests import firefox, naive
from tests.driver import (
    await_browser,
    await_keys,
    downloaded,
    load,
    press,
    settle,
    switch_to,
    type_into,
    upload,
    visit,
)
from tests.support import link_to, naive_steps
from tests.ui.screen import eventually

BLUE = (0x24, 0x77, 0xBF)
RUN = opening_sample()
RANKED = naive_steps(RUN)[1]
# Plotly rounds a half up.
WINS = [
    f"{float(naive.expected(RUN.game.values, own, other)) + 1e-9:.2f}"
    for own in RANKED
    for other in RANKED
]


def from_menu(page, item, which="first"):
    getattr(page.get_by_label("Picture menu"), which).click()
    page.get_by_role("button", name=item).click()
    expect(page.get_by_role("button", name=item)).to_have_count(0)


def saved(page, kind, which="first"):
    with page.expect_download() as download:
        from_menu(page, f"Download as {kind}", which)
    return download.value.path().read_bytes()


def svg_words(data):
    return [
        "".join(each.itertext()).strip()
        for each in ElementTree.fromstring(data).findall(".//{*}text")
    ]


def assert_fit_for_a_slide(data):
    image = Image.open(io.BytesIO(data)).convert("RGBA")
    counts = {colour: count for count, colour in image.getcolors(2**24)}
    assert image.width >= 1900 or image.height >= 1070
    assert (image.getpixel((0, 0)), counts[(*BLUE, 255)] > 2000) == ((255,) * 4, True)


def test_from_pictures_to_files_and_a_lesson_of_ones_own(page, url, tmp_path):
    visit(page, url)
    await_browser(page)
    assert {"Castle", "4 ✓", "5.5"} <= set(svg_words(saved(page, "SVG")))
    assert_fit_for_a_slide(saved(page, "PNG"))
    for dismiss in (lambda: page.keyboard.press("Escape"), page.locator(".headline").click):
        page.get_by_label("Picture menu").click()
        expect(page.get_by_role("button", name="Add to lesson")).to_be_visible()
        dismiss()
        expect(page.get_by_role("button", name="Add to lesson")).to_have_count(0)
    from_menu(page, "Add to lesson")
    expect(page.get_by_text("now has 1 slide")).to_be_visible()
    switch_to(page, "step_through")
    expect(page.locator(".heatmap-label")).to_have_text(WINS)
    assert {f"0 · {RUN.names[naive_steps(RUN)[0].index(RANKED[0])]}", "moved up"} <= set(
        svg_words(saved(page, "SVG"))
    )
    assert {*WINS, "row wins"} <= set(svg_words(saved(page, "SVG", "last")))
    from_menu(page, "Add to lesson", "last")
    expect(page.get_by_text("Added to “My lesson”, which now has 2 slides")).to_be_visible()

    switch_to(page, "lessons")
    press(page, "Edit")
    page.get_by_role("textbox", name="Slide 2").fill("Who wins?\nLook <b>closely.")
    page.get_by_role("button", name="Add an answer").last.click()
    type_into(page, "Its answer", "The first row.", "Tab")
    press(page, "Show it")
    press(page, "Next")
    press(page, "Save or share")
    link = page.locator("code", has_text="?w=").inner_text()
    (tmp_path / "lesson.html").write_bytes(downloaded(page, "As one HTML file"))
    (tmp_path / "lesson.json").write_bytes(downloaded(page, "As a file to open"))

    def asks_and_answers():
        expect(page.locator(".heatmap-label")).to_have_text(WINS)
        assert page.locator(".headline").inner_text().endswith("Who wins?\nLook <b>closely.")
        page.keyboard.press("PageDown")
        expect(page.locator(".headline")).to_contain_text("Answer")
        assert page.locator(".headline").inner_text().endswith(".\nAnswer: The first row.")

    page.context.clear_cookies()
    load(page, link)
    await_keys(page)
    asks_and_answers()
    press(page, "All lessons")
    switch_to(page, "set_up")
    upload(page, tmp_path / "lesson.json")
    expect(page.get_by_text("Its slides are under")).to_be_visible()
    switch_to(page, "lessons")
    page.get_by_text("Present", exact=True).click()
    expect(page.locator(".headline")).to_have_css("font-size", "26px")
    settle(page)
    asks_and_answers()

    page.context.set_offline(True)
    page.goto((tmp_path / "lesson.html").as_uri())
    expect(page.locator("svg.drawing")).to_contain_text("Castle")
    page.keyboard.press("PageDown")
    asks_and_answers()


def test_a_link_a_saved_file_downloads_and_offline_files_in_firefox(fox, url, tmp_path):
    def shows(text, selector="body"):
        eventually(
            lambda: (
                text in (fox.evaluate(f"document.querySelector('{selector}')?.textContent") or "")
            )
        )

    def download(name, button):
        fox.evaluate(f"{button}.click()")
        file, unfinished = fox.downloads / name, partial(fox.downloads.glob, "*.part")
        eventually(lambda: file.exists() and file.stat().st_size and not any(unfinished()))
        return file

    def labelled(text):
        found = (
            f"[...document.querySelectorAll('button')].find(b => b.textContent.includes('{text}'))"
        )
        eventually(lambda: fox.evaluate(f"!!{found}"))
        return found

    slides = Slide("", "step", 1), Slide("Wins.", "matchups", 1), Slide("Why?", answer="Because.")
    lesson = Lesson("Shared", slides)
    fox.visit(link_to(f"{url}/", RUN, 1, lesson=lesson))
    shows("moved up", "svg.drawing")
    eventually(lambda: fox.evaluate("!!window.blottoLab?.session"))
    assert_fit_for_a_slide(download("blotto-lessons.png", labelled("PNG")).read_bytes())
    fox.press(firefox.PAGE_DOWN)
    shows("".join(WINS), ".heatmaplayer")
    assert {*WINS} <= {*svg_words(download("blotto-lessons.svg", labelled("SVG")).read_bytes())}
    fox.evaluate(f"{labelled('Save or share')}.click()")
    offline = download("blotto-lesson.html", labelled("As one HTML"))
    file = download("blotto-lesson.json", labelled("As a file to open"))
    assert parse_workspace(file.read_bytes(), file.name).document.lesson == lesson

    fox.evaluate(f"{labelled('All lessons')}.click()")
    shows("Pick one", ".headline")
    fox.switch_to("set_up")
    chooser = "document.querySelector('input[type=file]')"
    eventually(lambda: fox.evaluate(f"!!{chooser}"))
    target = {"target": {"context": fox.context}, "awaitPromise": False}
    element = fox.send("script.evaluate", expression=chooser, **target)["result"]
    fox.send("input.setFiles", context=fox.context, element=element, files=[str(file)])
    shows("Its slides are under")
    fox.switch_to("lessons")
    shows("Shared Wins.", ".headline")

    fox.visit(offline.as_uri())
    for _ in range(3):
        fox.press(firefox.PAGE_DOWN)
    shows("Why?Because.", "svg.drawing")
    history = History.start(RUN).replayed(RUN.operations)
    (tmp_path / "run.html").write_text(offline_run(history), "utf-8")
    fox.visit((tmp_path / "run.html").as_uri())
    fox.press(firefox.PAGE_DOWN)
    shows("Step 1 (-o)", "h1")
    shows("".join(WINS), ".heatmaplayer")
