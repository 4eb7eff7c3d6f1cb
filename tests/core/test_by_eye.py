"""What a student sees marked in an output or in two children."""

import random
from dataclasses import replace

import pytest

from blotto_check.output.check import check_output, with_origins
from blotto_check.output.children import check_children, parse_children
from blotto_check.output.marks import Mark
from blotto_check.report.outline import summary
from blotto_core import BlottoError
from blotto_core.course_ga.crossover import trace_crossover
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.formats.transcript import parse_transcript
from blotto_core.roster import Entry
from tests import naive
from tests.student import Student
from tests.support import GAME, case_output, case_run, student_output

PLAYS = naive.all_allocations(4, 10)
HANDOUT = case_run("handout_1")
CHILDREN = "4 4 2 2 2\n3 5 0 4 1\n\n3 1 2 4 3\n2 5 5 0 0"


def check(run, text):
    return check_output(run, parse_transcript(text, "out", 4))


def compare(run, text, first=0, second=1):
    parents = replace(run, entries=(run.entries[first], run.entries[second]))
    birth = trace_crossover(*parents.strategies)
    return check_children(parents, birth, parse_children(text, "children", GAME))


def seeded_run(seed, operations):
    rng = random.Random(seed)
    entries = tuple(
        Entry(
            name, tuple((a, float(rng.randint(1, 5))) for a in rng.sample(PLAYS, rng.randint(2, 5)))
        )
        for name in "abcd"
    )
    return Run(GAME, entries, parse_operations(operations.split()))


def births(run, *bugs):
    """The student's own account: each birth's parents and children."""
    log = []

    class Watched(Student):
        def cross(self, parents):
            children = super().cross(parents)
            log.append([[(tuple(a), w) for a, w in each["rows"]] for each in parents + children])
            return children

    texts = ["".join(f"{w} {' '.join(map(str, a))}\n" for a, w in e.rows) for e in run.entries]
    Watched(GAME.values, bugs).run(texts, [word for each in run.operations for word in each.words])
    return log


@pytest.mark.parametrize("bug", ["tail-not-crossed", "tail-dropped", "copies-parents"])
def test_the_first_wrong_birth_is_shown_though_later_steps_move_it(bug):
    shown = 0
    for seed in range(12):
        run = seeded_run(seed, "-o -x 3 -o -d 5")
        report = check(run, student_output(run, bug))
        if report.verdict == "match" or len(report.diagnosis.explanations) > 1:
            continue
        pairs = zip(births(run, bug), births(run), strict=True)
        theirs = next(wrong for wrong, right in pairs if wrong != right)
        assert [list(parent) for parent in report.birth.birth.parents] == theirs[:2]
        assert [[row for row, _ in each.theirs] for each in report.birth.marked] == theirs[2:]
        for position, child in zip(report.birth.positions, theirs[2:], strict=True):
            assert position is None or list(report.transcript.individuals[position]) == child
        if (shown := shown + 1) == 5:
            break
    assert shown == 5


def test_a_wrong_child_is_traced_with_no_known_mistake():
    run = seeded_run(1, "-o -x 3 -o")
    parents = births(run)[1]
    population = [dict(rows) for rows in parse_transcript(student_output(run), "", 4).individuals]
    position = population.index(dict(parents[2]))
    population[position][parents[2][0][0]] += 7
    report = check(run, naive.printed(population))
    assert [list(parent) for parent in report.birth.birth.parents] == parents[:2]
    assert (report.birth.positions, report.difference.position) == ((position, None), position)
    assert report.birth.marked[0].theirs[0][1] == Mark.WEIGHT


def test_a_wrong_order_blames_no_birth_and_no_row():
    run = seeded_run(1, "-x 2 -o -d 3")
    report = check(run, student_output(run, "worst-first"))
    assert report.birth is None
    assert "-d should have removed" in report.difference.remark
    assert "The fault may still be in -x" in with_origins(run, report).certain[-1]


