import html
import json
import math
import re
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from operator import mul

import numpy as np
import pytest

from blotto_core import BlottoError
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.history import History
from blotto_core.dynamics.leading_shares import moran_size
from blotto_core.evolve import evolve
from blotto_core.roster import Entry
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from blotto_core.workspace.saved_file import format_workspace, parse_link
from blotto_ui.figures.scene import Scene, picture_in
from blotto_ui.figures.slides import cover_slide, lesson_scenes, slide_picture
from blotto_ui.samples import lessons
from blotto_ui.state.tab import Tab
from tests import naive
from tests.support import GAME, A, case_run, labelled, naive_steps, page_text
from tests.ui.screen import click, everything_drawn, figures
from tests.ui.test_pictures import texts

READY = {each.lesson.title: each for each in lessons()}


def says(title, *claims):
    """The lesson's sentences hold these phrases, in which the numbers were worked out apart."""
    sentences = " ".join(slide.sentence for slide in READY[title].lesson.slides)
    assert [claim for claim in claims if claim not in sentences] == []


def words(number):
    return ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"][number]


def fitness(values, members):
    return [sum(naive.expected(values, a, b) for b in members) for a in members]


def test_why_7_12():
    run = READY["Why 7/12"].run
    values, (a, b) = run.game.values, naive_steps(run)[0]
    pairs = [
        ({x: 1}, {y: 1}, a[x] * b[y] / sum(a.values()) / sum(b.values())) for x in a for y in b
    ]
    adds = [chance * naive.expected(values, x, y) for x, y, chance in pairs]
    first = naive.expected(values, *pairs[0][:2], "score")
    says(
        "Why 7/12",
        f"ends {float(first)} to {float(10 - first)}, and comes up {pairs[0][2]} of",
        f"wins its first pair, which comes up {adds[2]} of",
        f"{' + '.join(map(str, adds))} = {sum(adds)}.",
        f"the other {naive.expected(values, b, a)}.",
    )
    assert (pairs[1][2], adds[1], adds[3] / pairs[3][2]) == (Fraction(1, 3), 0, naive.HALF)


def test_one_generation():
    run = READY["One generation"].run
    steps = naive_steps(run)
    born = steps[2][len(steps[1]) :]
    says(
        "One generation",
        f"{words(len(steps[0])).title()} strategies",
        f"{run.names[steps[0].index(steps[1][0])]} wins most",
        f"so {words(len(born))} children",
        f"child {born.index(steps[3][0]) + 1} is individual 0",
        f"back to {words(len(steps[4]))}.",
    )
    scores = fitness(run.game.values, steps[2])
    assert scores[steps[2].index(steps[3][0])] > max(scores[:2])


def test_why_crossover_alone_stalls():
    steps = naive_steps(READY["Why crossover alone stalls"].run)
    start, one, two = (len({a for member in steps[n] for a in member}) for n in (0, 4, 7))
    says(
        "Why crossover alone stalls",
        f"with {words(start)} distinct",
        f"one generation {words(one)} are left",
        f"the other {words(start - one)} back",
        f"two generations {words(two)} are left",
        f"All {words(steps[7].count(steps[7][0]))} survivors",
    )
    assert steps[-1] == steps[7]
    assert naive.exploitability([4, 3, 2, 1], steps[-1][0]) == naive.HALF


def test_what_an_equilibrium_buys():
    run = READY["What an equilibrium buys"].run
    start, ordered = naive_steps(run)
    best_replies = [naive.HALF + naive.exploitability([1, 1, 1], each) for each in start[:3]]
    says(
        "What an equilibrium buys",
        f"{words(run.game.units).title()} units on {words(run.game.battlefields)} equal",
        f"Always playing {' '.join(map(str, *start[0]))} is fatal",
        f"still wins {best_replies[1]}.",
        f"{run.names[start.index(ordered[0])]}, a newcomer that always plays "
        f"{' '.join(map(str, *ordered[0]))}, exploits",
    )
    assert best_replies[::2] == [1, naive.HALF]


def test_one_birth():
    run, slides = READY["One birth"].run, READY["One birth"].lesson.slides
    ranked = naive.run(run.game.values, naive_steps(run)[0], [("-o", 0)])
    generations = evolve(run.game, slides[0].settings, start=run.strategies)
    next(generations)
    after = [naive.strategy(each.rows) for each in next(generations).members]
    first, second = naive.children(ranked[0], ranked[3])
    mutated = {(4, 0, 4, 2) if row == (6, 0, 4, 0) else row: second[row] for row in second}
    assert [each in after for each in (ranked[0], first, second, mutated)] == [
        True,
        True,
        False,
        True,
    ]
    assert not any((4, 0, 4, 2) in member for member in ranked)
    says(
        "One birth",
        "best 40% and the worst 10%",
        "members 0 and 3",
        "[6, 0, 4, 0] becomes [4, 0, 4, 2]",
    )

    wheel, _, _, mutation, _ = (slide_picture(each, lambda: History.start(run)) for each in slides)
    assert re.findall(r">([\d.]+)%<", wheel) == ["40.0", "30.0", "20.0", "10.0"]
    assert re.findall(r'class="changed"/><text[^>]*>(\d+)', mutation) == ["6", "0", "4", "2"]


