"""The exact win solver beside the released one, with BLAS as it comes and on one thread."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.measure import Cost, Row, median, run_once
from tests.support import ROOT, script

RELEASED = "3e11f66"
_VALUES = ["1", "2", "3", "4", "5", "6"]
_MAIN = "import sys; from blotto_cli.blotto import main; sys.exit(main())"


def _find(tree: object, settings: list[str]) -> Cost:
    # Python looks in the working directory first, so each tree runs its own code.
    words = [sys.executable, "-c", _MAIN, "--find", "--win", "--units", 20, *_VALUES]
    return run_once(["env", *settings, *words], str(tree))


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as released:
        archive = subprocess.check_output(["git", "archive", RELEASED, "blotto_core"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=released, check=True)
        for name, settings, repeats in (
            ("by default", [], 3),
            ("one BLAS thread", ["OPENBLAS_NUM_THREADS=1"], 1),
        ):
            turns = [(_find(ROOT, settings), _find(released, settings)) for _ in range(repeats)]
            ours, theirs = (median(list(costs)) for costs in zip(*turns, strict=True))
            verify = [script("Blotto"), "--verify", "--win", *_VALUES]
            subprocess.run(verify, input=ours.output, check=True, stdout=subprocess.DEVNULL)
            share = ours.seconds / theirs.seconds
            work = f"win, 20 units, values 1 to 6, {name}"
            yield Row(work, f"{ours}: {share:.2f}x", f"released: {theirs}", "0.5x", share <= 0.5)
