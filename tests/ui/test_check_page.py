"""What Check shows for a wrong output."""

import re
from dataclasses import replace

import pytest

from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.formats.exports import command_of, entry_files
from blotto_core.roster import Entry
from tests.support import GAME, A, B, labelled, page_text, student_output
from tests.ui.screen import click, everything_drawn, finished, send_files

LONG = Entry("grace", (*A.rows, ((6, 2, 1, 1), 1.0), ((7, 1, 1, 1), 5.0)))
RUN = Run(
    GAME,
    (LONG, Entry("alan", B.rows), Entry("edsger", (((0, 0, 0, 10), 1.0),))),
    parse_operations(["-x", "2", "-o", "-d", "1"]),
)


def wrong_rows(test):
    picture = next(each.value for each in test.markdown if "<svg" in each.value)
    return re.findall(r'class="fault"/><text[^>]*>(.*?)</text>', picture)


def test_the_first_wrong_birth_is_drawn_and_obeys_hide_names(app, tab):
    tab.activities.keep("text output", "Output", student_output(RUN, "tail-not-crossed"))
    test = app("check", RUN)
    assert "is that of grace and alan, at operation 1" in page_text(test)
    assert wrong_rows(test) == ["[7 1 1 1] 5"]
    tab.set_view(hide_names=True)
    drawn = everything_drawn(test.run().main)
    assert ("Parent A: entry 1" in drawn, "grace" in drawn) == (True, False)


@pytest.mark.slow
def test_a_long_runs_diagnosis_is_a_task(app, tab):
    run = replace(RUN, operations=parse_operations(["-x", "2", *["-x", "4", "-d", "12"] * 6]))
    tab.activities.keep("text output", "Output", student_output(run, "tail-not-crossed"))
    test = app("check", run)
    assert "Cancel" in [button.label for button in test.button]
    assert wrong_rows(finished(test)) == ["[7 1 1 1] 5"]


def test_a_browser_that_lags_cannot_put_the_old_paste_over_an_upload(app, tab):
    test, wrong = app("check", RUN), student_output(RUN, "tail-not-crossed")
    test.text_area[0].set_value(student_output(RUN)).run()
    test.file_uploader[-1].set_value([("out.txt", wrong.encode(), "text/plain")])
    before_the_next_page = test._tree.get_widget_states()
    test.run()
    assert tab.activities.get("text output", str) == wrong
    test._run(before_the_next_page)
    assert test.text_area[0].value == wrong
    assert wrong_rows(test) == ["[7 1 1 1] 5"]


def test_the_example_is_nobodys_and_one_drop_zone_takes_files_and_output(app, tab):
    test = app("check")
    report = " ".join(each.value for each in test.markdown if "<svg" in each.value)
    report += (
        page_text(test)
        .partition("An example")[2]
        .partition("All the known")[0]
        .split("Mistake id")[0]
    )
    assert ("Theirs" in report, re.findall(r"(?i)\byours?\b", report)) == (True, [])
    assert len(test.file_uploader) == 1

    files = entry_files(RUN.entries) | {"out.txt": student_output(RUN, "tail-not-crossed")}
    send_files(test, [(name, text.encode()) for name, text in files.items()])
    labelled(test.text_input, "**2.**").set_value(str(command_of(RUN)))
    assert wrong_rows(click(test, "Load command")) == ["[7 1 1 1] 5"]
