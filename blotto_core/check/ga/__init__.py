"""Examining a student's BlottoGA, part by part."""

from blotto_core.check.exam.examination import Assignment
from blotto_core.check.ga.assessment import assess
from blotto_core.check.ga.probes import probes
from blotto_core.check.parts import Part

ASSIGNMENT = Assignment(
    name="ga",
    executable="BlottoGA",
    points={
        Part.READING: 15,
        Part.PRINTING: 10,
        Part.DROP: 5,
        Part.CROSSOVER: 20,
        Part.ORDER: 20,
        Part.SEQUENCE: 10,
        Part.BAD_INPUT: 10,
        Part.MEMORY: 10,
    },
    seconds=5,
    runs_are_quick=True,
    probes=probes,
    assess=assess,
)
