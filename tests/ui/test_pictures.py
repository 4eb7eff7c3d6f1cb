"""The numbers and names in the pictures."""

import re
from collections import Counter
from dataclasses import replace
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blotto_core import BlottoError, Game
from blotto_core.evolve import PRESETS
from blotto_core.evolve.loop import Evolution
from blotto_core.evolve.operators import SELECTIONS, selection_chances
from blotto_core.matchup import Battle
from blotto_core.roster import Entry, Roster
from blotto_ui.figures.drawings.battle import battle_picture
from blotto_ui.figures.drawings.one_birth import STAGES, mating_scene
from blotto_ui.figures.style import shortened
from blotto_ui.samples import samples
from tests import naive
from tests.support import GAME, case_run, labelled, page_text
from tests.ui.screen import click, everything_drawn, finished


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter("text")]


def drawings(test):
    return [
        texts(re.search("<svg.*</svg>", each.value)[0])
        for each in test.markdown
        if "<svg" in each.value
    ]


def test_a_battle_shows_who_takes_what_and_the_score():
    shown = texts(battle_picture(Battle(GAME, (4, 2, 2, 2), (1, 2, 4, 3)), ("a", "b")))
    assert " | ".join(shown) == (
        "worth 4 | 4 ✓ | 1 | worth 3 | 2 = | 2 = | worth 2 | 2 | 4 ✓ | worth 1 | 2 | 3 ✓ | "
        "a | 5.5 | points | winner | b | 4.5 | points"
    )


def test_the_first_page_judges_only_a_whole_allocation(app):
    test = app("start")
    assert test.info[0].value == "A win for you, by 5.5 points to 4.5."
    labelled(test.number_input, "Harbour").set_value(1).run()
    assert (test.warning[0].value, "winner" in drawings(test)[0]) == ("Place 1 unit more.", False)
    for typed, said in ((12, "That is 9 units too many."), (-1, "A battlefield cannot get fewer")):
        labelled(test.number_input, "Mill").set_value(typed).run()
        assert (test.warning[0].value.startswith(said), len(test.info)) == (True, 0)
        assert not re.search("winner|✓", " ".join(drawings(test)[0]))
    labelled(test.number_input, "Mill").set_value(3).run()
    assert test.info[0].value == "A win for the Colonel, by 5.5 points to 4.5."


@given(st.lists(st.text("ab_1", max_size=40), max_size=12), st.integers(8, 16))
def test_shortened_names_stay_distinct(names, longest):
    labels = shortened(names, longest)
    assert len(set(labels)) >= len(set(names))
    assert all(len(label) <= longest for label in labels)


def test_names_are_cut_where_they_are_alike():
    assert shortened(["strategy_number_3", "strategy_number_4"], 12) == [
        "strateg…er_3",
        "strateg…er_4",
    ]
    assert shortened(["Pennsylvania", "Ohio"], 8) == ["Pennsyl…", "Ohio"]


@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_wheels_slices_are_the_selections_odds(selection):
    rng = Random(0)
    drawn = Counter(SELECTIONS[selection](12, rng) for _ in range(20_000))
    assert selection_chances(selection, 12) == pytest.approx(
        [drawn[n] / 20_000 for n in range(12)], abs=0.01
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_every_stage_of_every_birth_can_be_drawn(preset):
    evolution = Evolution(GAME, replace(PRESETS[preset], size=21))
    breeding = evolution.breed(first := evolution.first())
    assert Counter(breeding.members) == Counter(evolution.after(first).members)
    for position in range(len(STAGES) * len(breeding.matings)):
        scene = mating_scene(GAME, evolution.settings, first, breeding, position)
        assert (scene.title, len(texts(scene.picture)) > 4) == (STAGES[position % 5], True)


@pytest.mark.slow
def test_births_lead_on_to_the_next_generation(app):
    test = finished(app("evolve", case_run("handout_1"), choices={"evolve-view": "one-birth"}))
    assert "9.5% for the best, 0.5% for the worst" in page_text(test)
    for _ in range(10):
        if "Skip to a mutation" not in [each.label for each in test.button]:
            break
        assert re.search("child, mutation|was tried", page_text(click(test, "Skip to a mutation")))
    finished(click(test, "Skip to the next generation"))
    assert "From generation 1, birth 1 of 10" in [each.value for each in test.text]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "choices"),
    [
        ("set_up", {}),
        ("step_through", {"trend": "strategies"}),
        ("matchups", {"workings": "its-battles"}),
        ("matchups", {}),
        ("play", {"player Opponent": "member 0"}),
        ("evolve", {"evolve-charts": "units"}),
        ("equilibrium", {"objective": "lottery"}),
        ("tournament", {"tournament-view": "archetypes"}),
    ],
)
def test_battlefields_names_are_shown(app, page, choices):
    drawn = everything_drawn(finished(app(page, samples()["campaign"].run, choices=choices)).main)
    assert [name for name in ("Ohio", "Michigan", "Nevada") if name not in drawn] == []


