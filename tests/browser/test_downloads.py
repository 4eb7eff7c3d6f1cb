"""Pictures for slides and offline lessons, in Chromium and in Firefox."""

import io
import os
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from blotto_core.course_ga.history import History
from blotto_ui.offline import offline_run
from tests import firefox
from tests.driver import await_browser, downloaded, open_page, press, visit
from tests.support import case_run
from tests.ui.screen import eventually

BLUE = (0x24, 0x77, 0xBF)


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
    press(page, "Step through a run")
    expect(page.locator(".heatmap-label")).to_have_count(25)
    assert {"1 · b", "0 · b", "moved up"} <= set(svg_words(saved(page, "SVG")))
    assert {"0.92", "row wins"} <= set(svg_words(saved(page, "SVG", "last")))
    assert_fit_for_a_slide(saved(page, "PNG"))
    from_menu(page, "Add to lesson", "last")
    expect(page.get_by_text("now has 2 slides")).to_be_visible()

    open_page(page, "Lessons")
    press(page, "Show my lesson")
    press(page, "Next")
    press(page, "Save or share")
    link = page.locator("code", has_text="?w=").inner_text()
    (tmp_path / "lesson.html").write_bytes(downloaded(page, "As one HTML file"))
    page.context.clear_cookies()
    visit(page, link)
    expect(page.get_by_text("2 of 2")).to_be_visible()
    expect(page.locator(".heatmap-label").nth(2)).to_have_text("0.92")

    page.context.set_offline(True)
    page.goto((tmp_path / "lesson.html").as_uri())
    expect(page.locator("svg.drawing")).to_contain_text("Castle")
    page.keyboard.press("PageDown")
    expect(page.locator(".heatmap-label").nth(2)).to_have_text("0.92")


def test_downloads_and_offline_files_in_firefox(url, tmp_path):
    if firefox.FIREFOX is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Firefox on PATH")

    def shows(text, selector="body"):
        eventually(
            lambda: (
                text in (fox.evaluate(f"document.querySelector('{selector}')?.textContent") or "")
            )
        )

    def download(name, button):
        fox.evaluate(f"{button}.click()")
        file = tmp_path / name
        eventually(lambda: file.exists() and file.stat().st_size and not [*tmp_path.glob("*.part")])
        return file

    def labelled(text):
        found = (
            f"[...document.querySelectorAll('button')].find(b => b.textContent.includes('{text}'))"
        )
        eventually(lambda: fox.evaluate(f"!!{found}"))
        return found

    with firefox.firefox(tmp_path / "profile", tmp_path) as fox:
        fox.visit(f"{url}/step_through")
        shows("0.92", ".heatmaplayer")
        assert_fit_for_a_slide(download("blotto-step_through.png", labelled("PNG")).read_bytes())
        assert "1 · b" in svg_words(
            download("blotto-step_through.svg", labelled("SVG")).read_bytes()
        )
        fox.visit(f"{url}/lessons")
        for label in ("Why 7/12", "Save or share"):
            fox.evaluate(f"{labelled(label)}.click()")
        fox.visit(download("blotto-lesson.html", labelled("As one HTML")).as_uri())
        for _ in range(4):
            fox.press(firefox.PAGE_DOWN)
        shows("expected wins = 7/12", "svg.drawing")

        run = case_run("handout_2")
        (tmp_path / "run.html").write_text(
            offline_run(History.start(run).replayed(run.operations)), "utf-8"
        )
        fox.visit((tmp_path / "run.html").as_uri())
        fox.press(firefox.PAGE_DOWN)
        shows("Step 1 (-o)", "h1")
        shows("0.500.560.92", ".heatmaplayer")
