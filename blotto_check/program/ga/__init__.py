"""Examining a student's BlottoGA, part by part."""

from blotto_check.mistakes.parts import Part
from blotto_check.program.examination import Assignment
from blotto_check.program.ga.assessment import assess
from blotto_check.program.ga.probes import probes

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
