"""Examining a student's Blotto."""

import contextlib
import io
import json
import sys
from dataclasses import replace
from fractions import Fraction

import pytest

from blotto_check.program import equilibrium
from blotto_check.program.equilibrium import ASSIGNMENT
from blotto_check.program.runs import Ending, Outcome, TestRun
from blotto_check.report.outline import summary
from tests import naive
from tests.programs import EQUILIBRIUM_SOURCE, blotto, shell_program


@pytest.fixture
def check_program(monkeypatch):
    """The student's program, called in this process to save starting it thirty times."""

    def test_run(test_input):
        monkeypatch.setattr(sys, "stdin", io.StringIO(test_input.stdin))
        status = 0
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                blotto.main(list(test_input.arguments))
            except SystemExit as ending:
                status = ending.code if isinstance(ending.code, int) else 1
        return TestRun(test_input, Outcome(Ending.EXITED, status, printed.getvalue()))

    def with_faults(*faults):
        monkeypatch.setattr(blotto, "FAULTS", faults)
        return ASSIGNMENT.make_report(list(map(test_run, ASSIGNMENT.inputs(0))), None)

    return with_faults


@pytest.mark.slow
def test_a_program_is_run_in_its_own_folder(tmp_path, run_here, monkeypatch):
    """Without its libraries, so that --find fails, and on one input of each part."""
    few = {each.part: each for each in ASSIGNMENT.inputs(0)}.values()
    monkeypatch.setattr(equilibrium, "ASSIGNMENT", replace(ASSIGNMENT, inputs=lambda _: [*few]))
    (theirs := tmp_path / "theirs").mkdir()
    (theirs / "blotto.py").write_bytes(EQUILIBRIUM_SOURCE.read_bytes())
    program = shell_program(theirs, f'exec "{sys.executable}" -S blotto.py "$@"')
    done = run_here("check", "--json", "--assignment", "equilibrium", "--program", program)
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"]) == (1, "mismatch")
    assert [(part["name"], part["status"]) for part in report["parts"][:4]] == [
        ("find-win", "fail"),
        ("find-score", "fail"),
        ("verify-win", "pass"),
        ("verify-score", "pass"),
    ]


def test_a_right_program_passes_every_part(check_program):
    found = check_program()
    assert (found.verdict, len(found.having("pass")), found.wrong) == ("match", 6, 0)


@pytest.mark.parametrize(
    ("fault", "failing", "mistakes"),
    [
        ("always-score", ["find-win", "verify-win"], ["other-objective"]),
        ("few-digits", ["find-win", "find-score"], ["imprecise"]),
        ("loose", ["verify-win", "verify-score"], ["loose-tolerance"]),
        ("not-passed", ["verify-win", "verify-score"], ["always-passes"]),
        ("own-rows-only", ["verify-win", "verify-score"], ["support-only"]),
        ("first-rival-only", ["verify-win", "verify-score"], ["first-allocation-only"]),
        ("noise", ["find-win", "find-score"], ["solver-noise"]),
    ],
)
def test_faults_fail_their_parts(check_program, fault, failing, mistakes):
    found = check_program(fault, "no-extras")
    assert (found.verdict, found.having("fail"), found.mistakes) == ("mismatch", failing, mistakes)


def test_extras_cannot_fail_the_verdict(check_program):
    without = check_program("no-extras")
    assert (without.verdict, without.having("skipped")) == ("match", ["lottery", "tolerance"])
    wrong = check_program("tolerance-ignored")
    assert (wrong.verdict, wrong.having("fail")) == ("match", ["tolerance"])
    assert "Match" not in summary(wrong)


def test_tolerance_is_tried_with_every_objective_that_the_program_has(check_program):
    tolerance = check_program("tolerance-for-win-only").parts[-1]
    assert (tolerance.detail, tolerance.causes) == ("Wrong on 6 of 9 inputs.", ("crash",))
    tolerance = check_program("no-lottery").parts[-1]
    assert (tolerance.status, tolerance.detail) == ("pass", "Right on 6 inputs.")


def test_the_strategies_to_verify_are_what_they_claim():
    seen = set()
    for test_input in (each for each in ASSIGNMENT.inputs(3) if each.part.startswith("verify")):
        rows = [line.split(",") for line in test_input.stdin.split()]
        strategy = {tuple(map(int, row[:-1])): Fraction(row[-1]) for row in rows}
        values, units = list(map(int, test_input.arguments[2:])), sum(next(iter(strategy)))
        assert len(naive.all_allocations(len(values), units)) <= 300
        if (test_input.part, test_input.about) not in seen:
            seen.add((test_input.part, test_input.about))
            gain = naive.exploitability(values, strategy, test_input.part.removeprefix("verify-"))
            assert gain < 1e-8 if test_input.about == "a true equilibrium" else gain > 1e-5
    assert len(seen) == 10
