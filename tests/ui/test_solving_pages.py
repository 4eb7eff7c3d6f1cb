import json
import re
from dataclasses import replace

import nashpy
import numpy as np
import pytest

from blotto_core import Game
from blotto_core.course_ga.engine import Run
from blotto_core.roster import Entry
from blotto_core.rules import BattleRules, Course
from blotto_core.solve.near_equilibrium import MOST_SUPPORT
from blotto_ui.room import host
from blotto_ui.tasks.solving import Solving
from tests import naive, naive_rules
from tests.core.test_unequal import full_matrix, plain_lp
from tests.support import GAME, A, case_run, labelled, page_text
from tests.ui.screen import click, eventually, everything_drawn, figures, finished
from tests.ui.test_pictures import texts

SMALL = Run(Game([1, 1, 1], 6), (Entry("mine", (((2, 2, 2), 1.0),)),))


def named(traces, name):
    return next(trace for trace in traces if trace.get("name") == name)


def size_and_nearness(test):
    title = page_text(test).partition(" allocations, exploitability at least ")
    return title[0].rpartition(">")[2], float(title[2].partition("<")[0])


@pytest.mark.slow
def test_the_handouts_game_stays_on_win_and_keeps_the_best_so_far(app, tab):
    test = finished(app("equilibrium", case_run("handout_2")))
    first = size_and_nearness(test)
    assert "near-equilibrium for win. Not exact" in page_text(test)
    assert "this mixture cannot beat it" not in page_text(test)
    assert f"at least {first[1]} (a lower bound" in page_text(click(app("play"), "Play the round"))

    click(test, "Get nearer")
    assert size_and_nearness(test) == first
    longer = next(each.name for each in tab.activities.listed() if each.status.is_live)
    eventually(lambda: (now := tab.activities.get(longer, Solving)) and len(now.gaps) > 2)
    nearer = size_and_nearness(click(test, "Cancel"))
    assert nearer[1] < first[1]
    assert size_and_nearness(app("equilibrium")) == nearer


def test_the_largest_near_equilibrium_may_enter_a_room():
    assert host._MARKED_ROWS.most >= MOST_SUPPORT


@pytest.mark.slow
def test_budgets_draws_the_values_of_a_plain_lp(app):
    test = finished(app("equilibrium", SMALL, choices={"equilibrium-task": "budgets"}))
    curve, _ = figures(test)
    values = [plain_lp(full_matrix([1, 1, 1], 6, units, "win")[2]) for units in range(13)]
    assert named(curve, "exact")["x"] == list(range(13))
    assert named(curve, "exact")["y"] == pytest.approx(values, abs=1e-6)
    assert f"With 6 units against 5, best play wins {values[5]:.1%}." in page_text(test)

    labelled(test.number_input, "Opponent's units").set_value(0).run()
    assert "you always win" in page_text(test)
    _, given_up = figures(test)
    assert named(given_up, "weaker, 0 units")["y"] == [1, 1, 1]


@pytest.mark.slow
def test_a_handicap_has_its_own_opponents_and_its_own_match(app, tab):
    def rounds(**choices):
        test = app("play", choices={"match-view": "rounds"} | choices)
        return [each.value for each in test.text if " against [" in each.value]

    click(app("play", SMALL), "Play the round")
    test = labelled(app("play").number_input, "The opponent's units").set_value(4).run()
    value = plain_lp(full_matrix([1, 1, 1], 6, 4, "win")[2])
    assert f"first side wins {value:.0%}" in page_text(test)
    assert "mine" not in labelled(test.selectbox, "Opponent").options
    for opponent in ("equilibrium", "the learner", "spoiler (archetype)"):
        test = app("play", choices={"player Opponent": opponent})
        click(click(test, "Play the round"), "Play the round")
        answers = [line.split("[")[2].split("]")[0].split(",") for line in rounds()]
        assert [sum(map(int, each)) for each in answers] == [4, 4]
    review = page_text(app("play", choices={"match-view": "review"}))
    assert sum(map(int, review.split("moves, [")[1].split("]")[0].split(","))) == 4
    assert len(rounds(**{"handicap against 6": 6, "player Opponent": "equilibrium"})) == 1

    choices = {"play-view": "two-players", "player First player": "equilibrium", "rounds": 5}
    (duel,) = figures(app("play", choices=choices | {"handicap against 6": 4}))
    assert duel[1]["y"] == pytest.approx([value] * 5, abs=1e-6)