def test_why_a_cycle_circles():
    ready = READY["Why a cycle circles"]
    rock, paper, scissors = (each.allocations[0] for each in ready.run.strategies)
    for winner, loser in ((paper, rock), (scissors, paper), (rock, scissors)):
        assert naive.payoff([1, 1, 1], winner, loser) == 1
    lines, circle, luck, learning = (
        slide_picture(each, lambda: History.start(ready.run))["data"]
        for each in ready.lesson.slides[1:]
    )
    shares = list(zip(*(line["y"] for line in lines), strict=True))
    leaders = [leader for leader, _ in groupby(row.index(max(row)) for row in shares)]
    assert (shares[0], leaders[:4]) == ((0.6, 0.2, 0.2), [0, 1, 2, 0])
    centre = 0.5, 3**0.5 / 6
    paths = [
        list(zip(each[2]["x"], each[2]["y"], strict=True)) for each in (circle, luck, learning)
    ]
    assert min(math.dist(point, centre) for point in paths[0]) > 0.1
    assert paths[1][-1] in zip(luck[1]["x"], luck[1]["y"], strict=True)
    assert math.dist(paths[2][-1], centre) < 0.03
    says("Why a cycle circles", "starts with 60%", f"Among {moran_size(3)} individuals")


def test_from_a_game_to_a_linear_program():
    title = "From a game to a linear program"
    ready, plays = READY[title], naive.all_allocations(3, 2)[::-1]
    assert [each.allocations for each in ready.run.strategies] == [(play,) for play in plays]
    table = [[naive.payoff([4, 3, 2], own, other) for other in plays] for own in plays]
    chances = [Fraction(name in "ABE", 3) for name in "ABCDEF"]
    earned = [sum(map(mul, chances, row)) for row in table]
    assert ([min(row) for row in table], max(earned)) == ([0] * 6, naive.HALF)
    assert [each == naive.HALF for each in earned] == [each > 0 for each in chances]
    says(title, "2 units", "worth 4, 3 and 2", "A, B and E, each with probability 1/3", "v = 1/2")

    shown = [" ".join(texts(each.picture)) for each in lesson_scenes(ready.lesson, ready.run)]
    _, matrix, _, _, first, program, solution, check, question, answer = shown
    for name, column, chance, earns in zip(
        "ABCDEF", zip(*table, strict=True), chances, earned, strict=True
    ):
        cells = ["½" if each == naive.HALF else str(each) for each in column]
        assert " ".join([name, *cells]) in matrix
        left = " + ".join(map(" ".join, zip(cells, "abcdef", strict=True)))
        assert f"against {name} {left} ≥ v" in program
        assert (f"{left} ≥ v" in first) == (name == "A")
        left = " + ".join(f"{cells[row]} × 1/3" for row in (0, 1, 4))
        assert f"against {name} {left} = {1 - earns} {'=' if chance else '>'} v" in solution
    bars = (f"{p} {e}{' in the solution' * (p > 0)}" for p, e in zip(chances, earned, strict=True))
    assert check.endswith(" ".join([*bars, "v = 1/2"]))
    assert ["an average" in each for each in (question, answer)] == [False, True]


def test_no_two_covers_are_of_one_kind():
    assert len({cover_slide(each.lesson).picture for each in lessons()}) == len(lessons())


@pytest.mark.parametrize("title", READY)
def test_a_copy_is_a_new_lesson_that_outlasts_the_run(app, tab, title):
    ready = READY[title]
    test = click(click(app("lessons"), "New lesson"), "All lessons")
    click(click(test, title), "Make my own copy")
    tab.edit(lambda document: document.with_run(case_run("handout_2")))
    assert {each.title for each in tab.document.own_lessons} == {"My lesson", title}
    scenes = list(lesson_scenes(ready.lesson, ready.run))
    assert list(lesson_scenes(tab.document.own_lesson, tab.run)) == scenes
    click(test, "Show it")
    for scene in scenes:
        assert html.escape(scene.sentence) in page_text(test)
        assert figures(test) or any(scene.picture in each.value for each in test.markdown)
        assert not click(test, "Next").error


