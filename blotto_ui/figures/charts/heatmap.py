"""The heatmap of expected wins, row against column."""

from collections.abc import Sequence
from typing import Any

from blotto_core.course_ga.history import Step
from blotto_core.pool import Grid
from blotto_ui.figures.charts.frame import (
    WIN_SCALE,
    Chart,
    axis,
    figure,
    fixed_margins,
    short_labels,
)
from blotto_ui.figures.style import room_for

MOST_CLICKABLE = 40
"""Cells a side up to which one is large enough to click."""
_MOST_TICKS = 16


def _ticks(names: Sequence[str], bins: Sequence[range]) -> dict[str, Any]:
    binned = len(bins[0]) > 1
    kept = range(0, len(bins), -(-len(bins) // (_MOST_TICKS // 2 if binned else _MOST_TICKS)))
    text = short_labels([names[bins[i].start] for i in kept], 16)
    return {"tickvals": list(kept), "ticktext": text, "showgrid": False}


def heatmap(
    grid: Grid,
    names: Sequence[str],
    most_with_figures: int = 7,
    chosen: tuple[int, int] | None = None,
    keyed: bool = True,
) -> Chart:
    """The grid in colours, with numbers if it is small. `keyed` adds the key and column labels."""
    rows, columns = grid.rows, grid.columns
    means = grid.means.round(6).tolist()
    cells = {
        "type": "heatmap",
        "z": means,
        "zmin": 0,
        "zmax": 1,
        "colorscale": WIN_SCALE,
        "showscale": keyed,
        "xgap": 1,
        "ygap": 1,
        "hovertemplate": "%{z:.3f}<extra></extra>",
        "colorbar": {
            "orientation": "h",
            "thickness": 9,
            "y": 1.01,
            "yanchor": "bottom",
            "ypad": 4,
            "len": 0.8,
            "outlinewidth": 0,
            "ticklabeloverflow": "allow",
            "tickvals": [0, 0.5, 1],
            "ticktext": ["row loses", "½", "row wins"],
            "tickangle": 0,
        },
    }
    if max(len(rows), len(columns)) <= most_with_figures:
        cells |= {"texttemplate": "%{z:.2f}", "textfont": {"color": "#000"}}
    shapes = []
    if chosen:
        y, x = chosen
        corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        shapes.append({"type": "rect", "line": {"width": 4, "color": "#111"}, **corners})
    across, down = _ticks(names, grid.columns), _ticks(names, grid.rows)
    if grid.rows == grid.columns:
        # The rows spell out who has each number.
        across["ticktext"] = [label.partition(" · ")[0] for label in across["ticktext"]]
    label_width = room_for(across["ticktext"])
    upright = label_width * len(across["ticktext"]) <= 36 * most_with_figures
    bottom = 30 if upright or not keyed else label_width + 6
    note = "each cell is the mean of a block"
    if grid.is_binned:
        bottom += 34
    return figure(
        [cells],
        margin=fixed_margins(room_for(down["ticktext"]) + 6, 10, 54 if keyed else 4, bottom),
        xaxis=axis(
            note if grid.is_binned else None,
            range=[-0.5, len(columns) - 0.5],
            visible=keyed,
            tickangle=0 if upright else -90,
            **across,
        ),
        yaxis=axis(range=[len(rows) - 0.5, -0.5], **down),
        shapes=shapes,
    )


def step_heatmap(step: Step, most_with_figures: int = 7, keyed: bool = True) -> Chart:
    """Everyone against everyone at that step."""
    everyone = range(len(step.members))
    grid = step.pool.binned(step.strategies, everyone, everyone, MOST_CLICKABLE)
    return heatmap(grid, step.labels, most_with_figures, keyed=keyed)
