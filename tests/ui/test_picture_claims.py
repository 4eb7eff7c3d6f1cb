"""A picture shows what its words claim, and says what it leaves out."""

import re
from dataclasses import replace

import pytest

from blotto_core import Game, Strategy
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.history import History, ancestry
from blotto_core.course_ga.operations import parse_operations
from blotto_core.evolve import PRESETS
from blotto_core.evolve.loop import Evolution
from blotto_core.matchup import Battle, terms
from blotto_core.roster import Entry
from blotto_core.workspace.lesson import Slide
from blotto_ui.figures.charts.heatmap import step_heatmap
from blotto_ui.figures.charts.timeline import family_tree
from blotto_ui.figures.charts.units import spread_figure
from blotto_ui.figures.drawings.battle import battle_picture
from blotto_ui.figures.drawings.crossover import whole_birth_picture
from blotto_ui.figures.drawings.movement import step_picture
from blotto_ui.figures.drawings.one_birth import STAGES, mating_scene
from blotto_ui.figures.drawings.strategies import strategies_picture, sum_picture
from blotto_ui.figures.slides import slide_picture
from blotto_ui.figures.tables import strategy_table
from blotto_ui.samples import lessons
from tests import naive
from tests.support import GAME, A, B, case_run, naive_steps
from tests.ui.test_pictures import texts

READY = {each.lesson.title: each for each in lessons()}
PLAYS = naive.all_allocations(4, 10)


def ready_slide(title, number):
    ready = READY[title]
    history = History.start(ready.run).replayed(ready.run.operations)
    return slide_picture(ready.lesson.slides[number], lambda: history)


def history_of(names, rows=1, operations=""):
    entries = tuple(
        Entry(name, tuple((play, 1.0) for play in PLAYS[n * rows :][:rows]))
        for n, name in enumerate(names)
    )
    return History.start(Run(GAME, entries)).replayed(parse_operations(operations.split()))


def test_the_equilibrium_on_its_slide_has_all_nine_rows():
    shown = texts(ready_slide("What an equilibrium buys", 0))
    rows = shown[shown.index("2 · equilibrium") : shown.index("3 · counter")]
    chances = [float(each[:-1]) for each in rows if each.endswith("%")]
    assert sorted(chances) == [8.3] * 6 + [16.7] * 3
    assert not any("Showing" in each for each in shown)


def test_pictures_say_what_they_leave_out():
    long, crowd = history_of("ab", rows=10), history_of([f"s{n}" for n in range(50)])
    assert "Showing rows 1 to 14 of 20" in slide_picture(Slide("", "strategies"), lambda: long)
    assert "Showing pairs 3 to 7 of 100" in slide_picture(Slide("", "sum", terms=7), lambda: long)
    assert "likeliest 9 of 10 rows" in strategy_table(GAME, long.steps[0].strategies[0])
    assert "first 14 of 50 strategies" in step_picture(crowd.steps[0], crowd.steps[0])
    assert "mean of a block" in step_heatmap(crowd.steps[0])["layout"]["xaxis"]["title"]["text"]

    child = history_of("ab", operations="-x 2").steps[1].members[-1]
    titles = [
        family_tree(relatives, [child])["layout"]["xaxis"]["title"]["text"]
        for relatives in ([child], ancestry([child], 9))
    ]
    assert ["not shown" in each for each in titles] == [True, False]

    evolution = Evolution(GAME, replace(PRESETS["classic"], size=30))
    breeding = evolution.breed(first := evolution.first())
    wheel, turnover = (mating_scene(GAME, evolution.settings, first, breeding, n) for n in (0, 4))
    assert "Showing 12 of 30 members" in wheel.picture
    assert "Showing members 0 to 19 of 30" in turnover.picture