def test_a_lesson_that_is_drawn_from_the_run_ends_when_that_changes(app, tab):
    test = click(app("lessons"), "Why 7/12")
    tab.edit(lambda document: document.with_values([1, 1, 1, 9]))
    assert "Pick one" in page_text(test.run())


def add_pictures(test):
    for key in [each.key for each in test.button if each.label == "Add to lesson"]:
        test.button(key).click().run()
    return test


def linked(test):
    return parse_link(test.code[0].value.partition("?w=")[2])


def students_run():
    run = case_run("handout_2")
    named = (replace(e, name=f"Zoe {e.name}", file=f"Zoe_{e.name}.in") for e in run.entries)
    return replace(run, entries=tuple(named))


def test_a_lecturer_makes_edits_and_shares_a_lesson(app, tab):
    def sentences():
        return [slide.sentence[:9] for slide in tab.document.own_lesson.slides]

    click(click(app("start"), "Add to lesson"), "Add to lesson")
    test = app("step_through", choices={"trend": "variety"})
    alive = figures(test)[-1][0]["y"]
    assert "Added to “My lesson”, which now has 3 slides" in add_pictures(test).success[0].value
    assert sentences() == ["A win for", "Ordered b", "8 distinc"]

    test = click(app("lessons"), "Edit")
    test.text_area[2].set_value("<b>Mine</b>").run()
    click(click(test, "Down"), "Remove")
    assert sentences() == ["A win for", "<b>Mine</"]
    shared = linked(test)
    assert (shared.document.run.entries, len(test.code[0].value) < 3000) == ((), True)

    tab.erase()
    tab.open(replace(shared, slide=1))
    test = app("lessons")
    assert "&lt;b&gt;Mine" in page_text(test)
    assert figures(test)[0][0]["y"] == alive


def test_new_rename_and_delete(app, tab):
    def held():
        return {each.title: len(each.slides) for each in tab.document.own_lessons}

    test = click(click(app("lessons"), "New lesson"), "Text slide")
    labelled(test.text_input, "Title").set_value("Week 1").run()
    click(click(test, "All lessons"), "New lesson")
    labelled(test.text_input, "Title").set_value("Week 1").run()
    assert "another of your lessons has that title" in test.error[0].value
    assert "“My lesson”" in add_pictures(app("start")).success[0].value
    test = click(app("lessons"), "All lessons")
    labelled(test.selectbox, "Your lessons").set_value("Week 1").run()
    assert "“Week 1”" in add_pictures(app("start")).success[0].value
    assert held() == {"My lesson": 1, "Week 1": 2}
    click(click(test.run(), "Edit"), "Delete the lesson")
    assert held() == {"My lesson": 1}
    click(test, "Undo")
    assert held() == {"My lesson": 1, "Week 1": 2}


def test_a_question_takes_two_clicks_both_ways_and_outlasts_a_refresh(app, tab):
    def on_screen():
        return texts(next(each.value for each in test.markdown if "<svg" in each.value))

    test = click(click(click(app("lessons"), "New lesson"), "Question"), "Text slide")
    for number, text in enumerate(["Who wins?\n$a$ or <b>?", "Nobody", "The end"]):
        test.text_area[number].set_value(text).run()
    asked, answered = (["Who wins?", "$a$ or <b>?", last] for last in ("?", "Nobody"))
    seen = []
    for button in ("Show it", "Next", "Next", "Next", "Back"):
        click(test, button)
        seen.append(on_screen())
    assert seen == [asked, answered, ["The end"], ["The end"], answered]
    assert Tab(tab.visitor, tab.id).is_answer_shown
    assert "Nobody" not in everything_drawn(click(test, "Back").main)


def test_a_click_that_follows_typing_moves_the_new_words_and_a_repeat_does_nothing(app, tab):
    tab.edit(lambda d: d.with_new_lesson(Lesson("t", tuple(map(Slide, ["1", "2", "3"])))))
    test = click(app("lessons"), "Edit")
    test.text_area[0].set_value("one")
    click(test, "Down")
    key = next(each.key for each in test.button if each.label == "Remove")
    test.button(key).click().run()
    assert [each.sentence for each in tab.document.own_lesson.slides] == ["one", "3"]
    assert key not in [each.key for each in test.button]


@pytest.mark.parametrize(
    ("page", "choices"),
    [
        *(("step_through", {"trend": each}) for each in ("matchups", "strategies", "family")),
        ("step_through", {"trend": "fitness", "later-steps": True}),
        ("matchups", {"matchup-0": 3, "matchup-1": 1, "matchup-order": "best-first"}),
        ("matchups", {"workings": "its-battles", "battles": 2}),
        ("crossover", {}),
        ("crossover", {"birth": 11}),
        ("crossover", {"parents": "two-strategies"}),
    ],
)
def test_a_picture_of_the_run_is_stored_as_the_run_and_the_view(app, tab, page, choices):
    add_pictures(app(page, students_run(), 3, choices))
    assert {slide.run and slide.run.names[0] for slide in tab.document.own_lesson.slides} == {
        "Zoe a"
    }


