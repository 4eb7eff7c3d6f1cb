"""One step as before and after: who moved where, who was dropped, who was born of whom."""

import math
from collections.abc import Iterator, Sequence

from blotto_core.course_ga.history import Individual, Step
from blotto_core.course_ga.operations import OperationKind
from blotto_ui.figures.drawings.canvas import LETTER, Canvas
from blotto_ui.figures.style import shortened

MOST_SHOWN = 14
_WIDTH, _HEIGHT, _TOP, _ROWS_HEIGHT, _TALLEST_ROW = 640, 440, 34, 378, 76
_LINES = {
    "": "",
    "moved up": "rose",
    "moved down": "fell",
    "1st parent": "first",
    "2nd parent": "second",
}


def _shown(before: Step, after: Step) -> tuple[list[Individual], list[Individual]]:
    """Everyone, or where that is too many, those at the heart of the step."""
    old, new = before.members, after.members
    if max(len(old), len(new)) <= MOST_SHOWN:
        return list(old), list(new)
    if after.kind == OperationKind.DROP:
        start = max(0, len(new) - MOST_SHOWN // 2)
        return list(old[start : start + MOST_SHOWN]), list(new[start:])
    right = new[len(old) :][:MOST_SHOWN] if after.kind == OperationKind.CROSS else new[:MOST_SHOWN]
    sources = {
        p for each in right for p in (each.parents if after.kind == OperationKind.CROSS else [each])
    }
    return [each for each in old if each in sources], list(right)


def _labels(step: Step, members: Sequence[Individual]) -> list[str]:
    pairs = zip(members, shortened([each.name for each in members], 12), strict=True)
    return [f"{step.members.index(each)} · {name}" for each, name in pairs]


class Movement:
    """The population before and after an operation, joined by lines."""

    def __init__(self, before: Step, after: Step) -> None:
        self.before, self.after = before, after
        self.left, self.right = _shown(before, after)
        self._row = min(_ROWS_HEIGHT / max(len(self.left), len(self.right)), _TALLEST_ROW)

    def _y(self, row: int) -> float:
        return _TOP + (row + 0.5) * self._row

    def member_at(self, x: float, y: float) -> Individual | None:
        """Who is on the right at a point, given as shares of the width and height."""
        row = math.floor((y * _HEIGHT - _TOP) / self._row)
        return self.right[row] if x > 0.5 and 0 <= row < len(self.right) else None

    def _links(self) -> Iterator[tuple[int, int, str]]:
        for row, member in enumerate(self.right):
            if member in self.left:
                rise = self.before.members.index(member) - self.after.members.index(member)
                yield (
                    self.left.index(member),
                    row,
                    "moved up" if rise > 0 else "moved down" if rise < 0 else "",
                )
            else:
                for meaning, parent in zip(
                    ("1st parent", "2nd parent"), member.parents, strict=True
                ):
                    yield self.left.index(parent), row, meaning

    def picture(self) -> str:
        canvas, meanings = Canvas(), set()
        sides = ("before", self.before, self.left), ("after", self.after, self.right)
        labels = [_labels(step, shown) for _, step, shown in sides]
        start, stop = (max(7, *map(len, each)) * LETTER + 8 for each in labels)
        if self.after.kind == OperationKind.ORDER:
            fitness = [f"{self.after.fitness[place]:.3f}" for place in range(len(self.right))]
            stop += max(map(len, fitness)) * LETTER + 12
            canvas.text(_WIDTH, 14, "fitness", "end muted")
            for row, text in enumerate(fitness):
                canvas.text(_WIDTH, self._y(row), text, "end bold")
        stop, middle = _WIDTH - stop, (start + _WIDTH - stop) / 2
        for source, target, meaning in self._links():
            canvas.curve(start, self._y(source), stop, self._y(target), f"link {_LINES[meaning]}")
            meanings.add(meaning)
        for row, member in enumerate(self.left):
            if member not in self.after.members:
                canvas.path(f"M{start:.0f} {self._y(row):.0f}H{middle - 50:.0f}", "link fell")
                canvas.text(middle - 44, self._y(row), "✕ dropped")
        for place, meaning in enumerate(each for each in _LINES if each and each in meanings):
            canvas.path(f"M{place * 170} 14h40", f"link {_LINES[meaning]}")
            canvas.text(place * 170 + 48, 14, meaning)
        for (side, step, shown), names, x, kind in zip(
            sides, labels, (start - 8, stop + 8), ("end", ""), strict=True
        ):
            for row, name in enumerate(names):
                canvas.text(x, self._y(row), name, kind)
            part = (
                f": {len(shown)} of {len(step.members):,}" if len(shown) < len(step.members) else ""
            )
            edge, anchor = (0, "") if kind else (_WIDTH, "end")
            canvas.text(edge, _HEIGHT - 14, side + part, f"muted {anchor}")
        meaning = self.after.operation.meaning if self.after.operation else ""
        return canvas.finished(_WIDTH, _HEIGHT, f"The population before and after: {meaning}")


def _standing(step: Step) -> str:
    """The population in its order, for a step at which nothing moves."""
    canvas, members = Canvas(), step.members[:MOST_SHOWN]
    labels, row = _labels(step, members), min(_ROWS_HEIGHT / len(members), _TALLEST_ROW)
    left = max(7, *map(len, labels)) * LETTER + 100
    canvas.text(left - 16, 14, "fitness", "end muted")
    canvas.text(left, 14, "win rate", "muted")
    for number, label in enumerate(labels):
        y, rate = _TOP + (number + 0.5) * row, step.win_rates[number]
        length = (_WIDTH - left - 70) * rate
        canvas.text(0, y, label)
        canvas.text(left - 16, y, f"{step.fitness[number]:.3f}", "end bold")
        canvas.box(left, y - row * 0.3, length, row * 0.6, "win" if rate >= 0.5 else "loss")
        canvas.text(left + length + 8, y, f"{rate:.1%}")
    note = f"Showing the first {len(members)} of {len(step.members):,} strategies"
    is_cut = len(members) < len(step.members)
    return canvas.finished(_WIDTH, _HEIGHT - 28, "Each strategy's fitness", note if is_cut else "")


def step_picture(before: Step, after: Step) -> str:
    """What the operation between two steps did, or the population as it stands if none ran."""
    return Movement(before, after).picture() if after.kind else _standing(after)
