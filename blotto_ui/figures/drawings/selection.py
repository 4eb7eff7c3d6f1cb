"""Who is chosen to breed, and who makes way for the children."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from blotto_core.evolve.breeding import Breeding
from blotto_core.evolve.loop import Generation
from blotto_ui.figures.drawings.canvas import ROW, Canvas

_RADIUS, _CENTRE, _MOST_LISTED = 195, 235, 12
_CHIPS_A_LINE = 20


def _point(turn: float, radius: float) -> tuple[float, float]:
    angle = 2 * math.pi * turn
    return _CENTRE + radius * math.sin(angle), _CENTRE - radius * math.cos(angle)


def wheel_picture(chances: Sequence[float], fitness: Sequence[float], chosen: Sequence[int]) -> str:
    canvas, kinds = Canvas(), dict(zip(reversed(chosen), "ba", strict=False))
    for member, (start, stop) in enumerate(pairwise([0, *accumulate(chances)])):
        if stop > start:
            turns = start, (start + stop) / 2, stop
            first, *rest = ("{:.1f} {:.1f}".format(*_point(turn, _RADIUS)) for turn in turns)
            arcs = "".join(f"A{_RADIUS} {_RADIUS} 0 0 1 {point}" for point in rest)
            canvas.path(
                f"M{_CENTRE} {_CENTRE}L{first}{arcs}Z", f"slice {kinds.get(member, 'tile')}"
            )
            if stop - start > 0.018 or member in kinds:
                canvas.text(*_point(turns[1], _RADIUS + 20), member, "middle bold")
    listed = sorted([*kinds, *(n for n in range(len(chances)) if n not in kinds)][:_MOST_LISTED])
    for x, heading in ((620, "member"), (730, "fitness"), (820, "slice")):
        canvas.text(x, 18, heading, "end muted")
    for line, member in enumerate(listed, 1):
        y = 18 + line * ROW
        if member in kinds:
            canvas.box(540, y - ROW / 2, 440, ROW, f"{kinds[member]} faint")
            sides = [side for side, each in zip("AB", chosen, strict=True) if each == member]
            canvas.text(840, y, f"parent {' & '.join(sides)}", "bold")
        for x, text in (
            (620, member),
            (730, f"{fitness[member]:.3g}"),
            (820, f"{chances[member]:.1%}"),
        ):
            canvas.text(x, y, text, "end")
    return canvas.finished(985, 2 * _CENTRE, "Each member's chance of being a parent")


def turnover_picture(last: Generation, breeding: Breeding, number: int) -> str:
    canvas, first, elite = Canvas(), breeding.first_place(number), len(breeding.elite)
    size = max(len(last.members), breeding.size)
    start = max(0, min(first - _CHIPS_A_LINE // 2, size - _CHIPS_A_LINE))
    places = range(start, min(size, start + _CHIPS_A_LINE))
    step = min(110, 1200 / len(places))
    canvas.text(0, 16, f"Generation {last.number}, best first", "bold")
    canvas.text(0, 290, f"Generation {last.number + 1}, as it fills", "bold")
    for column, place in enumerate(places):
        x, is_new = (column + 0.5) * step, first <= place < min(first + 2, breeding.size)
        if place < len(last.members):
            kind = "win" if place < elite else "loss" if is_new else "tile"
            canvas.box(x - step / 2 + 3, 40, step - 6, 60, kind)
            canvas.text(x, 70, place, f"middle bold on-{kind}")
            if place < first + 2:
                canvas.text(x, 122, "stays" if place < elite else "✕", "middle")
        if place < breeding.size:
            kind = "changed" if is_new else "tile" if place < first else "empty"
            label = "child" if place >= breeding.first_place(0) else "new"
            if place < elite:
                kind, label = "win", str(place)
            canvas.box(x - step / 2 + 3, 204, step - 6, 60, kind)
            if place < first + 2:
                canvas.text(x, 234, label, f"middle bold on-{kind}")
        if place < elite:
            canvas.path(f"M{x:.0f} 140V196", "rule")
    return canvas.finished(max(step * len(places), 300), 310, "Who stays and who leaves")
