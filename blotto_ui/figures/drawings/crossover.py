"""One crossover, row by row: the parents, the deal, the sorted children and a student's own."""

from collections.abc import Sequence
from itertools import accumulate

from blotto_check.output.marks import Mark, Marked
from blotto_core.course_ga.crossover import Birth, Source, trace_crossover
from blotto_core.errors import BlottoError
from blotto_core.game import Allocation, checked_allocation
from blotto_core.rules import PUBLISHED, GaRules
from blotto_core.strategy import Strategy, check_strategies
from blotto_ui.figures.drawings.canvas import LETTER, ROW, Canvas
from blotto_ui.figures.style import shortened

MOST_ROWS = 200

_MONO_LETTER, _HEADINGS_HEIGHT, _LONGEST_NAME = 12, 62, 22
_MISSING_WIDTH = 90
_HEADINGS = "row", "allocation", "weight", "probability"
_HEADING_WIDTHS = 46, 104, 76, 108
_SIDES, _LINES = "ab", ("link first", "link second")


def _weight(weight: float, decimals: int) -> str:
    is_plain = 0.5 / 10**decimals <= weight < 1e9
    return f"{weight:.{decimals}f}".rstrip("0").rstrip(".") if is_plain else f"{weight:.3g}"


def _tag(source: Source) -> str:
    return f"{_SIDES[source.parent].upper()}{source.row}"


def _width(texts: Sequence[str]) -> int:
    return max(map(len, texts), default=0) * _MONO_LETTER + 16


def _box(canvas: Canvas, x: float, y: float, width: float, kinds: Sequence[str]) -> None:
    """A row's background. One that merges two parents' rows is half each colour."""
    part = width / len(kinds)
    for number, kind in enumerate(kinds):
        canvas.box(x + number * part, y - ROW / 2 + 2, part, ROW - 4, kind)


class _Table:
    """The columns of a parent or a child, wide enough for all these rows."""

    def __init__(self, left: float, rows: Sequence[Sequence[str]]) -> None:
        columns = zip(zip(*rows, strict=True), _HEADING_WIDTHS, strict=True)
        widths = (max(_width(cells), least) for cells, least in columns)
        self.edges = list(accumulate(widths, initial=left))
        self.left, self.right = left, self.edges[-1]

    def write(self, canvas: Canvas, y: float, cells: Sequence[str], kind: str = "mono") -> None:
        for column, cell in enumerate(cells):
            if column < 2:
                canvas.text(self.edges[column] + 8, y, cell, kind)
            else:
                canvas.text(self.edges[column + 1] - 8, y, cell, f"{kind} end")

    def heading(self, canvas: Canvas, top: float, title: str) -> None:
        canvas.text(self.left, top + 18, title, "bold")
        self.write(canvas, top + 46, _HEADINGS, "muted")

    def row(self, canvas: Canvas, y: float, cells: Sequence[str], sides: Sequence[int]) -> None:
        kinds = [f"{_SIDES[side]} faint" for side in sides] or ["tile"]
        _box(canvas, self.left, y, self.right - self.left, kinds)
        self.write(canvas, y, cells)


