"""The options that `check --program` and `grade` share."""

import argparse

from blotto_check.grading.points import parse_points, scaled
from blotto_check.program.assignments import ASSIGNMENTS
from blotto_check.program.examination import Assignment
from blotto_cli.options import positive_number
from blotto_core.formats.text import read_file


def add_exam_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--assignment", choices=ASSIGNMENTS, default="ga", help="default: ga")
    parser.add_argument("--seed", type=int, default=0, help="for the random inputs")
    parser.add_argument(
        "--timeout",
        type=positive_number,
        metavar="S",
        help="seconds a run (default: 5, or 30 for equilibrium)",
    )
    parser.add_argument("--points", metavar="FILE", help="a part and its points on each line")


def chosen_points(options: argparse.Namespace, assignment: Assignment) -> dict[str, float]:
    if options.points is None:
        return scaled(assignment.points)
    return parse_points(read_file(options.points), options.points, assignment)
