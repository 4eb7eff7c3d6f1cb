"""Checking a student's BlottoGA, part by part."""

from blotto_check.mistakes.model import Part
from blotto_check.program.assignments import Assignment
from blotto_check.program.ga.inputs import inputs
from blotto_check.program.ga.parts import make_report

ASSIGNMENT = Assignment(
    name="ga",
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
    inputs=inputs,
    make_report=make_report,
)
