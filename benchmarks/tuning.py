"""The exact win solver, with BLAS as it comes and on one thread."""

import subprocess
from collections.abc import Iterator

from benchmarks.measure import Row, timed
from tests.support import script

_VALUES = ["1", "2", "3", "4", "5", "6"]


def rows() -> Iterator[Row]:
    find = [script("Blotto"), "--find", "--win", "--units", 20, *_VALUES]
    usual, single = timed(find, None, 3), timed(["env", "OPENBLAS_NUM_THREADS=1", *find], None, 1)
    verify = [script("Blotto"), "--verify", "--win", *_VALUES]
    for cost in (usual, single):
        subprocess.run(verify, input=cost.output, check=True, stdout=subprocess.DEVNULL)
    yield Row("win, 20 units, values 1 to 6", str(usual), f"one BLAS thread: {single}")
