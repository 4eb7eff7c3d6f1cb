"""Scenes as one HTML file that steps through them with no server and no network."""

from collections.abc import Iterable
from html import escape
from string import Template

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from blotto_core.course_ga.history import History, narrate
from blotto_ui.figures.charts.frame import enlarged
from blotto_ui.figures.charts.heatmap import step_heatmap
from blotto_ui.figures.drawings.movement import step_picture
from blotto_ui.figures.scene import Picture, Scene
from blotto_ui.figures.style import CSS_COLOURS
from blotto_ui.paths import STATIC

MOST_STEPS = 200


def _slide(title: str, sentence: str, *pictures: Picture) -> dict[str, object]:
    drawn = [each if isinstance(each, str) else enlarged(each) for each in pictures]
    return {"title": title, "sentence": sentence, "pictures": drawn}


def _page(title: str, slides: list[dict[str, object]]) -> str:
    page, *styles = (
        (STATIC / name).read_text(encoding="utf-8")
        for name in ("offline.html", "style.css", "drawing.css")
    )
    # Plotly's JSON escapes < and /, so no name can close the script.
    parts = {"plotly": get_plotlyjs(), "slides": to_json_plotly(slides), "title": escape(title)}
    return Template(page).substitute(parts, styles="".join([CSS_COLOURS, *styles]))


def offline_lesson(title: str, scenes: Iterable[Scene]) -> str:
    """A lesson's scenes as one HTML file."""
    return _page(title, [_slide(*scene) for scene in scenes])


def offline_run(history: History) -> str:
    """A run as one HTML file: the start and the first MOST_STEPS operations."""
    last = len(history.steps) - 1
    cut = f" of {last:,}; this file stops at step {MOST_STEPS}" if last > MOST_STEPS else ""
    rules = history.game.course.sentences
    slides = [
        _slide(
            f"Step {number}" + (f" ({step.operation})" if step.operation else "") + cut,
            " ".join([narrate(history, number), *([] if number else rules)]),
            step_picture(history.steps[max(number - 1, 0)], step),
            step_heatmap(step),
        )
        for number, step in enumerate(history.steps[: MOST_STEPS + 1])
    ]
    return _page("A Blotto Lab run", slides)
