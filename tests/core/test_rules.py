"""A course's own rules: the file, one battle, many at once, and a run."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blotto_cli import blotto_lab
from blotto_core import BlottoError, Game, expected_payoff
from blotto_core.course_ga.history import History
from blotto_core.course_ga.operations import parse_operations
from blotto_core.formats.course_file import course_from_tables, format_course, parse_course
from blotto_core.game import Objective
from blotto_core.matchup import Battle
from blotto_core.rules import PUBLISHED
from blotto_core.scoring import advantage_table, as_array
from tests import generators, naive, naive_rules
from tests.support import CASES, A, B, case_run, in_process

KNOWN = [
    ({}, 8, 7),
    ({"ties": "nobody"}, 6, 5),
    ({"lead": 2}, 7.5, 7.5),
    ({"lead": 2, "ties": "nobody"}, 5, 5),
    ({"ratio": 3}, 6.5, 8.5),
    ({"streak": 3}, 15, 0),
    ({"first_to": 6}, 6, 0),
]


@pytest.mark.parametrize(("rules", "own", "other"), KNOWN)
def test_the_known_battle(rules, own, other):
    values, sides = [1, 2, 3, 4, 5], ((3, 3, 3, 1, 2), (2, 1, 0, 1, 8))
    assert Battle(Game(values, 12, rule=rules), *sides).points == (own, other)
    assert naive_rules.points(values, *sides, rules) == (own, other)


def test_a_ratio_is_taken_as_it_is_written():
    game = Game([1], 0, rule={"ratio": 1.15})
    assert [Battle(game, (own,), (100,)).result for own in (115, 116)] == [0.5, 1]


@given(st.data())
def test_one_battle_and_many_follow_the_rules(data):
    plain = data.draw(generators.games)
    rules = data.draw(naive_rules.battle_rules(plain.values))
    game = Game(plain.values, plain.units, rule=rules)
    plays = data.draw(st.lists(generators.allocations(game), min_size=2, max_size=4))
    for objective in (Objective.WIN, Objective.SCORE):
        exact = [
            [naive_rules.payoff(game.values, a, b, rules, objective) for b in plays] for a in plays
        ]
        table = advantage_table(game, as_array(plays), as_array(plays), objective)
        assert (table + game.even_result(objective)).tolist() == exact
        assert [[Battle(game, a, b).payoff(objective) for b in plays] for a in plays] == exact


def test_the_callers_own_rule():
    def only_the_first(own, other):
        return 2.5 * (own[..., 0] > other[..., 0])

    game = Game([4, 3, 2, 1], 10, rule=only_the_first)
    assert expected_payoff(game, A, B) == pytest.approx(7 / 12)
    assert expected_payoff(game, A, B, "score") == pytest.approx(1.25)
    assert Battle(game, (4, 2, 2, 2), (5, 0, 4, 1)).points == (0, 2.5)
    for bad in (np.greater, lambda own, other: "many", lambda a, b: (a - b).sum(-1) * np.nan):
        with pytest.raises(BlottoError, match="your rule must return"):
            expected_payoff(replace(game, rule=bad), A, B)
    with pytest.raises(BlottoError, match="only with the published rules"):
        expected_payoff(game, A, B, "lottery")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[battle]\nleed = 2", r"\[battle\]: 'leed' is not a rule; .* lead, ratio, ties"),
        ("streak = 3", r"found 'streak'; expected only rules under \[battle\]"),
        ("[battle]\nlead = 0", "lead is '0'; expected a whole number from 1"),
        ("[battle]\nlead = true", "lead is 'true'"),
        ("[battle]\nlead = []", "lead is"),
        ("[battle]\nlead = [1, 2]\nratio = [1]", "ratio for 1 battlefield"),
        ("[battle]\nratio = nan", "ratio is 'nan'; expected a number from 1"),
        ("[battle]\nties = 'none'", 'expected "split" or "nobody"'),
        ("[battle]\nstreak = 2\nfirst_to = 3", "at most one"),
        ("[ga]\ndecimals = 7", "decimals is '7'; expected a whole number from 1 to 6"),
        ("[ga]\n\npairs = all", "c.toml, line 3: this is not TOML"),
    ],
)
def test_a_bad_course_file_is_refused_by_name(text, cause):
    with pytest.raises(BlottoError, match=cause):
        parse_course(text, "c.toml")


@given(naive_rules.battle_rules([1, 2, 3]))
def test_a_course_file_is_read_back(rules):
    course = course_from_tables({"battle": rules, "ga": {"decimals": 1}})
    assert parse_course(format_course(course).encode("utf-8-sig"), "c.toml") == course
    assert parse_course(format_course(PUBLISHED), "c.toml") == PUBLISHED


@pytest.mark.parametrize(
    "tables",
    [
        {"ga": {"crossover": "halves", "decimals": 1}},
        {"ga": {"pairs": "neighbours"}, "battle": {"streak": 2}},
        {"battle": {"first_to": 20, "lead": 2}},
    ],
)
def test_a_run_follows_the_course(tables, tmp_path, capsys):
    course, start = course_from_tables(tables), case_run("handout_2")
    rules = tables.get("ga", {}) | tables.get("battle", {})
    operations = [("-x", 4), ("-o", 0), ("-d", 5), ("-x", 3), ("-o", 0)]
    founders = [naive.strategy(each.rows) for each in start.entries]
    expected = naive_rules.run(start.game.values, founders, operations, rules)
    assert expected != naive.run(start.game.values, founders, operations)

    (tmp_path / "c.toml").write_text(format_course(course))
    files = [CASES / "handout_2" / each.file for each in start.entries]
    words = generators.spelled(operations).split()
    arguments = ["run", "--course", tmp_path / "c.toml", "--", *start.game.values, *files, *words]
    status, printed, _ = in_process(blotto_lab.main, capsys, *arguments)
    assert (status, printed) == (0, naive_rules.printed(expected, rules))
    last = History.start(start.under(course)).replayed(parse_operations(words)).steps[-1]
    assert [naive.strategy(each.rows) for each in last.strategies] == expected