def test_names_outlast_new_values_and_leave_a_match_alone(app, tab):
    test = click(app("play", case_run("handout_1")), "Play the round")
    table = app("set_up")
    for box, text in (("Name", "Ohio"), ("Name 3", " "), ("Name 4", "Castle  3")):
        labelled(table.text_input, box).set_value(text)
    click(table, "Apply")
    assert {"Ohio", "#2", "Castle 3"} <= set(drawings(test.run())[0])
    labelled(table.text_input, "Battlefield values").set_value("1 2 3 4").run()
    labelled(table.text_input, "Value 2").set_value("9")
    click(table, "Apply")
    assert tab.game == Game([1, 9, 3, 4], 10, ["Ohio", "", "", "Castle 3"])
    with pytest.raises(BlottoError, match="40 characters"):
        Game([1], 1, ["x" * 41])


def test_the_stepper_numbers_members_as_blottoga_does(app):
    test = app("step_through", case_run("all_parents"), 1, {"trend": "strategies"})
    assert "child 1 and child 2 as individuals 2 and 3" in page_text(test)
    shown = " ".join(drawings(test)[-1])
    assert "2 · child 1 4 2 2 2 4.000 57.1% 5 0 4 1 3.000 42.9% 3 · child 2" in shown


def test_plays_review_counts_wins_and_draws_and_lists_the_rounds(app, tab):
    test, moves = (
        app("play", case_run("handout_1")),
        [(10, 0, 0, 0), (0, 4, 3, 3), (4, 4, 2, 0)] * 2,
    )
    for move in moves:
        for box, count in zip([b for b in test.number_input if "#" in b.label], move, strict=True):
            box.set_value(count)
        click(test.run(), "Play the round")
    review = page_text(app("play", choices={"match-view": "review"}))
    reply = tuple(map(int, re.search(r"moves, \[(.*?)\]", review)[1].split(",")))
    results = Counter(2 * naive.expected(GAME.values, {reply: 1}, {move: 1}) for move in moves)
    assert f"won {results[2]}, drawn {results[1]} and lost {results[0]}." in review
    rounds = [each.value for each in app("play", choices={"match-view": "rounds"}).text]
    assert [line[:23] for line in rounds[-2:]] == [
        "2. [0, 4, 3, 3] against",
        "1. [10, 0, 0, 0] agains",
    ]


def test_play_and_set_up_mean_one_spoiler(app, tab):
    click(app("set_up", case_run("handout_1")), "spoiler")
    test = click(app("play", choices={"player Opponent": "spoiler (archetype)"}), "Play the round")
    assert f"against {list(tab.run.entries[-1].rows[0][0])}" in everything_drawn(test.main)


def test_a_score_that_ends_in_a_half_reads_the_same_everywhere(app, tab):
    plays = [(10, 0, 0, 0), (0, 10, 0, 0), (0, 0, 10, 0), (0, 0, 0, 10), (0, 0, 5, 5)]
    entries = tuple(Entry(str(play), ((play, 1.0),)) for play in plays)
    tab.edit(lambda document: document.with_tournament(Roster(GAME, entries)))
    test = app("tournament", choices={"rank-by": "by-points"})
    # 5.5, 6, 6.5 and 5.5 points: 5.875.
    assert "with 5.88 points" in page_text(test)
    assert test.dataframe[0].value.iloc[0].tolist() == [
        1,
        str(plays[0]),
        5.88,
        "4-0-0",
        10,
        0,
        0,
        0,
    ]
    assert '"label": "worth 4"' in test.dataframe[0].proto.columns
    test = app("tournament", choices={"tournament-view": "challenge"})
    mine = sum(naive.expected(GAME.values, {(4, 3, 2, 1): 1}, {p: 1}, "score") for p in plays) / 5
    assert labelled(test.metric, "Mean score").value == f"{float(mine):.2f} points"
