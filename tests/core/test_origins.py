"""With a fault that we do not know, an individual is only compared with the one it stands for."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from blotto_check.output.check import check_output, with_diagnosis
from blotto_check.output.marks import Mark
from blotto_check.output.replay import PreparedRun
from blotto_check.report.as_text import report_text
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.formats.transcript import parse_transcript
from blotto_core.roster import Entry
from tests import naive
from tests.student import Student
from tests.support import CASES, GAME, case_run, student_output

PLAYS = naive.all_allocations(4, 10)
COMMANDS = ["-x 3", "-o -x 3", "-x 3 -o", "-o -x 3 -o -d 5", "-o -d 1 -x 3 -o -d 3 -x 2 -o -d 2"]


def case_report(name):
    printed = (CASES / "diagnosis" / name / "printed").read_text()
    return check_output(case_run(f"diagnosis/{name}"), parse_transcript(printed, "out", 4))


def test_a_duplicate_before_its_twin_is_not_merged():
    assert [each.id for each in case_report("not_merged").diagnosis.mistakes] == ["not-merged"]


def test_wrong_weights_are_put_down_to_crossover_and_not_to_the_order():
    report = case_report("wrong_weights")
    assert [parent.name for parent in report.birth.children[0].parents] == ["spread", "wild"]
    assert [mark for _, mark in report.birth.marked[0].theirs] == ["right", Mark.WEIGHT, "right"]
    text = " ".join(report_text(report).split())
    assert (
        "Individual 0 is wrong too. Its rows show that it is the second child of wild and mine"
        in text
    )
    assert "further down" not in text


def test_a_misplaced_individual_is_called_by_its_own_name():
    plays = {"weak": (0, 0, 0, 10), "strong": (4, 3, 2, 1)}
    entries = tuple(Entry(name, ((each, 1.0),)) for name, each in plays.items())
    run = Run(GAME, entries, parse_operations(["-o"]))
    report = check_output(run, parse_transcript(student_output(run, "worst-first"), "out", 4))
    assert "printed here is the input weak. It belongs further down" in report.difference.remark
    assert "The expected individual is the input strong." in report_text(report)


class Buggy(Student):
    """Its crossover has a random fault. It keeps each individual's true parents."""

    def __init__(self, rng):
        super().__init__(GAME.values, ())
        period, place = rng.randint(1, 4), rng.randint(0, 3)
        self.strikes = lambda side, row: side in sides and row % period == place % period
        sides = rng.choice([{0}, {1}, {0, 1}])
        self.harm = rng.choice(["moved", "lost", "in both", "heavier", "other's weight"])
        self.everyone = []

    def read(self, text):
        self.everyone.append(person := super().read(text) | {"parents": ()})
        return person

    def cross(self, parents):
        made = [[], []]
        for side, parent in enumerate(parents):
            for number, (counts, weight) in enumerate(parent["rows"]):
                harm, child = self.strikes(side, number) and self.harm, (side + number) % 2
                if harm == "other's weight":
                    weight = parents[1 - side]["rows"][0][1]
                targets = {"moved": [1 - child], "lost": [], "in both": [0, 1]}.get(harm, [child])
                for target in targets:
                    self.add(made[target], counts, weight + (harm == "heavier"), True)
        children = [self.finish(rows) | {"parents": parents} for rows in made]
        self.everyone += children
        return children


def rows_of(person):
    return tuple((tuple(counts), float(weight)) for counts, weight in person["rows"])


@pytest.mark.parametrize("stock", [len(PLAYS), 14], ids=["distinct rows", "shared rows"])
def test_unrelated_individuals_are_never_compared(stock):
    seen = Counter()
    for seed in range(125):
        rng = random.Random(seed)
        plays = rng.sample(PLAYS, stock)
        files = [
            {a: rng.randint(1, 5) for a in rng.sample(plays, rng.randint(2, 5))} for _ in "abcd"
        ]
        entries = (
            Entry(n, tuple((a, float(w)) for a, w in f.items()))
            for n, f in zip("abcd", files, strict=True)
        )
        words = COMMANDS[seed % len(COMMANDS)].split()
        run, student = Run(GAME, tuple(entries), parse_operations(words)), Buggy(rng)
        texts = ["".join(f"{w} {' '.join(map(str, a))}\n" for a, w in f.items()) for f in files]
        try:
            transcript = parse_transcript(student.run(texts, words), "out", 4)
        except IndexError:
            continue
        report = check_output(run, transcript, diagnose=False)
        if not report.can_be_diagnosed:
            continue
        # As if the catalogue were empty.
        report = with_diagnosis(PreparedRun(run), replace(report, truncated=False), [], True)
        difference = report.difference
        seen["wrong"] += 1
        if not difference or difference.remark:
            continue
        seen["compared"] += 1
        printed, ours = transcript.individuals[difference.position], difference.individual
        families = [
            {rows_of(parent) for parent in person["parents"]}
            for person in student.everyone
            if rows_of(person) == printed
        ]
        if words.count("-x") > 1 and tuple(dict(printed)) == ours.strategy.allocations:
            continue  # A grandchild with exactly a child's allocations cannot be told from it.
        if ours.parents:
            assert {parent.strategy.rows for parent in ours.parents} in families, seed
        else:
            assert any(ours.strategy.rows in family for family in families), seed
    assert seen["compared"] > 0.7 * seen["wrong"] > 45
