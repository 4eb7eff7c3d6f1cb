"""python -m benchmarks [GROUP...]: every target, beside its baseline in the same run."""

import argparse
import importlib
import os
import platform

GROUPS = ("engine", "solvers", "tuning", "near", "reach", "evolution", "pages", "crowd")
GROUPS += ("program", "naming", "grading", "room")
# A child's peak memory counts its parent's, so the group that holds a large matrix comes last.
GROUPS += ("unequal",)

parser = argparse.ArgumentParser("python -m benchmarks")
parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}")
chosen = parser.parse_args().groups or GROUPS
if unknown := set(chosen) - set(GROUPS):
    parser.error(f"no such group: {', '.join(unknown)}")

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for group in chosen:
    print(f"\n{group}\n| work | measured | baseline | target | met |\n|---|---|---|---|---|")
    for row in importlib.import_module(f"benchmarks.{group}").rows():
        print(row, flush=True)