def test_dynamics_draws_nashpys_shares_and_the_triangle(app):
    run = case_run("tied_cycle")
    test = app("equilibrium", replace(run, operations=()), 0, {"equilibrium-task": "dynamics"})
    triangle, lines = figures(test)
    members = [naive.strategy(each.rows) for each in run.strategies]
    table = [[float(naive.expected(run.game.values, a, b)) for b in members] for a in members]
    theirs = nashpy.Game(np.array(table)).replicator_dynamics([0.6, 0.2, 0.2], lines[0]["x"])
    assert [line["name"] for line in lines] == run.names
    assert np.transpose([line["y"] for line in lines]) == pytest.approx(theirs, abs=1e-4)
    assert triangle[2]["y"] == pytest.approx(theirs[:, 0] * 3**0.5 / 2, abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("model", ["replicator", "moran", "fictitious-play"])
def test_dynamics_of_a_class_hides_names_and_finds_a_cycle(app, tab, model):
    run = case_run("tied_cycle")
    entries = [replace(each, name=f"Ada {n}") for n, each in enumerate(run.entries * 3)]
    tab.edit(lambda document: document.with_tournament(replace(run, entries=tuple(entries))))
    tab.set_view(hide_names=True)
    choices = {"equilibrium-task": "dynamics", "dynamics-source": "class", "dynamics-model": model}
    test = app("equilibrium", choices=choices)
    (lines,) = figures(test)
    assert "Ada" not in everything_drawn(test.main)
    assert named(lines, "the other 3")["y"][0] == pytest.approx(1 / 3, abs=1e-5)
    assert len(figures(app("equilibrium", choices={"dynamics-cycle": True}))[1]) == 3


def test_dynamics_offers_a_cycle_only_where_there_is_none(app):
    choices = {"equilibrium-task": "dynamics"}
    test = app("equilibrium", case_run("tied_cycle"), choices=choices)
    assert "Show a cycle" not in [button.label for button in test.button]
    test = click(app("equilibrium", case_run("handout_1")), "Show a cycle")
    said = next(each.value for each in test.caption if each.value.startswith("Rock"))
    rock, scissors, paper = map(json.loads, re.findall(r"\[.*?\]", said))
    pairs = (rock, scissors), (scissors, paper), (paper, rock)
    assert [naive.payoff(GAME.values, *pair) for pair in pairs] == [1, 1, 1]
    assert [line["name"] for line in figures(test)[1]] == ["rock", "scissors", "paper"]


def test_verify_draws_what_every_allocation_earns_against_one_half(app):
    run = Run(GAME, (Entry("a", A.rows),))
    (chart,) = figures(app("equilibrium", run, choices={"equilibrium-task": "verify"}))
    plays, a = naive.all_allocations(4, 10), naive.strategy(A.rows)
    earned = sorted((float(naive.expected(GAME.values, {x: 1}, a)) for x in plays), reverse=True)
    assert named(chart, "beats it")["y"] == pytest.approx([e for e in earned if e > 0.5])
    assert named(chart, "does not beat it")["y"] == pytest.approx([e for e in earned if e <= 0.5])
    assert named(chart, "one half")["y"] == [0.5, 0.5]
    large = finished(app("equilibrium", case_run("handout_2")))
    assert "2,000 random ones, best first (one in 6 is drawn)" in everything_drawn(large.main)


def test_find_shows_a_small_games_program_under_a_courses_rules(app, tab):
    test = app("equilibrium", Run(Game([4, 3, 2], 3), ()), choices={"program-step": "payoffs"})
    tab.edit(lambda document: document.with_course(Course(BattleRules(lead=2))))
    matrix = " ".join(texts(next(m.value for m in test.run().markdown if "<svg" in m.value)))
    plays = naive.all_allocations(3, 3)[::-1]
    for name, other in zip("ABCDEFGHJK", plays, strict=True):
        column = (naive_rules.payoff([4, 3, 2], own, other, {"lead": 2}) for own in plays)
        assert " ".join([name, *map(str, column)]).replace("1/2", "½") in matrix


@pytest.mark.parametrize("task", ["find", "verify", "budgets"])
def test_a_refused_objective_is_one_sentence_and_another_can_be_chosen(app, tab, task):
    tab.edit(lambda d: d.with_run(SMALL).with_course(Course(BattleRules(ties="nobody"))))
    for objective, why in ("lottery", "only with the published rules"), ("score", "total"):
        test = app("equilibrium", choices={"equilibrium-task": task, "objective": objective})
        assert ([why in each.value for each in test.info], len(test.error)) == ([True], 0)
        assert labels(test) == set()
    labelled(test.button_group, "Objective").set_value("win").run()
    assert (bool(figures(finished(test))), len(test.error)) == (True, 0)


def labels(test):
    return {button.label for button in test.button} & {"Cancel", "Continue", "Retry"}


@pytest.mark.slow
def test_a_solve_that_is_cancelled_again_and_again_continues_to_an_exact_result(app, tab):
    test = app("equilibrium", Run(Game([1, 2, 3, 4, 5], 16), ()))
    for _ in range(3):
        click(test, "Cancel")
        test = app("equilibrium")
        assert labels(test) == {"Continue"}
        # If the solve had got as far as a result, that comes first.
        assert any("You stopped this" in each.value for each in test.caption)
        assert not re.search("near-equilibrium|this mixture cannot beat it", page_text(test))
        assert labels(click(test, "Continue")) == {"Cancel"}
    assert "An equilibrium for win" in page_text(finished(test))
    assert labels(test) == set()


@pytest.mark.slow
def test_a_solve_waits_for_newer_ones_and_says_so(app, tab):
    app("equilibrium", Run(Game([1, 2, 3, 4, 5, 6], 24), ()))
    test = app("equilibrium", choices={"equilibrium-task": "budgets"})
    labelled(test.number_input, "Opponent's units").increment().run()
    test = app("equilibrium", choices={"equilibrium-task": "find"})
    assert "Waiting until your newer work" in test.caption[0].value
    assert "near-equilibrium" not in page_text(test)
    assert labels(click(test, "Continue")) == {"Cancel"}


def test_a_paste_for_another_game_does_not_hide_the_equilibrium(app, tab):
    tab.activities.keep("text own strategy", "Pasted", "5,5,0,0,1")
    test = app("equilibrium", SMALL, choices={"equilibrium-strategy": -1})
    assert "your strategy" in test.error[0].value
    assert "An equilibrium for win" in page_text(test)


@pytest.mark.slow
def test_every_generation_slid_to_gets_its_charts_and_one_generation_goes_on_from_it(app):
    test = finished(app("evolve", case_run("handout_1")))
    for number in (7, 13, 21, 33, 7):
        test.slider[0].set_value(number).run()
    assert "Generation 7." in page_text(finished(test))
    assert "Generation 8." in page_text(finished(click(test, "One generation")))
    assert test.slider[0].max == 50


@pytest.mark.slow
def test_a_cancelled_comparison_keeps_its_curves(app):
    test = app("evolve", case_run("handout_1"), choices={"evolve-view": "compare-presets"})
    eventually(lambda: figures(test.run()))
    (curves,) = figures(click(test, "Cancel"))
    assert (len(named(curves, "classic")["y"]), labels(test)) == (151, {"Continue"})
    assert "of 15 are done" in page_text(test)
