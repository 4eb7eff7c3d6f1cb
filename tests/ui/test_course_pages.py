"""The pages under a course's own rules, against tests/naive_rules.py."""

import re
import tomllib
from fractions import Fraction

import numpy as np
import pytest

from blotto_core import Game, Strategy
from blotto_core.formats.course_file import course_from_tables
from blotto_core.formats.exports import run_files, zipped
from blotto_core.matchup import Battle
from blotto_core.roster import Entry, Roster
from blotto_core.rules import PUBLISHED, GaRules
from blotto_ui.figures.drawings.battle import battle_picture, battle_sentence
from blotto_ui.figures.drawings.crossover import whole_birth_picture
from blotto_ui.offline import offline_run
from blotto_ui.samples import opening_sample
from tests import naive, naive_rules
from tests.support import GAME, command, labelled, page_text
from tests.ui.screen import click, everything_drawn, figures, finished, send_files
from tests.ui.test_pictures import drawings, texts

TOML = b"""[battle]
lead = [2, 1, 2, 1]
ties = "nobody"
streak = 2
[ga]
crossover = "halves"
pairs = "neighbours"
decimals = 1
"""
TABLES = tomllib.loads(TOML.decode())
COURSE, RULES = course_from_tables(TABLES), TABLES["battle"] | TABLES["ga"]
START = [naive.strategy(entry.rows) for entry in opening_sample().entries]


@pytest.fixture
def course(tab):
    tab.edit(lambda document: document.with_course(COURSE))


@pytest.mark.parametrize(
    ("rules", "remark", "why"),
    [
        ({"ties": "nobody"}, "nobody", "Nobody got the points of #4."),
        ({"lead": 2}, "lead too small", "The lead was too small at #1."),
        ({"ratio": 3}, "lead too small", "The lead was too small at #1 and #2."),
        ({"streak": 3}, "given for 3 in a row", "After 3 in a row, #4 and #5 went to a."),
        ({"first_to": 6}, "not fought: 6 was reached", "The battle stopped after #3,"),
    ],
)
def test_a_battle_shows_why(rules, remark, why):
    values, own, other = [1, 2, 3, 4, 5], (3, 3, 3, 1, 2), (2, 1, 0, 1, 8)
    battle = Battle(Game(values, 12, rule=rules), own, other)
    shown, points = (
        " ".join(texts(battle_picture(battle, "ab"))),
        naive_rules.points(values, own, other, rules),
    )
    crowns = (" winner" * (mine > theirs) for mine, theirs in (points, points[::-1]))
    scores = (f"{n} {float(p):g} points{c}" for n, p, c in zip("ab", points, crowns, strict=True))
    assert shown.endswith(" ".join([*scores, remark]))
    assert why in battle_sentence(battle, "ab")


def test_every_rule_is_edited_and_undone(app, tab):
    test = app("set_up")
    for rule, value in RULES.items():
        typed = str(value).strip("[]")
        labelled([*test.text_input, *test.selectbox], f"{rule}:").set_value(typed)
    assert "Whoever takes 2 in a row" in page_text(click(test, "Use these rules"))
    assert tab.run == opening_sample().under(COURSE)
    assert "Other rules" not in page_text(click(test, "Back to the published"))
    assert labelled(click(test, "Undo").text_input, "lead").value == "2 1 2 1"
    assert tab.document.course == COURSE


@pytest.mark.parametrize(
    ("rule", "typed"),
    [("lead", "1.5"), ("ratio", "1,5"), ("streak", "x"), ("first_to", "0"), ("decimals", "7")],
)
def test_a_bad_rule_is_refused_by_name(app, tab, rule, typed):
    test = app("set_up")
    labelled(test.text_input, rule).set_value(typed)
    assert re.search(f"{rule} .*expected", click(test, "Use these rules").error[0].value)
    assert (tab.run, labelled(test.text_input, rule).value) == (opening_sample(), typed)


@pytest.mark.parametrize(
    ("page", "name", "data"),
    [
        ("set_up", "2027.toml", TOML),
        ("tournament", "course.toml.txt", TOML.decode().replace("\n", "\r\n").encode("utf-16")),
        ("save", "rules", b"\xef\xbb\xbf" + TOML),
    ],
    ids=["plain", "Notepad", "no suffix"],
)
def test_any_uploader_takes_a_course_file(app, tab, page, name, data):
    assert (
        "[battle]: 'leed'" in send_files(app(page), [(name, b"[battle]\nleed = 2")]).error[0].value
    )
    assert not send_files(app(page), [(name, data)]).error
    assert tab.document.course == COURSE


def test_a_course_file_may_come_with_strategies(app, tab):
    send_files(app("set_up"), [("mine.in", b"1 4 3 2 1"), ("course.toml", TOML)])
    assert (tab.run.names, tab.game.course) == (["mine"], COURSE)


