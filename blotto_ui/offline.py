"""A run as one HTML file that steps through its pictures with no server and no network."""

from string import Template

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from blotto_core.genetic.history import History
from blotto_core.genetic.narration import narrate
from blotto_ui.figures.heatmap import step_heatmap
from blotto_ui.figures.movement import step_picture
from blotto_ui.figures.timeline import fitness_lines
from blotto_ui.paths import PACKAGE

MOST_STEPS = 200


def offline_run(history: History) -> str:
    """The start and the first MOST_STEPS operations."""
    steps = [
        {
            "title": f"Step {number}" + (f" ({step.operation})" if step.operation else ""),
            "sentence": narrate(history, number),
            "figures": [
                step_picture(history.steps[max(number - 1, 0)], step).to_dict(),
                step_heatmap(step).to_dict(),
                fitness_lines(history, number).to_dict(),
            ],
        }
        for number, step in enumerate(history.steps[: MOST_STEPS + 1])
    ]
    # Plotly's JSON escapes < and /, so no name can close the script.
    page = Template((PACKAGE / "offline.html").read_text(encoding="utf-8"))
    return page.substitute(plotly=get_plotlyjs(), steps=to_json_plotly(steps))
