"""One crossover, row by row: parents, the deal, the sorted children and a student's own.

It is drawn as SVG because the lines must meet rows of text exactly. The classes are in style.css.
"""

from collections.abc import Sequence
from html import escape

from blotto_check.output.marks import Mark, Marked
from blotto_core.course_ga.crossover import Birth, Source, trace_crossover
from blotto_core.errors import BlottoError
from blotto_core.game import Allocation
from blotto_core.strategy import Strategy
from blotto_ui.figures.style import shortened

MOST_ROWS = 200

_CHARACTER, _ROW, _BOX, _HEADING = 9, 31, 26, 40
_LONGEST_NAME = 22
_SIDES = "ab"


def _weight(weight: float) -> str:
    return f"{weight:.3f}".rstrip("0").rstrip(".") if 5e-4 <= weight < 1e9 else f"{weight:.3g}"


def _tag(source: Source) -> str:
    return f"{_SIDES[source.parent].upper()}{source.row}"


def _width(texts: Sequence[str]) -> int:
    return max(map(len, texts), default=0) * _CHARACTER + 14


def _text(x: float, y: float, text: str, kind: str = "") -> str:
    return f'<text x="{x}" y="{y}" class="{kind}">{escape(text)}</text>'


def _box(x: float, y: float, width: float, text: str, kinds: Sequence[str]) -> str:
    """A row. One that merges two parents' rows is half each colour."""
    part = width / len(kinds)
    frame = f'y="{y - _BOX / 2}" width="{part}" height="{_BOX}"'
    fills = "".join(f'<rect x="{x + n * part}" {frame} class="{k}"/>' for n, k in enumerate(kinds))
    return fills + _text(x + 7, y, text)


def _path(x0: float, y0: float, x1: float, y1: float, kind: str) -> str:
    middle = (x0 + x1) / 2
    return f'<path d="M{x0} {y0}C{middle} {y0} {middle} {y1} {x1} {y1}" class="{kind}"/>'


