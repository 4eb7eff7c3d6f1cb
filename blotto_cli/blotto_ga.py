"""BlottoGA: the course program, byte for byte."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext

from blotto_cli.console import DONE, guarded, warn
from blotto_cli.waiting import waiting
from blotto_core.course_ga.engine import run_operations
from blotto_core.formats.command import USAGE, parse_command
from blotto_core.formats.population_text import population_blocks

_HELP = f"""usage: {USAGE}

Each FILE is one strategy: on each line a weight, then a unit count for each VALUE.
Operations run left to right:
  -o    order by fitness, best first
  -d N  drop the last N
  -x N  append the two children of each pair among the first N"""


def _run(arguments: Sequence[str]) -> int:
    if list(arguments) in (["-h"], ["--help"]):
        print(_HELP)
        return DONE
    with waiting("reading the files") as report:
        run = parse_command(arguments).load()
        members = run_operations(run.population, run.operations, report)
    for note in run.notes:
        warn(f"BlottoGA: note: {note}")
    # On a terminal the output is its own sign of life.
    with nullcontext() if sys.stdout.isatty() else waiting("printing"):
        sys.stdout.writelines(population_blocks(members))
    return DONE


def main(arguments: Sequence[str] | None = None) -> int:
    return guarded("BlottoGA", lambda: _run(sys.argv[1:] if arguments is None else arguments))
