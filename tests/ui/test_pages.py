import html
import random
from dataclasses import replace

import pytest

from blotto_core import Game
from blotto_core.genetic.operations import parse_operations
from blotto_core.genetic.run import Run
from blotto_core.roster import Entry
from blotto_ui.samples import lessons
from tests import naive
from tests.support import (
    CASES,
    GAME,
    HOSTILE_NAMES,
    PAGES,
    A,
    case_output,
    case_run,
    labelled,
    page_text,
)


def pure_run(game, allocations, operations=""):
    entries = tuple(Entry("same", ((allocation, 1.0),)) for allocation in allocations)
    return Run(game, entries, parse_operations(operations.split()))


RUNS = {
    "handout": case_run("handout_2"),
    "alone": pure_run(Game([5], 3), [(3,)], "-o -d 1"),
    "no units": pure_run(Game([1, 2], 0), [(0, 0), (0, 0)], "-x 2"),
    "three fields": case_run("tied_cycle"),
    "crowd": pure_run(
        GAME, random.Random(1).choices(naive.all_allocations(4, 10), k=300), "-o -x 20 -d 500"
    ),
    "limits": pure_run(
        Game([1_000_000] * 100, 1_000_000), [(10_000,) * 100, (1_000_000,) + (0,) * 99], "-o"
    ),
    "hostile": Run(GAME, tuple(Entry(name, A.rows) for name in HOSTILE_NAMES)),
}


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.parametrize("page", PAGES)
def test_every_page_draws_every_kind_of_run(app, page, run):
    text = page_text(app(page, RUNS[run], len(RUNS[run].operations)))
    assert "headline" in text
    assert "<img" not in text


@pytest.mark.parametrize("run", ["handout", "crowd", "alone"])
@pytest.mark.parametrize("view", ["Fitness", "Variety", "Family"])
def test_every_view_of_every_step(app, run, view):
    test = app("step_through", RUNS[run])
    test.session_state.trend = view
    for step in range(1, len(RUNS[run].operations) + 1):
        labelled(test.button, "Next").click().run()
        assert f"Step {step} of" in page_text(test)
        assert len(test.get("plotly_chart")) == 3


def test_an_edit_marks_a_later_operation_and_undo_mends_it(app):
    test = app("step_through", case_run("all_parents"))
    labelled(test.text_input, "All operations").set_value("-d 1 -x 2 -o").run()
    assert "operation 2 (-x 2)" in test.warning[0].value
    assert labelled(test.text_input, "All operations").value == "-d 1 -x 2 -o"
    labelled(test.button, "Undo").click().run()
    assert not test.warning


def test_operations_by_button(app):
    test = app("step_through", case_run("handout_1"))
    labelled(test.button, "Drop").click().run()
    assert "expected N from 1 to 1" in test.error[0].value
    labelled(test.button, "Cross").click().run()
    labelled(test.button, "Order").click().run()
    assert test.switch_page("export.py").run().code[0].value == case_output("all_parents").strip()


@pytest.mark.parametrize("values", ["4 3 2", "4 3 2 x", "4 3 2 0", ""])
def test_bad_values_lose_nothing(app, values):
    test = app("set_up", case_run("handout_1"))
    labelled(test.text_input, "Battlefield values").set_value(values).run()
    assert "expected" in test.error[0].value
    assert test.session_state.workspace.run == case_run("handout_1")


def test_a_pasted_command_finds_samples_by_base_name(app):
    test = app("set_up")
    test.text_input("command").set_value("./BlottoGA 4 3 2 1 /tests/a.in b.in -x 2 -o")
    labelled(test.button, "Load command").click().run()
    assert test.session_state.workspace.run == case_run("all_parents")


def test_a_pasted_command_opens_no_path(app):
    test = app("set_up")
    test.text_input("command").set_value(f"4 3 2 1 {CASES}/messy/accepted/crlf.in")
    labelled(test.button, "Load command").click().run()
    assert "upload it first" in test.error[0].value


def test_exported_text_loads_again(app):
    test = app("set_up")
    test.file_uploader[0].set_value([("out.txt", case_output("handout_1").encode(), "text/plain")])
    assert "three decimals" in test.run().success[0].value
    assert test.session_state.workspace.run.entries[0].strategy == A


def test_uploads_say_which_values_they_were_given(app):
    test = app("set_up")
    test.file_uploader[0].set_value([("x.in", b"1" + b" 2" * 10, "text/plain")]).run()
    assert "10 9 8 7 6 5 4 3 2 1 stand in" in test.success[0].value


def test_reorder_and_remove(app):
    run = case_run("tied_cycle")
    test = app("set_up", run)
    test.button("Down-0").click().run()
    test.button("Remove-2").click().run()
    assert test.session_state.workspace.run == replace(run, entries=run.entries[1::-1])


@pytest.mark.parametrize("run", RUNS)
def test_every_view_of_a_tournament(app, run):
    test = app("tournament")
    test.session_state.workspace.set_tournament(RUNS[run])
    for view in ["Leaderboard", "Units", "Matchups", "Challenge", "Cycles", "Nash", "Import"]:
        test.session_state["tournament-view"] = view
        assert "<img" not in page_text(test.run())


def test_a_bad_saved_file_leaves_the_work_alone(app):
    test = app("save", case_run("handout_1"))
    test.file_uploader[0].set_value(("w.json", b'{"format": "blotto', "text/plain")).run()
    assert "damaged" in test.error[0].value
    assert test.session_state.workspace.run == case_run("handout_1")


@pytest.mark.parametrize("number", range(4))
def test_every_slide_of_every_lesson(app, number):
    test, lesson = app("lessons"), lessons()[number].lesson
    labelled(test.button, lesson.title).click().run()
    for slide in lesson.slides:
        assert html.escape(slide.sentence) in page_text(test)
        assert not test.error
        labelled(test.button, "Next").click().run()
    test.session_state.workspace.set_operations([])
    assert "Pick one" in page_text(test.run())


def test_the_lessons_tell_the_truth():
    def steps(saved):
        start = [naive.strategy(entry.rows) for entry in saved.run.entries]
        operations = [(each.kind.value, each.count) for each in saved.run.operations]
        return [
            naive.run(saved.run.game.values, start, operations[:n])
            for n in range(len(operations) + 1)
        ]

    stalling, safety = steps(lessons()[2]), steps(lessons()[3])
    assert [len({a for member in stalling[n] for a in member}) for n in (0, 4, 7)] == [8, 5, 2]
    assert naive.exploitability([4, 3, 2, 1], stalling[-1][0]) == naive.HALF
    assert [6 * naive.exploitability([1, 1, 1], member) for member in safety[0][:3]] == [3, 1, 0]
    assert safety[1][0] == safety[0][3]


@pytest.mark.parametrize("page", PAGES)
def test_every_page_presents(app, page):
    test = app(page).toggle("presenting").set_value(True).run()
    assert "headline" in page_text(test)
    assert '"size":20' in "".join(
        chart.proto.spec for chart in test.get("plotly_chart")
    ) or not test.get("plotly_chart")