class _Picture:
    def __init__(
        self, birth: Birth, shown: int, marked: Sequence[Marked | None], with_deal: bool
    ) -> None:
        self.birth, self.marked = birth, marked
        self.revealed = set(birth.order[:shown])
        self.latest = birth.order[shown - 1] if 0 < shown <= len(birth.order) else None
        allocations = [*birth.parents[0].allocations, *birth.parents[1].allocations]
        self.digits = [len(str(max(counts))) for counts in zip(*allocations, strict=True)]
        self.parent_rows = [self.rows_of_parent(side) for side in (0, 1)]
        self.origins = [birth.origins(child) for child in (0, 1)]
        finished = [
            self.child_row(child, n, set(birth.order))
            for child in (0, 1)
            for n in range(len(birth.children[child]))
        ]
        self.your_rows = [
            [
                f"{self.counts(allocation)} {_weight(weight)}"
                for (allocation, weight), _ in (each.theirs if each else ())
            ]
            for each in marked
        ]
        self.widths = (
            max(_width([*self.parent_rows[0], *self.parent_rows[1]]), 230),
            _width([_tag(birth.order[-1])]),
            max(_width(finished), 250),
            _width([text for rows in self.your_rows for text in rows]),
        )
        gap = 50 if marked else 130
        dealt = self.widths[0] + gap
        children = dealt + self.widths[1] + gap if with_deal else 0
        self.lefts = 0, dealt, children, children + self.widths[2] + 90
        self.width = self.lefts[3] + self.widths[3] + 205 if marked else children + self.widths[2]
        self.tops = [0.0]
        for side in (0, 1):
            yours = len(self.your_rows[side]) if marked else 0
            rows = max(len(birth.parents[side]), len(birth.dealt[side]), yours)
            self.tops.append(self.tops[-1] + _HEADING + rows * _ROW + 8)

    def counts(self, allocation: Allocation) -> str:
        digits = self.digits if len(allocation) == len(self.digits) else [1] * len(allocation)
        return f"[{' '.join(str(n).rjust(w) for n, w in zip(allocation, digits, strict=True))}]"

    def y(self, side: int, row: int) -> float:
        return self.tops[side] + _HEADING + (row + 0.5) * _ROW

    def rows_of_parent(self, side: int) -> list[str]:
        parent = self.birth.parents[side]
        return [
            f"{_tag(Source(row, side))} {self.counts(counts)} {_weight(weight)} "
            f"({weight / parent.total_weight:.1%})"
            for row, (counts, weight) in enumerate(parent)
        ]

    def child_row(self, child: int, row: int, revealed: set[Source]) -> str:
        origins = [each for each in self.origins[child][row] if each in revealed]
        strategy = self.birth.children[child]
        weights = "+".join(_weight(self.birth.weight(each)) for each in origins)
        if len(origins) > 1:
            weights += f"={_weight(strategy[row][1])}"
        # A probability means nothing until the child is whole.
        chance = (
            f" ({strategy.probabilities[row]:.1%})"
            if revealed >= set(self.birth.dealt[child])
            else ""
        )
        return f"{row} {self.counts(strategy[row][0])} {weights}{chance}"

    def parent(self, side: int, name: str) -> list[str]:
        heading = _text(0, self.y(side, -1), f"Parent {_SIDES[side].upper()}: {name}", "heading")
        rows = enumerate(self.parent_rows[side])
        return [
            heading,
            *(_box(0, self.y(side, n), self.widths[0], text, _SIDES[side]) for n, text in rows),
        ]

    def arrivals(self, child: int) -> list[list[Source]]:
        """For each of the child's rows, the parents' rows that have reached it."""
        return [[each for each in row if each in self.revealed] for row in self.origins[child]]

    def deal(self, child: int) -> list[str]:
        (_, dealt_x, child_x, _), widths = self.lefts, self.widths
        parts = [_text(dealt_x - 4, self.y(child, -1), "Dealt", "heading")]
        for row, arrived in enumerate(self.arrivals(child)):
            for source in arrived:
                dealt_y, side = (
                    self.y(child, self.birth.dealt[child].index(source)),
                    _SIDES[source.parent],
                )
                kind = f"{side} latest" if source == self.latest else side
                parts += [
                    _path(widths[0], self.y(source.parent, source.row), dealt_x, dealt_y, kind),
                    _box(dealt_x, dealt_y, widths[1], _tag(source), side),
                    _path(dealt_x + widths[1], dealt_y, child_x, self.y(child, row), kind),
                ]
        return parts

    def child(self, child: int) -> list[str]:
        heading = f"{('First', 'Second')[child]} child, merged and sorted"
        parts = [_text(self.lefts[2], self.y(child, -1), heading, "heading")]
        for row, arrived in enumerate(self.arrivals(child)):
            text = self.child_row(child, row, self.revealed) if arrived else ""
            sides = [_SIDES[each.parent] for each in arrived] or [""]
            parts.append(_box(self.lefts[2], self.y(child, row), self.widths[2], text, sides))
        return parts

    def yours(self, child: int) -> list[str]:
        marked, right, left = self.marked[child], self.lefts[2] + self.widths[2], self.lefts[3]
        if marked is None:
            return []
        places = {allocation: row for row, allocation in enumerate(marked.ours.allocations)}
        parts = [_text(left, self.y(child, -1), "Yours", "heading")]
        for y in (self.y(child, places[each]) for each in sorted(marked.missing)):
            parts += [
                _box(self.lefts[2], y, self.widths[2], "", ["missing"]),
                _text(right + 6, y, "✗ missing", "remark fault"),
            ]
        for row, ((allocation, _), mark) in enumerate(marked.theirs):
            y, wrong = self.y(child, row), mark != Mark.RIGHT
            kind, remark = ("fault", f"✗ {mark.value}") if wrong else ("", "✓")
            if allocation in places:
                parts.append(_path(right, self.y(child, places[allocation]), left, y, ""))
            parts += [
                _box(left, y, self.widths[3], self.your_rows[child][row], [kind]),
                _text(left + self.widths[3] + 6, y, remark, f"remark {kind}"),
            ]
        return parts


def birth_picture(
    birth: Birth,
    names: Sequence[str],
    shown: int,
    marked: Sequence[Marked | None] = (),
    with_deal: bool = True,
) -> str:
    """The crossover with its first `shown` rows dealt."""
    picture, names = _Picture(birth, shown, marked, with_deal), shortened(names, _LONGEST_NAME)
    parts: list[str] = []
    for side in (0, 1):
        if with_deal:
            parts += [*picture.parent(side, names[side]), *picture.deal(side)]
        parts += picture.child(side)
    parts += [part for side in range(len(marked)) for part in picture.yours(side)]
    size = f"min-width:{picture.width * 0.75:.0f}px;max-width:{picture.width * 1.45:.0f}px"
    return (
        f'<div class="scroll"><svg class="birth" role="img" aria-label="The crossover, row by row" '
        f'style="{size}" viewBox="0 0 {picture.width} {picture.tops[-1] + 12}">'
        f"{''.join(parts)}</svg></div>"
    )


def whole_birth_picture(first: Strategy, second: Strategy, names: Sequence[str]) -> str:
    birth = trace_crossover(first, second)
    if len(birth.order) > MOST_ROWS:
        raise BlottoError(f"more than {MOST_ROWS} rows are too many to draw")
    return birth_picture(birth, names, len(birth.order) + 1)