def test_four_slides_of_the_run_fit_a_link_stay_true_and_obey_hide_names(app, tab):
    run = students_run()
    add_pictures(app("step_through", run, 1))
    add_pictures(app("matchups"))
    tab.edit(lambda document: document.with_run(case_run("handout_1")))
    editor = click(app("lessons"), "Edit")
    shared = linked(editor).document
    assert (len(shared.lesson.slides), len(editor.code[0].value) < 2000) == (4, True)
    scenes, ordered = list(lesson_scenes(shared.lesson, shared.run)), naive_steps(run)[1]
    wins = [[float(naive.expected(run.game.values, a, b)) for b in ordered] for a in ordered]
    assert scenes[1].picture["data"][0]["z"] == pytest.approx(np.array(wins), abs=1e-3)
    assert "Zoe b" in scenes[3].sentence

    tab.set_view(hide_names=True)
    hidden = linked(editor.run())
    assert (len(hidden.document.lesson.slides), b"Zoe" in format_workspace(hidden)) == (4, False)
    assert "Zoe" not in everything_drawn(editor.main)
    for button in ("Show it", "Next", "Next", "Next"):
        assert "Zoe" not in everything_drawn(click(editor, button).main)
    assert "entry 2" in page_text(editor)


def test_a_snapshot_with_names_is_withheld_while_they_are_hidden(app, tab):
    choices = {"equilibrium-task": "verify", "equilibrium-strategy": 0}
    add_pictures(app("equilibrium", Run(GAME, (Entry("Zoe a", A.rows),)), choices=choices))
    tab.set_view(hide_names=True)
    editor = click(app("lessons"), "Edit")
    assert "Zoe" not in everything_drawn(editor.main)
    assert "Zoe" not in everything_drawn(click(editor, "Show it").main)
    assert len(editor.get("download_button")) == 0
    assert any("we leave out 1 slide with names" in each.value for each in editor.caption)
    tab.set_view(hide_names=False)
    assert "Zoe a" in everything_drawn(editor.run().main)
    assert not labelled(editor.get("download_button"), "As one HTML file").proto.disabled


def test_opening_a_link_leaves_the_lesson_being_made(app, tab):
    click(app("matchups", case_run("handout_1")), "Add to lesson")
    tab.catch_up()
    own = tab.document.own_lesson
    tab.open(Workspace(Document(case_run("handout_2"), lesson=own)))
    assert (len(own.slides), tab.document.own_lesson) == (1, own)
    assert tab.document.run == case_run("handout_2")


@pytest.mark.parametrize(
    "content",
    [
        "<svg><script>alert(1)</script></svg>",
        '<svg><image href="missing.png"/></svg>',
        '<svg><a href="x"><text>t</text></a></svg>',
        "<svg><text>&x;</text></svg>",
        "<p>no picture</p>",
    ],
)
def test_a_snapshot_of_more_than_shapes_is_refused(app, tab, content):
    lesson = Lesson("t", (Slide("s", Snapshot("drawing", content)),))
    tab.open(Workspace(Document(case_run("handout_1"), lesson=lesson)))
    assert "picture is damaged" in app("lessons").error[0].value


def test_a_snapshot_loses_whatever_could_run_or_fetch():
    tricks = 'onload="x()" style="background:url(x)"'
    drawing = f'<svg {tricks} viewBox="0 0 1 1"><text>&#10;&#10;&lt;b</text></svg>'
    assert (
        picture_in(Snapshot("drawing", drawing))
        == '<svg viewBox="0 0 1 1"><text>  &lt;b</text></svg>'
    )
    traces = [{"type": "image", "source": "x"}, {"type": "bar", "name": '<a href="x">'}]
    chart = json.dumps({"data": traces, "layout": {"images": [{"source": "x"}]}})
    drawn = picture_in(Snapshot("chart", chart))
    assert drawn["data"] == [{"type": "bar", "name": '&lt;a href="x">'}]
    assert "images" not in drawn["layout"]
    with pytest.raises(BlottoError, match="damaged"):
        picture_in(Snapshot("chart", '{"data": [{"type": "bar", "x": {}}], "layout": 3}'))


def test_only_a_picture_that_shows_a_student_counts_as_having_names():
    people = ("Zoe Ames-Featherstonehaugh the Younger", "Li")
    pictures = ["<text>Zoe Am…</text>", {"data": [{"name": "Li"}]}, "<text>Linear</text>"]
    assert [Scene("", "", each).mentions(people) for each in pictures] == [True, True, False]
