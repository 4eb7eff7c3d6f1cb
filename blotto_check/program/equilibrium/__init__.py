"""Examining a student's Blotto: --find and --verify."""

from blotto_check.program.equilibrium.assessment import assess
from blotto_check.program.equilibrium.probes import OPTIONAL, REQUIRED, probes
from blotto_check.program.examination import Assignment

ASSIGNMENT = Assignment(
    name="equilibrium",
    executable="Blotto",
    points=dict.fromkeys(REQUIRED, 25) | dict.fromkeys(OPTIONAL, 0),
    seconds=30,
    runs_are_quick=False,
    probes=probes,
    assess=assess,
)
