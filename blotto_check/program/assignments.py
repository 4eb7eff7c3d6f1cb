"""The assignments that a program can be examined on."""

from importlib import import_module

from blotto_check.program.examination import Assignment

ASSIGNMENTS = ("ga", "equilibrium")


def assignment_named(name: str) -> Assignment:
    # Only the second needs the solvers, which are slow to import.
    assignment: Assignment = import_module(f"blotto_check.program.{name}").ASSIGNMENT
    return assignment
