"""The options that `check --program` and `grade` share."""

import argparse

from blotto_check.grading.points import parse_points, scaled
from blotto_check.program.assignments import Assignment, assignment_named
from blotto_check.program.runs import EXECUTABLES
from blotto_cli.console import warn
from blotto_cli.options import positive_number
from blotto_core.formats.text import read_file


def add_check_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--assignment",
        choices=EXECUTABLES,
        default="ga",
        help="ga checks a BlottoGA (the default), and equilibrium checks a Blotto",
    )
    parser.add_argument(
        "--seed", type=int, default=0, help="chooses the random test inputs (default: 0)"
    )
    parser.add_argument(
        "--timeout",
        type=positive_number,
        metavar="S",
        help="the seconds that one run may take (default: 5, or 30 for equilibrium)",
    )
    parser.add_argument(
        "--points", metavar="FILE", help="a file with a part and its points on each line"
    )


def chosen_assignment(options: argparse.Namespace) -> Assignment:
    """The assignment under --course. It warns of any rule that the tests cannot tell."""
    assignment = assignment_named(options.assignment, options.course)
    for warning in assignment.warnings(options.seed):
        warn(warning)
    return assignment


def chosen_points(options: argparse.Namespace, assignment: Assignment) -> dict[str, float]:
    """What each part is worth, out of 100: from --points, or else the usual."""
    if options.points is None:
        return scaled(assignment.points)
    return parse_points(read_file(options.points), options.points, assignment)
