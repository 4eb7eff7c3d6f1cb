import random
from dataclasses import replace
from itertools import combinations, permutations
from string import ascii_lowercase

import pytest

from blotto_check.mistakes import MISTAKES
from blotto_check.output.check import check_output, compare_output
from blotto_check.output.examples import is_strictly_valid, shrink
from blotto_check.output.replay import PreparedRun
from blotto_check.report.outline import lineage, summary
from blotto_core import Game
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import Operation, OperationKind, parse_operations
from blotto_core.formats.transcript import parse_transcript
from blotto_core.game import random_allocation
from blotto_core.roster import Entry
from tests import naive
from tests.support import RUN_CASES, case_output, case_run, student_output

HANDOUT = case_output("handout_1")
WEIGHTS = (0.25, 0.5, 1.0, 1.0, 1.5, 2.0, 3.0, 5.0)


def random_run(rng):
    game = Game([rng.randint(1, 6) for _ in range(rng.randint(2, 5))], rng.choice([4, 6, 12, 20]))
    # Few allocations, so that rows often merge.
    stock = [random_allocation(game, rng) for _ in range(10)]
    entries = tuple(
        Entry(
            name, tuple((rng.choice(stock), rng.choice(WEIGHTS)) for _ in range(rng.randint(1, 5)))
        )
        for name in ascii_lowercase[: rng.randint(3, 6)]
    )
    size, operations = len(entries), []
    for _ in range(rng.randint(1, 5)):
        options = [Operation(OperationKind.ORDER)]
        if size > 2:
            options.append(Operation(OperationKind.CROSS, rng.randint(2, min(size - 1, 4))))
            options.append(Operation(OperationKind.DROP, rng.randint(1, size - 2)))
        operations.append(rng.choice(options))
        size = operations[-1].size_after(size, game.course.ga)
    return Run(game, entries, tuple(operations))


def check(run, text):
    return check_output(run, parse_transcript(text, "out", run.game.battlefields))


def verdict(run, text, **options):
    return compare_output(
        PreparedRun(run), parse_transcript(text, "out", run.game.battlefields), **options
    ).verdict


def named(report):
    return [{mistake.id for mistake in group} for group in report.diagnosis.explanations]


def is_pointed_out(mistake, report):
    if mistake.id == "needs-final-newline":
        # One empty output is too little to name it by.
        return "has no newline at its end" in report.certain[-1]
    return {mistake.id} in named(report)


def naive_output(run, shuffle=None):
    population = [naive.strategy(entry.rows) for entry in run.entries]
    operations = [(each.kind.value, each.count) for each in run.operations]
    return naive.printed(naive.run(run.game.values, population, operations, shuffle))


def pure_run(values, allocations, operations):
    entries = tuple(Entry(f"s{n}", ((each, 1.0),)) for n, each in enumerate(allocations))
    return Run(Game(values, sum(allocations[0])), entries, parse_operations(operations.split()))


@pytest.mark.parametrize("case", RUN_CASES)
def test_right_output_matches(case):
    assert check(case_run(case), case_output(case)).verdict == "match"
    assert student_output(case_run(case)) == case_output(case)


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.id)
def test_each_mistake_is_named_on_an_input_with_nothing_to_spare(mistake):
    def exposed(run):
        return verdict(run, student_output(run, mistake.id)) == "mismatch"

    run = mistake.example
    assert is_strictly_valid(run)
    assert is_pointed_out(mistake, check(run, student_output(run, mistake.id)))
    assert shrink(run, exposed) == run


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.id)
def test_each_mistake_is_named_on_random_runs(mistake):
    rng, found = random.Random(mistake.id), 0
    for _ in range(600):
        run = random_run(rng)
        run = replace(
            run, entries=tuple(replace(e, final_newline=rng.random() < 0.7) for e in run.entries)
        )
        text = student_output(run, mistake.id)
        if (text or mistake.id == "needs-final-newline") and verdict(run, text) == "mismatch":
            assert is_pointed_out(mistake, check(run, text))
            if (found := found + 1) == 2:
                break
    assert found


@pytest.mark.parametrize(
    "pair",
    [
        ("copies-parents", "weights-normalised"),
        ("worst-first", "not-resorted"),
        ("drops-front", "descending-rows"),
    ],
)
def test_pairs_are_named(pair):
    run = case_run("handout_2")
    assert set(pair) in named(check(run, student_output(run, *pair)))


@pytest.mark.slow
def test_shuffled_ties_are_never_a_mismatch():
    explained = 0
    for seed in range(250):
        rng = random.Random(seed)
        run = random_run(rng)
        if seed % 2:
            # Equal values and few units make ties the rule.
            stock = naive.all_allocations(3, rng.choice([2, 3, 6]))
            entries = tuple(
                Entry(e.name, tuple((a, 1.0) for a in rng.sample(stock, rng.randint(1, 2))))
                for e in run.entries
            )
            run = Run(
                Game([1, 1, 1], sum(stock[0])), entries, parse_operations(["-o"]) + run.operations
            )
        text = naive_output(run, rng.shuffle)
        report = compare_output(
            PreparedRun(run), parse_transcript(text, "out", run.game.battlefields)
        )
        assert report.verdict == "match", seed
        explained += report.by_ties
    assert explained > 50


