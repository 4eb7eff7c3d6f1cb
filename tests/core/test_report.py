"""A check's report, as text, HTML and JSON."""

import re
import subprocess
import sys
from html import unescape

import pytest

from blotto_check.mistakes import MISTAKES
from blotto_check.output.check import check_output
from blotto_check.program.kit import parse_results
from blotto_check.report.as_html import report_html
from blotto_check.report.as_json import report_json
from blotto_check.report.as_text import report_text
from blotto_core.formats.transcript import parse_transcript
from tests.support import ROOT, student_output

RESULTS = ROOT / "tests" / "fixtures" / "results_v1.txt"
IN_A_BROWSER = """
import pathlib, sys
for name in "jinja2 markupsafe psutil scipy highspy piqp plotly streamlit pandas".split():
    sys.modules[name] = None  # Importing it now fails.
from blotto_check.mistakes import MISTAKES
from blotto_check.output import check, children
from blotto_check.program import failure_folder, kit
from blotto_check.report import as_html, as_json, as_text
from blotto_core.formats.transcript import parse_transcript

program = kit.parse_results(pathlib.Path(sys.argv[1]).read_bytes(), "results").report()
output = check.check_output(MISTAKES[0].example, parse_transcript(sys.argv[2], "output", 2))
for report in (program, output):
    assert "".join(as_html.report_html(report)) and as_text.report_text(report)
    print(as_json.report_json(report)["mistakes"][0])
"""


def report_on(name, extra=""):
    run = next(each for each in MISTAKES if each.id == name).example
    text = student_output(run, name) + extra
    return check_output(run, parse_transcript(text, "out", run.game.battlefields))


def test_reports_need_no_library_that_a_browser_lacks():
    printed = student_output(MISTAKES[0].example, "copies-parents")
    words = [sys.executable, "-c", IN_A_BROWSER, RESULTS, printed]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
    assert (done.stderr, done.stdout.split()) == ("", ["last-line-dropped", "copies-parents"])


@pytest.mark.parametrize("whole", [False, True], ids=["output", "program"])
def test_text_and_html_say_what_is_done_what_is_right_where_to_look_and_then_the_id(whole):
    report = parse_results(RESULTS.read_bytes(), "").report() if whole else report_on("worst-first")
    said = (
        "Your program puts the worst individual first after -o. It should put the best one first. "
        "Where to look: Check the sign of the result in the comparison that -o sorts with. "
        "Mistake id: worst-first"
    )
    html = unescape(re.sub("<[^>]*>", " ", "".join(report_html(report))))
    for text in (report_text(report), html):
        assert said in " ".join(text.split())
        assert report_json(report)["summary"] in " ".join(text.split())


def test_a_drawing_takes_the_place_of_the_childrens_tables():
    report = report_on("copies-parents")
    drawn = "".join(report_html(report, lambda birth: f"<svg>{birth.children[0].born}</svg>"))
    assert ("<svg>1</svg>" in drawn, "expected first child" in drawn) == (True, False)
    assert "expected first child" in "".join(report_html(report))


def test_what_a_program_printed_stays_text():
    report = report_on("worst-first", "<img src=x> \x07\n")
    assert "&lt;img src=x&gt; ?" in "".join(report_html(report))
    assert "<img src=x> ?" in report_text(report)
