from fractions import Fraction

import pytest

from blotto_check.mistakes import BY_ID
from blotto_check.practice import KINDS, ExpectedWins, WhoWins, make_problem, parse_seed
from blotto_core import BlottoError, Game, Strategy
from blotto_core.course_ga.engine import Run
from blotto_core.formats.course_file import course_from_tables
from blotto_core.roster import Entry
from blotto_ui.figures.practice import practice_sheet, worked_solution
from tests import naive, naive_rules
from tests.support import GAME, A, B, student_output

COURSES = [
    {},
    {"battle": {"lead": 2, "ties": "nobody"}, "ga": {"crossover": "halves", "decimals": 1}},
    {"battle": {"streak": 3}, "ga": {"pairs": "neighbours"}},
    {"battle": {"ratio": [1, 2, 1, 1, 1.5, 1], "first_to": 7}},
]


def posed(kind, game, *strategies):
    return kind(Run(game, tuple(Entry("X", each.rows) for each in strategies)))


def naive_answer(kind, run, rules):
    values, strategies = run.game.values, [naive.strategy(each.rows) for each in run.entries]
    if kind == "battle":
        return {1: "x", 0: "Y wins"}.get(naive_rules.expected(values, *strategies, rules), "a tie")
    if kind == "wins":
        wins = naive_rules.expected(values, *strategies, rules)
        assert wins.denominator <= 24
        return str(wins)
    if kind == "children":
        return naive_rules.printed(naive_rules.children(*strategies, rules), rules)
    if kind == "run":
        operations = [("-o", 0), ("-x", 2), ("-d", 1)]
        end = naive_rules.run(values, strategies, operations, rules)
        # No tie gives another right answer.
        assert end == naive_rules.run(values, strategies[::-1], operations, rules)
        return naive_rules.printed(end, rules)
    everything = naive.all_allocations(len(values), run.game.units)
    wins = {a: naive_rules.expected(values, {a: 1}, strategies[0], rules) for a in everything}
    (best,) = (each for each in wins if wins[each] == max(wins.values()))
    assert len(wins) <= 40
    return f"{best}, {'no' if wins[best] > Fraction(1, 2) else 'Yes'}"


@pytest.mark.parametrize("tables", COURSES, ids=["published", "lead", "streak", "lists"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_right_answer_is_that_of_independent_code(kind, tables):
    rules = tables.get("battle", {}) | tables.get("ga", {})
    problems = [make_problem(kind, seed, course_from_tables(tables)) for seed in range(6)]
    assert len(set(problems)) == 6
    for problem in problems:
        assert problem.mark(naive_answer(kind, problem.run, rules)) == (True, "Right.")
        assert problem.mark(problem.answer_text).is_right
        assert all(each.drawing.startswith("<svg") for each in worked_solution(problem))


def test_no_answer_can_be_guessed_from_the_kind():
    assert {make_problem("battle", n).answer_text for n in range(30)} == {"X", "Y", "draw"}
    assert {make_problem("response", n).answer[1] for n in range(30)} == {True, False}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        *((each, "Right") for each in ("7/12", " 14 / 24", "0.583", ".5833", "58.3%", "0,583")),
        ("0.58", "close"),
        ("0.582", "close"),
        ("583/1000", "close"),
        ("5/12", "Not yet"),
        ("21", BY_ID["raw-weights"].should),
        ("1e999", "each pair of rows"),
    ],
)
def test_ways_to_write_seven_twelfths(text, said):
    marking = posed(ExpectedWins, GAME, A, B).mark(text)
    assert said in marking.message
    assert marking.is_right == (said == "Right")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("text", ["maybe", "1/0", "[1, 2", "9" * 6000, "1 2 yes", "\0"])
def test_what_cannot_be_read_is_not_marked(kind, text):
    with pytest.raises(BlottoError, match="expected"):
        make_problem(kind, 1).mark(text)


@pytest.mark.parametrize(
    ("kind", "bug"),
    [
        ("children", "copies-parents"),
        ("children", "tail-dropped"),
        ("children", "children-swapped"),
        ("run", "worst-first"),
        ("run", "drops-front"),
    ],
)
def test_a_known_mistake_gets_its_hint(kind, bug):
    problem = make_problem(kind, 1)
    printed = student_output(problem.run, bug)
    answer = printed[printed.index("INDIVIDUAL 2") :] if kind == "children" else printed
    marking = problem.mark(answer)
    assert not marking.is_right
    assert BY_ID[bug].does in marking.message


def test_hints_about_a_battle():
    sides = Strategy.pure((4, 2, 2, 2)), Strategy.pure((1, 2, 4, 3))
    assert BY_ID["split-ignored"].does in posed(WhoWins, GAME, *sides).mark("Y").message
    # 15 to 0 with the streak, and 6 to 9 without.
    game = Game([1, 2, 3, 4, 5], 9, rule={"streak": 3})
    problem = posed(WhoWins, game, Strategy.pure((3, 3, 3, 0, 0)), Strategy.pure((0, 0, 0, 4, 5)))
    assert "follow this course's rules. Whoever takes 3 in a row" in problem.mark("Y").message


def test_rules_that_leave_no_problem_say_so():
    with pytest.raises(BlottoError, match="no small problem"):
        make_problem("run", 1, course_from_tables({"battle": {"lead": 500}}))


def test_only_the_key_has_the_answers():
    course = course_from_tables(COURSES[2])
    sheet, key = practice_sheet(7, course), practice_sheet(7, course, is_key=True)
    assert all(each.title in sheet for each in KINDS.values())
    assert "3 in a row" in sheet
    assert ("The answer" in sheet, "<svg" in sheet, key.count("The answer")) == (False, False, 5)
    wins = naive_answer("wins", make_problem("wins", 7, course).run, {"streak": 3})
    assert f"<pre>{wins} " in key


@pytest.mark.parametrize("text", ["", "-1", "1.5", "1000000"])
def test_a_bad_seed_is_refused(text):
    with pytest.raises(BlottoError, match="the seed"):
        parse_seed(text)


@pytest.mark.parametrize("kind", ["children", "run"])
def test_a_problem_says_how_its_course_cuts_parents(kind):
    halves = course_from_tables({"ga": {"crossover": "halves"}})
    assert "rounded down" in make_problem(kind, 1, halves).section.blocks[0]
    assert "rounded down" not in make_problem(kind, 1).section.blocks[0]


def test_leaving_out_the_weights_is_named():
    # A against B has the results 1, 0, 1 and 1/2, whose plain mean is 5/8.
    assert "leave out the weights" in posed(ExpectedWins, GAME, A, B).mark("5/8").message
