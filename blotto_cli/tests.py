"""blotto-lab tests: write public test cases for students."""

import argparse
from pathlib import Path

from blotto_check.program.assignments import assignment_named
from blotto_check.program.ga.public_tests import SCRIPT, public_test_files
from blotto_cli.console import DONE, progress_line, warn
from blotto_core.errors import BlottoError
from blotto_core.formats.command import shell_line
from blotto_core.formats.own_files import write_own_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="the folder for the tests"
    )
    parser.add_argument(
        "--seed", type=int, default=0, help="chooses the random test inputs (default: 0)"
    )


def main(options: argparse.Namespace) -> int:
    with progress_line("making the tests"):
        files = public_test_files(options.course, options.seed)
    for warning in assignment_named("ga", options.course).warnings(options.seed):
        warn(warning)
    try:
        write_own_files(options.out, files)
    except OSError as error:
        raise BlottoError(
            f"{options.out}: the tests cannot be written there ({error.strerror})"
        ) from None
    count = sum(name.endswith("/expected.txt") for name in files)
    print(f"Wrote {count} tests to {options.out}. To try a program on them, run:")
    print(f"    {shell_line(['sh', str(options.out / SCRIPT), './BlottoGA'])}")
    return DONE
