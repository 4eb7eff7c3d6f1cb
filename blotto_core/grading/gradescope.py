"""Gradescope's results.json."""

import json

from blotto_core.check.exam import wording
from blotto_core.check.exam.examination import Examination
from blotto_core.grading.points import Points, earned


def gradescope_results(examination: Examination, executable: str, points: Points) -> str:
    scores = earned(examination, points)
    tests = [
        {
            "name": part.name,
            "score": round(scores[part.name], 2),
            "max_score": round(points[part.name], 2),
            "output": "\n".join(
                [f"{part.status}: {part.detail}", *wording.part_lines(part, executable)]
            ),
            "visibility": "visible",
        }
        for part in examination.parts
    ]
    output = [wording.summary(examination), wording.tally(examination), *examination.remarks]
    results = {"score": round(sum(scores.values()), 2), "output": "\n".join(output), "tests": tests}
    return json.dumps(results, indent=2) + "\n"


def gradescope_zero(reason: str) -> str:
    return json.dumps({"score": 0, "output": reason, "tests": []}, indent=2) + "\n"
