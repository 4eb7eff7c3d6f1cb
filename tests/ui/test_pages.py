import random
import re
from dataclasses import replace

import numpy as np
import pytest

from blotto_core import Game
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.roster import Entry, Roster
from tests import naive
from tests.naive_rules import printed
from tests.support import (
    GAME,
    HOSTILE_NAMES,
    PAGES,
    A,
    B,
    case_output,
    case_run,
    labelled,
    naive_steps,
    page_text,
)
from tests.ui.screen import click, eventually, everything_drawn, figures, finished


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


RUNS["empty"] = Run(GAME, ())
# What each page is for: a pattern that neither an error box nor a spinner would bring.
MAIN_PICTURES = {
    "start": "worth 4",
    "check": "BlottoGA ",
    "crossover": "<svg",
    "equilibrium": r"allocations?, exploitability|Exploitability so far",
    "evolve": r"Generation \d+\. Best so far",
    "lessons": "<svg",
    "matchups": "<svg",
    "play": "Units left|exploitability at least",
    "room": "Open a room",
    "save": "INDIVIDUAL 0",
    "set_up": ">weight<",
    "step_through": r"type\W+heatmap",
    "tournament": "Try a generated class",
}


@pytest.mark.slow
@pytest.mark.parametrize("run", RUNS)
def test_every_page_draws_every_kind_of_run(app, run):
    def is_drawn():
        assert [each.value for each in (*test.exception, *test.error)] == [], page
        return run == "empty" or re.search(MAIN_PICTURES[page], everything_drawn(test.main))

    test = app("start", RUNS[run], len(RUNS[run].operations))
    for page in PAGES:
        test.switch_page(f"{page}.py").run()
        eventually(lambda: is_drawn() or not test.run())
        assert 'class="headline"' in page_text(test), page
        assert "<img" not in page_text(test), page
        if page in ("set_up", "step_through", "matchups", "save", "play"):
            assert f"Game: {RUNS[run].game.units:,} unit" in page_text(test), page


def named(traces, name):
    return next(trace for trace in traces if trace.get("name") == name)


def test_the_steppers_figures_hold_the_rules_numbers(app):
    run = RUNS["handout"]
    steps, test = naive_steps(run), app("step_through", run)
    tables = [
        [[float(naive.expected(run.game.values, a, b)) for b in step] for a in step]
        for step in steps
    ]
    rates = [[(sum(row) - 0.5) / (len(row) - 1) for row in table] for table in tables]
    assert all(f">{rate:.1%}<" in everything_drawn(test.main) for rate in rates[0])
    for table in tables:
        assert np.allclose(figures(test)[-1][0]["z"], table, atol=1e-6)
        click(test, "Next")
    fitness = figures(app("step_through", choices={"trend": "fitness"}))[-1]
    assert named(fitness, "best")["y"] == pytest.approx(list(map(max, rates)))
    variety = figures(app("step_through", choices={"trend": "variety"}))[-1]
    assert named(variety, "strategies")["y"] == list(map(len, steps))
    for ahead, shown in ((False, 3), (True, 8)):
        test = app("step_through", run, 2, {"trend": "fitness", "later-steps": ahead})
        assert named(figures(test)[-1], "best")["x"] == list(range(shown))
    alive = [len({allocation for member in step for allocation in member}) for step in steps]
    assert named(variety, "distinct allocations")["y"] == alive


def test_the_exploitability_figure_holds_the_rules_numbers(app):
    test = finished(app("step_through", case_run("handout_1"), choices={"trend": "exploitability"}))
    both = {allocation: weight for each in (A, B) for allocation, weight in each}
    gap = naive.exploitability(GAME.values, naive.strategy(both.items()))
    assert named(figures(test)[-1], "leader")["y"] == [0.5]
    assert named(figures(test)[-1], "population")["y"] == pytest.approx([gap])


@pytest.mark.slow
def test_the_comparison_shows_that_crossover_alone_invents_nothing(app):
    choices = {"evolve-view": "compare-presets", "presets": ["classic", "crossover alone"]}
    choices["measure"] = "allocations-tried"
    (traces,) = figures(finished(app("evolve", case_run("handout_1"), choices=choices)))
    alone, classic = (named(traces, name)["y"] for name in ("crossover alone", "classic"))
    assert set(alone) == {classic[0]}
    assert classic[-1] > classic[0]


