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
from blotto_check.program.ga.parts import VALID_PARTS
from blotto_check.program.tester import ProgramTester, running
from tests.programs import combination, compile_ga

COMBINATIONS = int(os.environ.get("COMBINATIONS", 200))
_OTHER_SEED = 1_000_000


def valid_inputs(seed: int) -> list:
    return [test_input for test_input in ASSIGNMENT.inputs(seed) if test_input.part in VALID_PARTS]


def write_other_inputs(folder: Path) -> None:
    for number, test_input in enumerate(valid_inputs(_OTHER_SEED)):
        (folder / str(number)).mkdir()
        for name, text in test_input.files:
            (folder / str(number) / name).write_text(text)


def shows(folder: Path, switches: list[str], fault: str) -> bool:
    """Whether switching one fault off changes any output. No model of ours has a say in this."""

    def printed(number: int, arguments: tuple[str, ...], on: list[str]) -> bytes:
        words, environment = [folder / "BlottoGA", *arguments], {"FAULTS": ",".join(on)}
        return subprocess.run(
            words, cwd=folder / str(number), env=environment, capture_output=True
        ).stdout

    rest = [each for each in switches if each != fault]
    inputs = list(enumerate(valid_inputs(_OTHER_SEED)))
    # A stride visits every part early.
    return any(
        printed(number, test_input.arguments, switches)
        != printed(number, test_input.arguments, rest)
        for number, test_input in sorted(inputs, key=lambda each: each[0] % 12)
    )


def test_run(folder: Path, seed: int) -> tuple[set[str], set[str], set[str]]:
    """The mistakes planted, those that show, and those named."""
    faults, harmless_choices = combination(seed, [mistake.id for mistake in MISTAKES])
    os.environ["FAULTS"] = ",".join(faults + harmless_choices)
    with running() as runner:
        tester = ProgramTester(runner, folder / "BlottoGA", ASSIGNMENT)
        test_runs = [tester.attempt(test_input) for test_input in valid_inputs(0)]
        named = set(ASSIGNMENT.make_report(test_runs, tester.attempt).mistakes)
    ids = {fault: fault.partition(":")[0] for fault in faults}
    shown = {ids[fault] for fault in faults if shows(folder, faults + harmless_choices, fault)}
    return set(ids.values()), shown, named


def rows() -> Iterator[Row]:
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(2) as pool:
        compile_ga(Path(name) / "BlottoGA")
        write_other_inputs(Path(name))
        results = list(pool.map(partial(test_run, Path(name)), range(COMBINATIONS)))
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
