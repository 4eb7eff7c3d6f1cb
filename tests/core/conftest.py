"""Ways to test one side of checking or grading without repeating all the rest."""

from concurrent.futures import Executor, Future
from itertools import groupby
from operator import attrgetter
from subprocess import CompletedProcess

import pytest

from blotto_check.grading import batch
from blotto_check.program import ga
from blotto_check.program.ga import public_tests
from blotto_cli import blotto_lab
from tests.programs import grades_in
from tests.support import in_process


@pytest.fixture
def few_inputs(monkeypatch):
    """A program is given the first input of each part, and all those of the parts in the list."""
    every_input, whole_parts = ga.inputs, []

    def inputs(seed, course):
        parts = groupby(every_input(seed, course), attrgetter("part"))
        return [
            each for part, own in parts for each in (own if part in whole_parts else [next(own)])
        ]

    for module in ga, public_tests:
        monkeypatch.setattr(module, "inputs", inputs)
    return whole_parts


class _NoWorkers(Executor):
    def submit(self, work, *arguments):
        done = Future()
        done.set_result(work(*arguments))
        return done


@pytest.fixture
def run_here(tmp_path, monkeypatch, capsysbinary):
    """Runs `blotto-lab` in this process, in the test's folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CompletedProcess(
        words, *in_process(blotto_lab.main, capsysbinary, *words)
    )


@pytest.fixture
def grade_here(run_here, tmp_path, monkeypatch):
    """As `programs.grade`, but in this process, as a new one takes longer than a student does."""
    monkeypatch.setattr(batch, "_workers", lambda count: _NoWorkers())

    def grade(*arguments):
        done = run_here("grade", "--out", "out", *arguments)
        assert done.returncode == 0, done.stderr
        return grades_in(tmp_path), done

    return grade
