import io
import zipfile

from playwright.sync_api import expect

from tests.driver import downloaded, press, type_into, upload, visit
from tests.support import case_output, case_run, student_output


def test_crossover_row_by_row_and_against_a_paste(page, url):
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
    press(page, "Compare your children")
    copies = """OFFSPRING 0
[2, 2, 3, 3] 1.000\n[3, 3, 2, 2] 2.000\n[6, 4, 0, 0] 0.500\n[10, 0, 0, 0] 1.000
OFFSPRING 1\n[3, 3, 2, 2] 1.500\n[4, 4, 1, 1] 3.000\n[9, 1, 0, 0] 1.000"""
    type_into(page, "Your two children", copies, "Control+Enter")
    expect(page.get_by_text("reproduced exactly by copies-parents")).to_be_visible()
    for remark in ("missing", "misplaced", "wrong weight"):
        expect(page.locator("svg.birth")).to_contain_text(remark)


def test_check_a_paste_and_an_upload(page, url, tmp_path):
    visit(page, f"{url}/check")
    type_into(page, "Your output", case_output("handout_2"), "Control+Enter")
    expect(page.get_by_text("Match: the output is right")).to_be_visible()
    (tmp_path / "out.txt").write_text(student_output(case_run("handout_2"), "worst-first"))
    upload(page, tmp_path / "out.txt")
    expect(page.get_by_text("reproduced exactly by worst-first")).to_be_visible()
    archive = zipfile.ZipFile(io.BytesIO(downloaded(page, "Smallest input")))
    assert archive.read("command.txt") == b"BlottoGA 2 1 a.in b.in -o\n"
