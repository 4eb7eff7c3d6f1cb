"""An evolution over its generations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from blotto_core.evolve.fitness import EXPLOITABILITY
from blotto_core.evolve.recording import GenerationStatistics, Recording
from blotto_core.scoring import Floats
from blotto_ui.figures.charts.frame import (
    DASHES,
    Chart,
    Trace,
    axis,
    band,
    figure,
    scatter,
    short_labels,
    whole_axis,
)
from blotto_ui.figures.style import FAINT, GREY, LOSS, SERIES, WIN, ranking_measure

_MOST_POINTS = 200
_MOST_BATTLEFIELD_TICKS = 10
_MEASURED_HOW = {
    "round-robin": " against the others",
    "field": " against the field",
    "ladder": " against the ladder",
    EXPLOITABILITY: " (0 is the best)",
}


def _sampled(recording: Recording) -> tuple[list[int], list[GenerationStatistics]]:
    last = len(recording.records) - 1
    numbers = [*range(0, last, last // _MOST_POINTS + 1), last]
    return numbers, [recording.records[number] for number in numbers]


def _two_lines(
    numbers: Sequence[int], pairs: Sequence[Sequence[float]], names: Sequence[str]
) -> list[Trace]:
    lines = {"color": WIN, "width": 2.5}, {"color": GREY, "width": 2, "dash": "dot"}
    mode = "lines" if len(numbers) > 1 else "markers"
    return [
        scatter(
            numbers, (pair[n] for pair in pairs), mode, line=lines[n], name=name, hoverinfo="x+y"
        )
        for n, name in enumerate(names)
    ]


def _over_generations(
    traces: Sequence[Trace], last: int, yaxis: dict[str, Any], **layout: Any
) -> Chart:
    return figure(
        traces,
        xaxis=whole_axis("generation", last, showgrid=False, range=[-0.5, last + 0.5]),
        yaxis=yaxis,
        **layout,
    )


def fitness_figure(recording: Recording) -> Chart:
    """What the members are ranked by: the best, the median, and a band down to the worst."""
    numbers, records = _sampled(recording)
    worst, median, best = zip(*(record.fitness for record in records), strict=True)
    traces = [
        band(numbers, worst, best, FAINT),
        *_two_lines(numbers, [*zip(best, median, strict=True)], ("best", "median")),
    ]
    title = ranking_measure(recording.settings) + _MEASURED_HOW[recording.settings.fitness]
    return _over_generations(traces, numbers[-1], axis(title))


def exploitability_figure(recording: Recording) -> Chart:
    """The leader's and the whole population's exploitability."""
    numbers, records = _sampled(recording)
    gaps = [record.exploitability for record in records if record.exploitability]
    counting = "" if recording.measured == "win" else f", counting {recording.measured}"
    traces = _two_lines(
        numbers, gaps, (f"the best of its generation{counting}", "the whole population")
    )
    if recording.latest.measure == EXPLOITABILITY:
        line = {"color": LOSS, "width": 2, "dash": "dash"}
        traces.append(
            scatter(numbers, (r.best_result for r in records), line=line, name="best so far")
        )
    return _over_generations(traces, numbers[-1], axis("exploitability", rangemode="tozero"))


def diversity_figure(recording: Recording) -> Chart:
    """How many different allocations and strategies each generation has."""
    numbers, records = _sampled(recording)
    counts = [(record.allocations, record.strategies) for record in records]
    traces = _two_lines(numbers, counts, ("distinct allocations", "distinct strategies"))
    return _over_generations(traces, numbers[-1], axis("how many are alive", rangemode="tozero"))


def units_figure(recording: Recording) -> Chart:
    """The mean units on each battlefield in each generation, as colours."""
    numbers, records = _sampled(recording)
    values = recording.game.values
    labels = (
        short_labels(recording.game.labels, 18) if recording.game.names else [*map(str, values)]
    )
    cells = {
        "type": "heatmap",
        "x": numbers,
        "z": np.round([record.units for record in records], 2).T.tolist(),
        "zmin": 0,
        "colorscale": "Cividis",
        "colorbar": {
            "thickness": 10,
            "outlinewidth": 0,
            "title": {"text": "mean units", "side": "right"},
        },
        "hovertemplate": "%{z} units<extra></extra>",
    }
    battlefields = range(0, len(values), -(-len(values) // _MOST_BATTLEFIELD_TICKS))
    ticks = {
        "tickvals": list(battlefields),
        "ticktext": [labels[n] for n in battlefields],
    }
    return _over_generations(
        [cells], numbers[-1], axis(None if recording.game.names else "battlefield's value", **ticks)
    )


def comparison_figure(curves: dict[str, list[Floats]], measure: str) -> Chart:
    """For each preset the median over seeds, in a band from the worst seed to the best."""
    traces, last = [], 1
    for (name, runs), colour, dash in zip(curves.items(), SERIES, DASHES, strict=False):
        if runs:
            last = len(runs[0]) - 1
            numbers = list(range(last + 1))
            low, median, high = np.quantile(runs, [0, 0.5, 1], axis=0).tolist()
            traces.append(band(numbers, low, high, colour, opacity=0.18))
            line = {"color": colour, "width": 3, "dash": dash}
            traces.append(scatter(numbers, median, line=line, name=name, hoverinfo="name+y"))
    return _over_generations(traces, last, axis(measure), showlegend=True)
