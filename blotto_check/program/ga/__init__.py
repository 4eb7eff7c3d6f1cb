"""Checking a student's BlottoGA, part by part."""

from functools import partial

from blotto_check.mistakes.model import Part
from blotto_check.program.assignments import Assignment
from blotto_check.program.ga.inputs import inputs, warnings
from blotto_check.program.ga.parts import make_report
from blotto_core.rules import PUBLISHED, Course


def assignment_for(course: Course) -> Assignment:
    """The assignment under a course's rules."""
    return Assignment(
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
        inputs=partial(inputs, course=course),
        make_report=partial(make_report, course=course),
        course=course,
        warnings=partial(warnings, course=course),
    )


ASSIGNMENT = assignment_for(PUBLISHED)
