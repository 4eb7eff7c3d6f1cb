"""Gradescope's results.json."""

import json

from blotto_check.grading.points import Points, earned
from blotto_check.program.examination import Examination
from blotto_check.report import program_wording


def gradescope_results(examination: Examination, executable: str, points: Points) -> str:
    scores = earned(examination, points)
    tests = [
        {
            "name": part.name,
            "score": round(scores[part.name], 2),
            "max_score": round(points[part.name], 2),
            "output": "\n".join(
                [f"{part.status}: {part.detail}", *program_wording.part_lines(part, executable)]
            ),
            "visibility": "visible",
        }
        for part in examination.parts
    ]
    output = [
        program_wording.summary(examination),
        program_wording.tally(examination),
        *examination.remarks,
    ]
    results = {"score": round(sum(scores.values()), 2), "output": "\n".join(output), "tests": tests}
    return json.dumps(results, indent=2) + "\n"


def gradescope_zero(reason: str) -> str:
    return json.dumps({"score": 0, "output": reason, "tests": []}, indent=2) + "\n"
