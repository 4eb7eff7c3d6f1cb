"""How many of a C program's planted mistakes `check --program` names."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.measure import Row
from blotto_check.mistakes import MISTAKES
from blotto_check.program.ga import ASSIGNMENT
from blotto_check.program.ga.assessment import VALID_PARTS
from blotto_check.program.running.runner import running
from blotto_check.program.tester import Sitting
from tests.programs import combination, compile_ga

COMBINATIONS = int(os.environ.get("COMBINATIONS", 200))
_OTHER_SEED = 1_000_000


def valid_probes(seed: int) -> list:
    return [probe for probe in ASSIGNMENT.probes(seed) if probe.part in VALID_PARTS]


def write_other_inputs(folder: Path) -> None:
    for number, probe in enumerate(valid_probes(_OTHER_SEED)):
        (folder / str(number)).mkdir()
        for name, text in probe.files:
            (folder / str(number) / name).write_text(text)


def shows(folder: Path, switches: list[str], fault: str) -> bool:
    """Whether switching one fault off changes any output. No model of ours has a say in this."""

    def printed(number: int, arguments: tuple[str, ...], on: list[str]) -> bytes:
        words, environment = [folder / "BlottoGA", *arguments], {"FAULTS": ",".join(on)}
        return subprocess.run(
            words, cwd=folder / str(number), env=environment, capture_output=True
        ).stdout

    rest = [each for each in switches if each != fault]
    probes = list(enumerate(valid_probes(_OTHER_SEED)))
    # A stride visits every part early.
    return any(
        printed(number, probe.arguments, switches) != printed(number, probe.arguments, rest)
        for number, probe in sorted(probes, key=lambda each: each[0] % 12)
    )


def trial(folder: Path, seed: int) -> tuple[set[str], set[str], set[str]]:
    """The mistakes planted, those that show, and those named."""
    faults, habits = combination(seed, [mistake.id for mistake in MISTAKES])
    os.environ["FAULTS"] = ",".join(faults + habits)
    with running() as runner:
        sitting = Sitting(runner, folder / "BlottoGA", ASSIGNMENT)
        trials = [sitting.attempt(probe) for probe in valid_probes(0)]
        named = set(ASSIGNMENT.assess(trials, sitting.attempt).mistakes)
    ids = {fault: fault.partition(":")[0] for fault in faults}
    shown = {ids[fault] for fault in faults if shows(folder, faults + habits, fault)}
    return set(ids.values()), shown, named


def rows() -> Iterator[Row]:
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(2) as pool:
        compile_ga(Path(name) / "BlottoGA")
        write_other_inputs(Path(name))
        results = list(pool.map(partial(trial, Path(name)), range(COMBINATIONS)))
    showing = sum(len(shown) for _, shown, _ in results)
    found = sum(len(shown & named) for _, shown, named in results)
    false = sum(len(named - planted) for planted, _, named in results)
    work = (
        f"{COMBINATIONS} combinations of up to five mistakes ({time.perf_counter() - began:.0f} s)"
    )
    measured = f"{found} of {showing} that show are named: {found / showing:.1%}"
    planted = f"{sum(len(each) for each, _, _ in results)} planted"
    yield Row(work, measured, planted, "95%", found >= 0.95 * showing)
    yield Row("named falsely", str(false), "", "none", not false)