@pytest.mark.parametrize(
    "operations", ["-o -d 2 -x 2", "-o -x 2 -d 1", "-o -d 1 -o -d 1", "-o -d 2 -x 2 -o -d 2"]
)
def test_exactly_the_valid_orders_match(operations):
    run = pure_run([1, 1, 1], [(3, 2, 1), (1, 3, 2), (2, 1, 3), (2, 2, 2), (6, 0, 0)], operations)
    rng = random.Random(0)
    valid = {naive_output(run, rng.shuffle) for _ in range(150)}
    unordered = replace(run, operations=tuple(each for each in run.operations if each.count))
    candidates = valid | {
        naive_output(replace(unordered, entries=order)) for order in permutations(run.entries)
    }
    assert {text for text in candidates if verdict(run, text) == "match"} == valid != candidates


def test_a_bound_gives_undecided_and_never_mismatch():
    spots = [tuple(int(n in pair) for n in range(7)) for pair in combinations(range(7), 2)]
    run = pure_run([1] * 7, spots, "-o -d 10 -o -d 5 -o")
    assert verdict(run, naive_output(run, random.Random(1).shuffle), budget=10) == "undecided"


def test_ties_are_said_to_explain():
    report = check(
        case_run("tied_cycle"), "INDIVIDUAL 0\n[2, 1, 3] 1.000\nINDIVIDUAL 1\n[3, 2, 1] 1.000\n"
    )
    assert "tied individuals differs from ours, which is allowed" in summary(report)


@pytest.mark.parametrize(
    ("weight", "expected"), [("0.062", "match"), ("0.063", "match"), ("0.064", "mismatch")]
)
def test_either_rounding_of_a_half(weight, expected):
    run = Run(Game([1], 1), (Entry("a", (((1,), 0.0625),)),))
    assert verdict(run, f"INDIVIDUAL 0\n[1] {weight}\n") == expected


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (HANDOUT.replace(", ", ","), "spacing"),
        (HANDOUT.replace("\n", " \n"), "spacing"),
        (HANDOUT.replace("INDIVIDUAL 1", "\nINDIVIDUAL 1"), "spacing"),
        (HANDOUT.replace(".000", ".000000"), "decimals"),
        (HANDOUT.replace(".000", ""), "decimals"),
        (HANDOUT.replace("L 1", "L 2").replace("L 0", "L 1"), "numbering from 1"),
        (HANDOUT.replace("INDIVIDUAL", "Individual"), "heading"),
    ],
)
def test_format_only(text, kind):
    report = check(case_run("handout_1"), text)
    assert report.verdict == "format"
    assert kind in " ".join(report.transcript.format_differences)


def test_noise_is_set_aside_and_listed():
    body = HANDOUT.replace("INDIVIDUAL 1", "[1] 0.42\nINDIVIDUAL 1").rstrip()
    text = f"$ ./BlottoGA 4 3 2 1 a.in b.in\n==7== Memcheck\n{body}me@lab:~$ \n"
    report = check(case_run("handout_1"), text.replace("\n", "\r\n").encode("utf-16"))
    assert report.verdict == "match"
    assert [line.number for line in report.transcript.set_aside] == [1, 2, 6, 9]


def test_every_cut_is_called_truncated():
    for length in range(len("INDIVIDUAL 0"), len(HANDOUT) - 1):
        report = check(case_run("handout_1"), HANDOUT[:length])
        assert (report.verdict, report.truncated) == ("mismatch", True), length


def test_a_match_says_what_the_run_cannot_show():
    run = case_run("handout_2")
    unseen = {mistake.id for mistake in check(run, case_output("handout_2")).blind_spots}
    assert "tail-not-crossed" in unseen
    assert student_output(run, "tail-not-crossed") == case_output("handout_2")
    assert "worst-first" not in unseen


def test_output_of_another_command_is_pointed_out():
    certain = check(case_run("all_parents"), "$ ./BlottoGA 4 3 2 1 a.in b.in\n" + HANDOUT).certain
    assert "a different command" in certain[0]
    assert "stopped after 0 operations" in certain[1]


def test_an_unknown_mistake_is_not_guessed():
    report = check(case_run("handout_1"), HANDOUT.replace("[4, 2, 2, 2]", "[9, 1, 0, 0]"))
    assert named(report) == []
    assert "[9, 1, 0, 0], which is not in any input file" in report.certain[0]
    assert "Rows should be sorted" in report.certain[1]


def test_the_first_difference_follows_the_students_own_ties():
    run = pure_run([1, 1, 1], [(3, 2, 1), (1, 3, 2), (2, 1, 3)], "-o -x 2")
    rows = [{(2, 1, 3): 1}, {(1, 3, 2): 1}, {(3, 2, 1): 1}, {(2, 1, 3): 7}, {(1, 3, 2): 1}]
    difference = check(run, naive.printed(rows)).difference
    assert difference.position == 3
    assert "child 1 is the first child of s2 and s1" in lineage(difference.individual)[1]