def test_a_mutation_is_claimed_only_where_something_is_boxed():
    game, idle = Game([1, 2, 3, 4], 10), 0
    evolution = Evolution(game, replace(PRESETS["classic"], seed=0))
    generation = evolution.first()
    for _ in range(28):
        breeding = evolution.breed(generation)
        for number, mating in enumerate(breeding.matings):
            stage = number * len(STAGES) + STAGES.index("Mutation")
            scene = mating_scene(game, evolution.settings, generation, breeding, stage)
            assert ("boxes show" in scene.sentence) == ('class="changed"' in scene.picture)
            for order, child in zip(("first", "second"), mating.children, strict=True):
                claim = re.search(rf"In the {order} child[^.]*|$", scene.sentence)[0]
                assert ("drops" in claim) == (len(child.grown) < len(child.dealt))
                assert ("adds" in claim) == (len(child.grown) > len(child.dealt))
            idle += "was tried" in scene.sentence
        generation = evolution.after(generation)
    assert idle


def test_battlefields_names_are_whole_where_there_is_room():
    names = ["Ohio", "North Carolina", "Pennsylvania", "Nevada", "Michigan"]
    game, play = Game([18, 15, 20, 6, 16], 10, names), (2, 2, 2, 2, 2)
    even = Strategy.pure(play)
    for picture in (
        battle_picture(Battle(game, play, play), "ab"),
        strategies_picture(game, ["a"], [even], slice(1)),
        sum_picture(game, terms(game, even, even, slice(1)), "ab", "= 1/2"),
        strategy_table(game, even),
    ):
        assert [name for name in names if f">{name}<" not in picture] == []
    ticks = spread_figure(game, [("a", even)])["layout"]["xaxis"]["ticktext"]
    assert list(ticks[1:3]) == ["North<br>Carolina<br>15", "Pennsylvania<br>20"]


def test_names_that_differ_at_the_end_differ_on_the_heatmap():
    step = history_of([f"my_long_strategy_number_{n}" for n in "xyz"]).steps[0]
    ticks = step_heatmap(step)["layout"]["yaxis"]["ticktext"]
    assert [(each[:6], each[-1]) for each in ticks] == [
        (f"{number} · my", end) for number, end in enumerate("xyz")
    ]


def test_a_crossovers_columns_have_headings():
    shown = " | ".join(texts(whole_birth_picture(A, B, "ab")))
    headings = "row | allocation | weight | probability"
    assert f"Parent A: a | {headings} | A0 | [4 2 2 2] | 4 | 66.7% | A1" in shown
    assert f"sorted | {headings} | 0 | [4 2 2 2] | 4 | 57.1% | 1 | [5 0 4 1] | 3 | 42.9%" in shown


@pytest.mark.parametrize("number", [0, 1])
def test_the_start_and_an_ordering_show_each_members_fitness(number):
    run = case_run("handout_2")
    steps = History.start(run).replayed(run.operations).steps
    shown = texts(step_picture(steps[0], steps[number]))
    expected = naive.fitness(run.game.values, naive_steps(run)[number])
    assert "fitness" in shown
    assert [each for each in shown if re.fullmatch(r"\d+\.\d{3}", each)] == [
        f"{float(each):.3f}" for each in expected
    ]


def test_the_wheel_calls_the_sum_fitness_and_the_mean_a_win_rate():
    shown = texts(ready_slide("One birth", 0))
    best = [shown[shown.index(heading) + 1] for heading in ("fitness", "win rate", "chance")]
    assert best == ["2.125", "0.708", "40.0%"]


def test_the_wheels_fitness_is_rounded_as_a_program_prints_it():
    evolution = Evolution(GAME, PRESETS["classic"])
    breeding = evolution.breed(first := evolution.first())
    shown = texts(mating_scene(GAME, evolution.settings, first, breeding, 0).picture)
    sums = naive.fitness(GAME.values, [naive.strategy(each.rows) for each in first.members])
    assert shown[shown.index("fitness") + 1 :][:12] == [f"{float(each):.3f}" for each in sums[:12]]


def test_the_triangle_marks_the_even_mixture():
    _, corners, *others = ready_slide("Why a cycle circles", 2)["data"]
    (even,) = (each for each in others if "name" in each and each["name"] == "even mixture")
    assert [even[side][0] for side in "xy"] == pytest.approx([sum(corners[s]) / 3 for s in "xy"])