@pytest.mark.slow
@pytest.mark.parametrize("run", ["handout", "crowd", "alone"])
@pytest.mark.parametrize("view", ["fitness", "variety", "family"])
def test_every_view_of_every_step(app, run, view):
    test = app("step_through", RUNS[run], choices={"trend": view})
    for step in range(1, len(RUNS[run].operations) + 1):
        assert f"Step {step} of" in page_text(click(test, "Next"))
        assert len(figures(test)) + everything_drawn(test.main).count("<svg") == 2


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
    assert test.switch_page("save.py").run().code[1].value == case_output("all_parents").strip()


@pytest.mark.parametrize("values", ["4 3 2", "4 3 2 x", "4 3 2 0", ""])
def test_bad_values_lose_nothing(app, tab, values):
    test = app("set_up", case_run("handout_1"))
    labelled(test.text_input, "Battlefield values").set_value(values).run()
    assert "expected" in test.error[0].value
    assert tab.run == case_run("handout_1")


def test_exported_text_loads_again(app, tab):
    test = app("set_up")
    test.file_uploader[0].set_value([("out.txt", case_output("handout_1").encode(), "text/plain")])
    assert "only the printed decimals" in test.run().success[0].value
    assert tab.run.entries[0].strategy == A


def test_uploads_say_which_values_they_were_given(app):
    test = app("set_up")
    test.file_uploader[0].set_value([("x.in", b"1" + b" 2" * 10, "text/plain")]).run()
    assert "we used 10 9 8 7 6 5 4 3 2 1" in test.success[0].value


def test_reorder_and_remove(app, tab):
    run = case_run("tied_cycle")
    test = click(app("set_up", run), "Down")
    [button for button in test.button if button.label == "Remove"][2].click().run()
    assert tab.run == replace(run, entries=run.entries[1::-1])


@pytest.mark.slow
@pytest.mark.parametrize("run", [name for name in RUNS if name != "empty"])
def test_every_view_of_a_tournament(app, tab, run):
    tab.edit(lambda document: document.with_tournament(Roster(RUNS[run].game, RUNS[run].entries)))
    test = app("tournament")
    for view in [
        "leaderboard",
        "units",
        "matchups",
        "challenge",
        "cycles",
        "nash",
        "import",
        "archetypes",
    ]:
        tab.choose("tournament-view", view)
        assert "<img" not in page_text(test.run())
        assert not test.error
        if view in ("import", "archetypes"):
            assert any(each.label.startswith("Back to the") for each in test.button)
        else:
            assert labelled(test.button_group, "View").value == view
            assert re.search(rf"leads? {len(RUNS[run].entries)} entr", page_text(test))


def test_a_bad_saved_file_leaves_the_work_alone(app, tab):
    test = app("save", case_run("handout_1"))
    test.file_uploader[0].set_value(("w.json", b'{"format": "blotto', "text/plain")).run()
    assert "damaged" in test.error[0].value
    assert tab.run == case_run("handout_1")


def test_save_exports_the_final_population_until_another_is_chosen(app):
    test = app("save", case_run("handout_2"), 1)
    assert test.code[1].value == case_output("handout_2").strip()
    labelled(test.selectbox, "Population").set_value(2).run()
    assert test.code[0].value.endswith("e.in -o -d 1")
    assert test.code[1].value == printed(naive_steps(case_run("handout_2"))[2], {}).strip()


def test_hide_names_is_offered_where_there_are_names_or_it_is_on(app, tab):
    def offered():
        pages = ("start", "step_through", "save", "tournament")
        return [p for p in pages if "Hide names" in [each.label for each in app(p).toggle]]

    click(app("tournament"), "Try a generated")
    assert offered() == []
    tab.edit(lambda document: document.with_tournament(Roster(GAME, RUNS["hostile"].entries)))
    assert offered() == ["save", "tournament"]
    tab.edit(lambda document: document.with_run(case_run("handout_1")))
    assert offered() == ["step_through", "save", "tournament"]
    tab.set_view(hide_names=True)
    assert offered()[0] == "start"
