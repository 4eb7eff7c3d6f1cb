"""Students' programs, written apart from the product, with faults that can be switched on."""

import csv
import io
import os
import random
import shutil
import subprocess
import sys
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import psutil
import pytest

from blotto_check.program.assignments import assignment_named
from blotto_check.program.runs import Ending, Outcome, TestRun
from blotto_check.program.tester import ProgramTester, running
from blotto_core.rules import PUBLISHED
from tests.support import command
from tests.ui.screen import eventually

GA_SOURCE = Path(__file__).with_name("blotto_ga.c")
EQUILIBRIUM_SOURCE = Path(__file__).with_name("blotto.py")

# Notes its own id, a child's, and that of a grandchild that leaves the session, in a folder.
FORKS = """sleep 60 & child=$!
(setsid sleep 60 & echo $$ $child $! >'{0}/noted')
mv '{0}/noted' '{0}/pids'"""

SECOND_WAYS = {
    "adjacent-pairs",
    "drop-off-by-one",
    "file-order",
    "first-count-only",
    "halves",
    "integer-halves",
    "not-merged",
    "pair-order",
    "split-ignored",
    "weight-replaced",
}


def compile_ga(target):
    """A BlottoGA that takes its faults from the environment variable FAULTS."""
    subprocess.run(["cc", "-g", "-o", target, GA_SOURCE], check=True)
    return target


def shell_program(folder, line):
    if sys.platform == "win32":
        pytest.skip("the program is a shell script")
    path = folder / "their program"
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return path


def check_program(program, seconds=60):
    with running() as runner:
        return ProgramTester(runner, program, assignment_named("ga"), seconds).check_program(0)


@cache
def folder_with(files):
    folder = tempfile.TemporaryDirectory()
    for name, text in files:
        Path(folder.name, name).write_bytes(text.encode())
    return folder


def diagnose(program, seed=0, course=PUBLISHED):
    """The report on a program that always ends. Without supervisor or valgrind, it is quick."""

    def attempt(test_input):
        if test_input.part == "memory":
            return TestRun(test_input, Outcome(Ending.NO_VALGRIND))
        words, folder = [program, *test_input.arguments], folder_with(test_input.files).name
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
        return TestRun(
            test_input, Outcome(Ending.EXITED, done.returncode, done.stdout, done.stderr)
        )

    assignment = assignment_named("ga", course)
    # Invalid inputs play no part in naming a mistake, so one of them is enough here.
    spare = [each for each in assignment.inputs(seed) if each.part == "bad-input"][1:]
    inputs = [each for each in assignment.inputs(seed) if each not in spare]
    return assignment.make_report(list(map(attempt, inputs)), attempt)


def await_pids(folder):
    eventually((folder / "pids").exists)
    return list(map(int, (folder / "pids").read_text().split()))


def is_alive(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


def need(tool):
    if not shutil.which(tool):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {tool} on PATH")


def write_submission(folder, faults, compiler="cc -g"):
    """Source and a makefile that builds it with these faults. `compiler` may have flags."""
    folder.mkdir(parents=True)
    (folder / "ga.c").write_bytes(GA_SOURCE.read_bytes())
    recipe = f"""{compiler} -DFAULTS='"{",".join(faults)}"' -o BlottoGA ga.c"""
    (folder / "Makefile").write_text(f"BlottoGA: ga.c\n\t{recipe}\n")
    return folder


def with_habit(definition):
    """A compiler that gives blotto_ga.c one of the habits in habits.h."""
    return f"cc -g -include '{GA_SOURCE.with_name('habits.h')}' -D{definition}"


def grades_in(folder):
    """Each student's row, in the folder `out`."""
    with (folder / "out" / "grades.csv").open(newline="", encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def grade(folder, *arguments, jobs=1):
    """Run `grade` into the folder `out`. Gives each student's row, and the finished process."""
    done = command("blotto-lab", "grade", "--out", "out", "--jobs", jobs, *arguments, cwd=folder)
    assert done.returncode == 0, done.stderr
    return grades_in(folder), done


def combination(seed, mistakes):
    """One to five of the mistakes, each made in any of its ways, and some harmless habits."""
    rng = random.Random(seed)
    chosen = rng.sample(sorted(mistakes), rng.randint(1, 5))
    faults = [
        f"{name}:2" if name in SECOND_WAYS and rng.random() < 0.5 else name for name in chosen
    ]
    return faults, [choice for choice in ("ties-reversed", "plays-itself") if rng.random() < 0.3]


def run_kit(data, folder, program, shell="sh"):
    """Unpack a kit and run it, as a student does. Returns the finished process."""
    zipfile.ZipFile(io.BytesIO(data)).extractall(folder)
    words = [shell, "blotto-kit/run.sh", program]
    return subprocess.run(words, cwd=folder, capture_output=True, timeout=200)
