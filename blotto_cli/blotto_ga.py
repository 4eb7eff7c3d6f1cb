"""BlottoGA: the course program, byte for byte."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext

from blotto_cli.console import DONE, progress_line, run_command, warn
from blotto_core.course_ga.engine import run_operations
from blotto_core.formats.command import USAGE, parse_command
from blotto_core.formats.population_text import population_blocks
from blotto_core.rules import PUBLISHED, Course

_HELP = f"""usage: {USAGE}

Each FILE is one strategy: on each line a weight, then a unit count for each VALUE.
Operations run left to right:
  -o    order by fitness, best first
  -d N  drop the last N
  -x N  append the two children of each pair among the first N"""


def print_run(program: str, arguments: Sequence[str], course: Course) -> int:
    """Print what a BlottoGA that follows the course's rules prints."""
    with progress_line("reading the files") as report:
        run = parse_command(arguments).load(course=course)
        members = run_operations(run.population, run.operations, report)
    for note in run.notes:
        warn(f"{program}: note: {note}")
    # On a terminal the output is its own sign of life.
    with nullcontext() if sys.stdout.isatty() else progress_line("printing"):
        sys.stdout.writelines(population_blocks(members, course.ga.decimals))
    return DONE


def _run(arguments: Sequence[str]) -> int:
    if list(arguments) in (["-h"], ["--help"]):
        print(_HELP)
        return DONE
    return print_run("BlottoGA", arguments, PUBLISHED)


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command("BlottoGA", lambda: _run(sys.argv[1:] if arguments is None else arguments))
