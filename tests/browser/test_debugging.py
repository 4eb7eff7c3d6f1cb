import io
import zipfile

from PIL import Image, ImageChops
from playwright.sync_api import expect

from blotto_check.program.ga import ASSIGNMENT
from blotto_check.program.kit import kit_zip
from tests.browser.test_downloads import saved
from tests.driver import SCREEN, downloaded, press, show, type_into, upload, visit
from tests.support import ROOT, case_output, case_run, link_to, student_output


def test_crossover_row_by_row_against_a_paste_and_as_a_saved_picture(page, url):
    headline = page.locator(".headline")
    visit(page, f"{url}/crossover")
    page.get_by_text("Type two").click()
    expect(page.locator("svg.birth")).to_contain_text("1.5+2=3.5")
    press(page, "Row by row")
    expect(page.locator("svg.birth path")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(headline).to_contain_text("Row 0 of first parent is even, so it goes to the first child")
    expect(page.locator("svg.birth path")).to_have_count(2)

    press(page, "Show all")
    copies = """OFFSPRING 0
[2, 2, 3, 3] 1.000\n[3, 3, 2, 2] 2.000\n[6, 4, 0, 0] 0.500\n[10, 0, 0, 0] 1.000
OFFSPRING 1\n[3, 3, 2, 2] 1.500\n[4, 4, 1, 1] 3.000\n[9, 1, 0, 0] 1.000"""
    type_into(page, "Compare your children", copies, "Control+Enter")
    expect(page.get_by_text("Mistake id: copies-parents")).to_be_visible()
    for remark in ("missing", "misplaced", "wrong weight"):
        expect(page.locator("svg.birth")).to_contain_text(remark)

    # No text is cut off, however wide its font.
    page.locator("svg.birth text", has_text="Second child").evaluate(
        "heading => heading.style.fontSize = '60px'"
    )
    image = Image.open(io.BytesIO(saved(page, "PNG"))).convert("RGB")
    left, _, right, _ = ImageChops.invert(image).getbbox()
    assert min(left, image.width - right) > 10


def test_check_a_paste_and_an_upload(page, url, tmp_path):
    visit(page, link_to(f"{url}/check", case_run("handout_2")))
    type_into(page, "Paste your output", case_output("handout_2"), "Control+Enter")
    expect(page.get_by_text("Match: your output is right")).to_be_visible()
    (tmp_path / "out.txt").write_text(student_output(case_run("handout_2"), "worst-first"))
    page.locator("input[type=file]").last.set_input_files(tmp_path / "out.txt")
    expect(page.get_by_text("Mistake id: worst-first")).to_be_in_viewport()
    archive = zipfile.ZipFile(io.BytesIO(downloaded(page, "Smallest input that shows worst-first")))
    assert archive.read("command.txt") == b"BlottoGA 2 1 a.in b.in -o\n"


def test_check_on_a_phone_and_the_kit_from_download_to_report(page, url, tmp_path):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, f"{url}/check")
    expect(page.get_by_role("textbox", name="Paste the command")).to_be_visible()
    wrong = page.locator("table.difference td.fault")
    expect(wrong.first).to_be_visible()
    for cell in wrong.all():
        assert cell.bounding_box()["x"] + cell.bounding_box()["width"] <= 390
        assert cell.evaluate("cell => cell.scrollWidth <= cell.clientWidth")

    page.set_viewport_size(SCREEN)
    show(page, "Whole program")
    kit = downloaded(page, "Download the kit")
    # test_kit.py runs this very kit.
    assert kit == kit_zip(ASSIGNMENT, ASSIGNMENT.inputs(0))
    upload(page, ROOT / "tests/fixtures/results_v1.txt")
    summary = "the reading, order and bad-input parts fail"
    expect(page.get_by_text(summary)).to_be_visible(timeout=60_000)
    upload(page, zipfile.ZipFile(io.BytesIO(kit)).extract("blotto-kit/run.sh", tmp_path))
    expect(page.get_by_text("run.sh: this is not a kit's results")).to_be_visible()
    page.reload()
    expect(page.get_by_text(summary)).to_be_visible()
    for part, said in (
        ("reading", "last-line-dropped"),
        ("order", "worst-first"),
        ("drop", "pass"),
    ):
        row = page.locator(f"table.parts tr:has(td:text-is('{part}'))")
        expect(row).to_contain_text(said)
