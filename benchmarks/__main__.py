"""python -m benchmarks [GROUP...]: every target, beside its baseline in the same run."""

import argparse
import importlib
import os
import platform
import subprocess
import sys

GROUPS = ("engine", "solvers", "tuning", "near", "reach", "evolution", "pages", "crowd")
GROUPS += ("unequal", "program", "naming", "grading", "room", "rules", "site")

parser = argparse.ArgumentParser("python -m benchmarks")
parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}")
chosen = parser.parse_args().groups or GROUPS
if unknown := set(chosen) - set(GROUPS):
    parser.error(f"no such group: {', '.join(unknown)}")

if len(chosen) > 1:
    # A process each, as a child's peak memory counts its parent's.
    for group in chosen:
        subprocess.run([sys.executable, "-m", "benchmarks", group], check=True)
else:
    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"\n{chosen[0]} ({machine})")
    print("| work | measured | baseline | target | met |\n|---|---|---|---|---|")
    for row in importlib.import_module(f"benchmarks.{chosen[0]}").rows():
        print(row, flush=True)