def test_weights_cut_to_integers_are_wrong_weights():
    run = Run(GAME, (Entry("a", (((4, 2, 2, 2), 2.5),)), Entry("b", (((5, 5, 0, 0), 1.25),))))
    report = check(run, "INDIVIDUAL 0\n[4, 2, 2, 2] 2\nINDIVIDUAL 1\n[5, 5, 0, 0] 1\n")
    assert (report.verdict, report.difference.rows.theirs[0][1]) == ("mismatch", Mark.WEIGHT)
    assert [each.id for each in report.diagnosis.mistakes] == ["integer-weights"]
    marked = compare(run, "OFFSPRING 0\n[4, 2, 2, 2] 2\nOFFSPRING 1\n[5, 5, 0, 0] 1").marked
    assert [each.theirs[0][1] for each in marked] == [Mark.WEIGHT] * 2


@pytest.mark.parametrize(
    ("first", "second", "positions"),
    [(0, 1, (4, 5)), (0, 2, (6, 7)), (1, 2, (8, 9)), (2, 0, (7, 6))],
)
def test_a_births_children_are_found_in_a_whole_output(first, second, positions):
    run = seeded_run(2, "-x 3")
    right = compare(run, "$ ./BlottoGA 4 3 2 1 -x 3\n" + student_output(run), first, second)
    assert (right.faults, right.positions) == (0, positions)
    swapped = compare(run, student_output(run, "children-swapped"), first, second)
    assert swapped.positions == positions
    assert "children-swapped" in [each.id for each in swapped.diagnosis.mistakes]


def test_children_are_found_after_an_order_but_never_guessed():
    run = seeded_run(2, "-x 3 -o")
    assert compare(run, student_output(run)).faults == 0
    with pytest.raises(BlottoError, match="paste only the two children"):
        compare(run, student_output(run), 0, 3)


@pytest.mark.parametrize(
    "text",
    [
        CHILDREN,
        "\r\n" + CHILDREN.replace("\n", " \r\n").replace(" ", "\t") + "\r\n\r\n",
        "First child:\n" + CHILDREN.replace("\n\n", "\nSecond child:\n"),
        "4 2 2 2 4.0\n5 0 4 1 3\n\n1 2 4 3 3.0\n5 5 0 0 2,0",
        "OFFSPRING 0\n[4, 2, 2, 2] 4.000\n[5, 0, 4, 1] 3.000\n"
        "OFFSPRING 1\n[1, 2, 4, 3] 3.000\n[5, 5, 0, 0] 2.0",
    ],
)
def test_children_may_be_typed(text):
    assert compare(HANDOUT, text).faults == 0


@pytest.mark.parametrize("row", ["3 5 0 4", "3 5 O 4 1", "[5, 0, 4, 1]", "3 5 0 4.5 0.5"])
def test_a_row_that_cannot_be_read_is_named(row):
    with pytest.raises(BlottoError, match="children, line 2"):
        compare(HANDOUT, CHILDREN.replace("3 5 0 4 1", row))


def test_a_last_weight_with_fewer_decimals_is_read_or_named():
    text = case_output("handout_1").removesuffix("00\n")
    assert check(HANDOUT, text + "\n").verdict == "format"
    assert "middle of line 6" in summary(check(HANDOUT, text))


def test_a_lost_tail_is_a_mismatch_and_not_a_cut():
    rows = [(a, 1.0) for a in PLAYS[:4]]
    entries = Entry("a", (rows[1], rows[2])), Entry("b", (rows[0],)), Entry("c", (rows[3],))
    run = Run(GAME, entries, parse_operations(["-x", "2"]))
    text = student_output(run, "tail-dropped")
    assert student_output(run).startswith(text)
    report = check(run, text)
    assert (summary(report)[:8], report.truncated) == ("Mismatch", False)
    assert "tail-dropped" in [each.id for each in report.diagnosis.mistakes]


def test_pasted_children_are_marked():
    text = """OFFSPRING 0
        [10, 0, 0, 0] 1.000
        [2, 8, 0, 0] 3.000
        [5, 0, 4, 1] 3.000
        [9, 1, 0, 0] 2.000
        OFFSPRING 1
        [1, 2, 4, 3] 0.500
        [7, 3, 0, 0] 1.000"""
    first, second = compare(case_run("numeric_order"), text).marked
    assert [mark for _, mark in first.theirs] == [
        Mark.ORDER,
        Mark.RIGHT,
        Mark.RIGHT,
        Mark.OTHER_CHILD,
    ]
    assert [mark for _, mark in second.theirs] == [Mark.WEIGHT, Mark.EXTRA]
    assert second.missing == {(9, 1, 0, 0)}
