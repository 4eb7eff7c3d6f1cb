"""Putting a program through its inputs on this computer."""

import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from math import inf
from pathlib import Path

from blotto_check.mistakes.parts import Part
from blotto_check.program.examination import REMARK, Assignment, Examination, Probe, Trial
from blotto_check.program.running import valgrind
from blotto_check.program.running.outcome import Ending, Outcome
from blotto_check.program.running.runner import CannotRun, Runner

KEPT_OUTPUT = 64_000
_LEAST_PATIENCE, _PATIENCE_FACTOR = 1.0, 20


def stops_allowed(part: str) -> int:
    """How often a program may have to be stopped before the rest of a part is left out."""
    return 3 if part in (Part.BAD_INPUT, REMARK) else 1


def located_program(path: Path) -> Path:
    if sys.platform == "win32" and not path.is_file():
        path = path.with_name(path.name + ".exe")
    if not path.is_file():
        what = "this is a folder" if path.is_dir() else "there is no such file"
        raise CannotRun(f"{path}: {what}; expected your compiled program")
    return path.absolute()


class Sitting:
    """One program's runs. `budget` is the time that they may take together."""

    def __init__(
        self,
        runner: Runner,
        program: Path,
        assignment: Assignment,
        seconds: float | None = None,
        budget: float = inf,
        report: Callable[[str], None] = lambda stage: None,
    ) -> None:
        self.runner, self.program, self.assignment = runner, located_program(program), assignment
        self.seconds = seconds or assignment.seconds
        self.runs = 0
        self._budget, self._report = budget, report
        self._slowest = 0.0
        self._stops: Counter[str] = Counter()

    def _patience(self) -> float:
        """Having waited in vain once, do not wait as long for each further part."""
        if self._stops and self.assignment.runs_are_quick:
            return min(self.seconds, max(_LEAST_PATIENCE, round(_PATIENCE_FACTOR * self._slowest)))
        return self.seconds

    def _under_valgrind(self, words: list[str], folder: Path) -> Outcome:
        report = self.runner.scratch / "valgrind.xml"
        report.write_bytes(b"")
        words = ["valgrind", *valgrind.OPTIONS, f"--xml-file={report}", *words]
        seconds = valgrind.SLOWDOWN * self.assignment.seconds
        outcome = self.runner.run(words, folder, max(seconds, self.seconds), kept=KEPT_OUTPUT)
        with report.open(encoding="utf-8", errors="replace") as text:
            return replace(outcome, errors=text.read(valgrind.KEPT_REPORT))

    def _outcome(self, probe: Probe) -> Outcome:
        is_memory = probe.part == Part.MEMORY
        if is_memory and (obstacle := valgrind.obstacle(self.program)):
            return Outcome(obstacle)
        # Valgrind would only hang too, and for longer.
        hangs = is_memory and self._stops.keys() - {Part.BAD_INPUT, REMARK}
        if hangs or self._budget <= 0 or self._stops[probe.part] >= stops_allowed(probe.part):
            return Outcome(Ending.NOT_RUN)
        scratch = Path(tempfile.mkdtemp(dir=self.runner.scratch))
        for name, text in probe.files:
            (scratch / name).write_bytes(text.encode())
        # A script may look for its other files in the folder that it is started in.
        folder = scratch if probe.files else self.program.parent
        words, began = [str(self.program), *probe.arguments], time.monotonic()
        if is_memory:
            outcome = self._under_valgrind(words, folder)
        else:
            outcome = self.runner.run(words, folder, self._patience(), probe.stdin, KEPT_OUTPUT)
        spent = time.monotonic() - began
        shutil.rmtree(scratch, ignore_errors=True)
        self.runs += 1
        self._budget -= spent
        if outcome.stopped:
            self._stops[probe.part] += 1
        elif not is_memory:
            self._slowest = max(self._slowest, spent)
        return outcome

    def run_here(self, arguments: list[str], folder: Path) -> Outcome:
        """A run on the student's own files, with all of its output."""
        self.runs += 1
        self._report(f"run {self.runs}, of your command")
        return self.runner.run([str(self.program), *arguments], folder, self.seconds)

    def attempt(self, probe: Probe) -> Trial:
        self._report(f"run {self.runs + 1}, for {probe.part}")
        return Trial(probe, self._outcome(probe))

    def examine(self, seed: int) -> Examination:
        trials = [self.attempt(probe) for probe in self.assignment.probes(seed)]
        self._report("looking for the mistakes")
        return self.assignment.assess(trials, self.attempt)