class _BirthDrawing:
    def __init__(
        self, birth: Birth, shown: int, marked: Sequence[Marked | None], with_deal: bool
    ) -> None:
        self.canvas, self.birth, self.marked = Canvas(), birth, marked
        # Only a child's weight is printed, so only that is rounded to few decimals.
        self.decimals = max(birth.rules.decimals, PUBLISHED.ga.decimals)
        self.revealed = set(birth.order[:shown])
        self.latest = birth.order[shown - 1] if 0 < shown <= len(birth.order) else None
        allocations = [*birth.parents[0].allocations, *birth.parents[1].allocations]
        self.digits = [len(str(max(counts))) for counts in zip(*allocations, strict=True)]
        self.origins = [birth.origins(child) for child in (0, 1)]
        self.your_rows = [
            [
                f"{self.counts(row[0])} {_weight(row[1], self.decimals)}"
                for row, _ in (each.theirs if each else ())
            ]
            for each in marked
        ]
        gap, everything = 50 if marked else 90, set(birth.order)
        self.parents = _Table(0, [self.parent_cells(each) for each in birth.order])
        self.dealt_left = self.parents.right + gap
        self.dealt_width = _width([_tag(birth.order[-1])])
        self.children = _Table(
            self.dealt_left + self.dealt_width + gap if with_deal else 0,
            [
                self.child_cells(child, row, everything)
                for child in (0, 1)
                for row in range(len(birth.children[child]))
            ],
        )
        self.yours_left = self.children.right + _MISSING_WIDTH + 40
        self.yours_width = _width([text for rows in self.your_rows for text in rows])
        self.width = self.children.right + 2
        self.tops = [0.0]
        for side in (0, 1):
            yours = len(self.your_rows[side]) if marked else 0
            rows = max(len(birth.parents[side]), len(birth.dealt[side]), yours)
            self.tops.append(self.tops[-1] + _HEADINGS_HEIGHT + rows * ROW + 8)

    def y(self, side: int, row: int) -> float:
        return self.tops[side] + _HEADINGS_HEIGHT + (row + 0.5) * ROW

    def counts(self, allocation: Allocation) -> str:
        digits = self.digits if len(allocation) == len(self.digits) else [1] * len(allocation)
        return f"[{' '.join(str(n).rjust(w) for n, w in zip(allocation, digits, strict=True))}]"

    def parent_cells(self, source: Source) -> list[str]:
        parent = self.birth.parents[source.parent]
        allocation, weight = parent[source.row]
        chance = f"{weight / parent.total_weight:.1%}"
        return [_tag(source), self.counts(allocation), _weight(weight, self.decimals), chance]

    def child_cells(self, child: int, row: int, revealed: set[Source]) -> list[str]:
        origins = [each for each in self.origins[child][row] if each in revealed]
        strategy = self.birth.children[child]
        allocation, weight = strategy[row]
        weights = "+".join(_weight(self.birth.weight(each), self.decimals) for each in origins)
        if len(origins) == len(self.origins[child][row]):
            printed = _weight(weight, self.birth.rules.decimals)
            weights = f"{weights}={printed}" if len(origins) > 1 else printed
        cells = [str(row), self.counts(allocation), weights]
        # A probability means nothing until the child is whole.
        if revealed >= set(self.birth.dealt[child]):
            cells.append(f"{weight / strategy.total_weight:.1%}")
        return cells

    def arrivals(self, child: int) -> list[list[Source]]:
        """For each of the child's rows, the parents' rows that have reached it."""
        return [[each for each in row if each in self.revealed] for row in self.origins[child]]

    def draw_parent(self, side: int, name: str) -> None:
        self.parents.heading(self.canvas, self.tops[side], f"Parent {_SIDES[side].upper()}: {name}")
        for row in range(len(self.birth.parents[side])):
            cells = self.parent_cells(Source(row, side))
            self.parents.row(self.canvas, self.y(side, row), cells, [side])
        if self.birth.rules.crossover == "halves":
            cut = self.y(side, len(self.birth.parents[side]) // 2) - ROW / 2
            self.canvas.path(f"M0 {cut:.0f}H{self.parents.right:.0f}", "missing")

    def draw_deal(self, child: int) -> None:
        canvas, left, width = self.canvas, self.dealt_left, self.dealt_width
        canvas.text(left + width / 2, self.tops[child] + 18, "Dealt", "middle bold")
        for row, arrived in enumerate(self.arrivals(child)):
            for source in arrived:
                y = self.y(child, self.birth.dealt[child].index(source))
                kind = _LINES[source.parent] + (" latest" if source == self.latest else "")
                canvas.curve(self.parents.right, self.y(source.parent, source.row), left, y, kind)
                _box(canvas, left, y, width, [f"{_SIDES[source.parent]} faint"])
                canvas.text(left + 8, y, _tag(source), "mono")
                canvas.curve(left + width, y, self.children.left, self.y(child, row), kind)

    def draw_child(self, child: int) -> None:
        title = f"{('First', 'Second')[child]} child, merged and sorted"
        self.children.heading(self.canvas, self.tops[child], title)
        for row, arrived in enumerate(self.arrivals(child)):
            cells = self.child_cells(child, row, self.revealed) if arrived else []
            sides = [each.parent for each in arrived]
            self.children.row(self.canvas, self.y(child, row), cells, sides)

    def draw_yours(self, child: int, marked: Marked) -> None:
        canvas, ours, left, width = self.canvas, self.children, self.yours_left, self.yours_width
        places = {allocation: row for row, allocation in enumerate(marked.ours.allocations)}
        canvas.text(left, self.tops[child] + 18, "Yours", "bold")
        canvas.text(left + 8, self.tops[child] + 46, "allocation and weight", "muted")
        self.width = max(self.width, left + 200)
        for y in (self.y(child, places[each]) for each in sorted(marked.missing)):
            _box(canvas, ours.left, y, ours.right - ours.left, ["missing"])
            canvas.text(ours.right + 6, y, "✗ missing", "bold")
        for row, ((allocation, _), mark) in enumerate(marked.theirs):
            y, is_right = self.y(child, row), mark == Mark.RIGHT
            kind, remark = ("tile", "✓") if is_right else ("fault", f"✗ {mark.value}")
            if allocation in places:
                # It bends only beyond the labels of the missing rows.
                start, bend = self.y(child, places[allocation]), ours.right + _MISSING_WIDTH
                canvas.curve(ours.right, start, bend, start, "link")
                canvas.curve(bend, start, left, y, "link")
            _box(canvas, left, y, width, [kind])
            canvas.text(left + 8, y, self.your_rows[child][row], "mono")
            canvas.text(left + width + 8, y, remark, "bold")
            self.width = max(self.width, left + width + (len(remark) + 2) * LETTER)


def birth_picture(
    birth: Birth,
    names: Sequence[str],
    shown: int,
    marked: Sequence[Marked | None] = (),
    with_deal: bool = True,
) -> str:
    """The crossover with its first `shown` rows dealt, beside any `marked` children."""
    drawing, names = _BirthDrawing(birth, shown, marked, with_deal), shortened(names, _LONGEST_NAME)
    for side in (0, 1):
        if with_deal:
            drawing.draw_parent(side, names[side])
            drawing.draw_deal(side)
        drawing.draw_child(side)
    for side, child in enumerate(marked):
        if child:
            drawing.draw_yours(side, child)
    size = drawing.width, drawing.tops[-1]
    return drawing.canvas.finished(*size, "The crossover, row by row", kind="birth")


def whole_birth_picture(
    first: Strategy, second: Strategy, names: Sequence[str], rules: GaRules = PUBLISHED.ga
) -> str:
    """The finished crossover of two strategies."""
    check_strategies(first, second)
    checked_allocation(second[0][0], first.battlefields, first.units)
    birth = trace_crossover(first, second, rules=rules)
    if len(birth.order) > MOST_ROWS:
        raise BlottoError(
            f"these parents have {len(birth.order):,} rows, and at most {MOST_ROWS} can be drawn"
        )
    return birth_picture(birth, names, len(birth.order) + 1)


def can_draw(birth: Birth, marked: Sequence[Marked | None]) -> bool:
    """Whether a birth and the student's children have few enough rows for a picture."""
    return len(birth.order) + sum(len(each.theirs) for each in marked if each) <= MOST_ROWS