def test_each_page_names_its_game_and_rules(app, course):
    def said(page):
        return re.search('<p class="game.*?>(.*?)</p>', page_text(app(page)))[1]

    game = "Game: 10 units on values 4, 3, 2, 1."
    assert said("start") == f"{game} This page uses the published rules."
    assert said("save") == f"{game} <b>Other rules:</b> {' '.join(COURSE.sentences)}"
    # Evolve keeps its own crossover, so it must not claim the course's.
    battles_only = f"{game} <b>Other rules:</b> {' '.join(COURSE.battle.sentences)}"
    assert {said(page) for page in ("evolve", "equilibrium", "room")} == {battles_only}
    click(app("tournament"), "Try a generated")  # Its ten battlefields do not fit four leads.
    assert "Game:" not in page_text(app("tournament"))


def test_steps_and_exports_follow_the_rules_and_load_again(app, tab, course, tmp_path):
    test = app("step_through")
    labelled(test.text_input, "All operations").set_value("-x 3 -o -d 2").run()
    final = naive_rules.run(GAME.values, START, [("-x", 3), ("-o", 0), ("-d", 2)], RULES)
    wins = [[float(naive_rules.expected(GAME.values, a, b, RULES)) for b in final] for a in final]
    assert np.allclose(figures(click(test, "Last"))[-1][0]["z"], wins, atol=1e-6)
    rows = drawings(app("step_through", choices={"trend": "strategies"}))[-1]
    weights = [f"{float(w):.1f}" for member in final for _, w in sorted(member.items())]
    assert [each for each in rows if re.fullmatch(r"\d\.\d+", each)] == weights[:12]
    assert "Crossed the neighbours among" in (offline := offline_run(tab.history))
    assert " ".join(COURSE.sentences) in offline

    line, text = (each.value for each in app("save").code[:2])
    files, printed = run_files(tab.run), naive_rules.printed(final, RULES)
    assert (f"{line}\n", f"{text}\n", files["expected.txt"]) == (
        files["command.txt"],
        printed,
        printed,
    )
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert command(*line.split(), cwd=tmp_path).stdout.decode() == printed

    tab.erase()
    labelled((test := app("set_up")).text_input, "Paste a command").set_value(line)
    assert "upload this file first" in click(test, "Load command").error[0].value
    assert tab.document.course == PUBLISHED
    send_files(test, [("run.zip", zipped(files))])
    assert app("save").code[1].value == text
    assert "Loaded 4 files and 3 operations" in click(test, "Load command").success[0].value


def test_the_crossover_drawing_cuts_in_half_and_rounds_as_the_course_prints():
    parents = [{(0, 3): 1.23456, (1, 2): 2, (2, 1): 3}, {(0, 3): 4, (3, 0): 0.55555}]
    drawn = whole_birth_picture(
        *(Strategy(p.items()) for p in parents), "ab", GaRules("halves", decimals=4)
    )
    shown = re.findall(r"\| \d \| \[(\d) (\d)\] \| ([\d.]+)", " | ".join(texts(drawn)))
    children = naive_rules.children(*parents, RULES)
    rows = [(*a, round(float(w), 4)) for child in children for a, w in sorted(child.items())]
    assert [tuple(map(float, row)) for row in shown] == rows


def test_matchups_and_play_score_by_the_rules(app, course):
    test = app("matchups", choices={"matchup-0": 1, "matchup-1": 2})
    assert f"= {naive_rules.expected(GAME.values, START[1], START[2], RULES)} " in page_text(test)
    test = click(app("play", choices={"player Opponent": "member 2"}), "Play the round")
    other = re.search(r"against \[(.*?)\]", everything_drawn(test.main))[1]
    points = naive_rules.points(GAME.values, (4, 3, 2, 1), list(map(int, other.split(","))), RULES)
    shown = drawings(test)[0]
    assert [Fraction(shown[shown.index(side) + 1]) for side in ("you", "no_castle")] == list(points)
    assert "Nobody got the points of" in page_text(test)


def test_a_tournament_is_ranked_by_the_rules_and_outlasts_a_refusal(app, tab, course):
    plays = [allocation for member in START for allocation in member]
    entries = tuple(Entry(str(play), ((play, 1.0),)) for play in plays)
    tab.edit(lambda document: document.with_tournament(Roster(GAME, entries)))
    table = app("tournament").dataframe[0].value
    for name, rate in zip(table["name"], table["result"], strict=True):
        own = next(play for play in plays if str(play) == name)
        wins = sum(naive_rules.payoff(GAME.values, own, p, RULES) for p in plays if p != own)
        assert rate == round(float(100 * wins / 7), 1)
    test = finished(app("tournament", choices={"tournament-view": "units", "rank-by": "by-points"}))
    assert "score" in test.error[0].value
    assert "the class" in [trace.get("name") for trace in figures(test)[0]]
