"""Parents and children gene by gene: what crossover dealt, and what mutation changed."""

from collections.abc import Collection, Sequence

from blotto_core.evolve.breeding import Child, Mating
from blotto_core.game import Game
from blotto_core.strategy import Row, Strategy
from blotto_ui.figures.drawings.canvas import ROW, Canvas, Columns

_MOST_ROWS = 5


def _rows(
    canvas: Canvas,
    columns: Columns,
    top: float,
    title: str,
    rows: Sequence[tuple[Row, Sequence[str]]],
) -> None:
    """Rows with a class for each cell and one for the weight. Marked ones are kept if few fit."""
    kept = sorted(sorted(range(len(rows)), key=lambda n: "changed" not in rows[n][1])[:_MOST_ROWS])
    part = "" if len(kept) == len(rows) else f" ({len(kept)} of {len(rows)} rows)"
    canvas.text(columns.left, top + 18, title + part, "bold")
    for line, number in enumerate(kept, 1):
        (allocation, weight), kinds = rows[number]
        y = top + 18 + line * ROW
        for battlefield, (count, kind) in enumerate(zip(allocation, kinds, strict=False)):
            columns.cell(canvas, battlefield, y, kind)
            canvas.text(
                columns.middle(battlefield),
                y,
                count,
                "middle bold" if kind == "changed" else "middle",
            )
        if kinds[-1].endswith("faint"):
            canvas.text(columns.left - 10, y, kinds[-1][0].upper(), "end bold")
        if kinds[-1] == "changed":
            canvas.box(columns.right + 6, y - ROW / 2 + 1, 84, ROW - 2, "changed")
        canvas.text(columns.right + 84, y, f"× {weight:.3g}", "end")


def _two_by_two(game: Game, blocks: Sequence[tuple[str, list[tuple[Row, list[str]]]]]) -> str:
    """The first two blocks on the left, and what they become on the right."""
    canvas, left = Canvas(), Columns(game, 54, 470, least=70)
    right = Columns(game, left.right + 200, 470, least=70)
    top = max(each.heading(canvas) for each in (left, right)) + 14
    height = (min(max(len(rows) for _, rows in blocks), _MOST_ROWS) + 1) * ROW + 12
    for number, (title, rows) in enumerate(blocks):
        _rows(canvas, (left, right)[number // 2], top + number % 2 * height, title, rows)
    for columns in (left, right):
        canvas.text(columns.left - 4, top - 14, "value", "end muted")
        canvas.text(columns.right + 84, top - 14, "weight", "end muted")
    canvas.text(left.right + 128, top + height, "→", "middle huge")
    return canvas.finished(right.right + 92, top + 2 * height, ", ".join(t for t, _ in blocks))


def _inherited(child: Strategy, parents: Sequence[Strategy]) -> list[tuple[Row, list[str]]]:
    def kind(holders: Collection[str]) -> str:
        return f"{next(iter(holders))} faint" if len(holders) == 1 else "tile"

    sides = dict(zip("ab", parents, strict=True))
    if len(parents[0]) == len(parents[1]) == 1:
        counts = enumerate(child[0][0])
        kinds = [kind([s for s in sides if sides[s][0][0][n] == count]) for n, count in counts]
        return [(child[0], [*kinds, ""])]
    holders = ([side for side in sides if row[0] in sides[side].allocations] for row in child)
    return [
        (row, [kind(each)] * (child.battlefields + 1))
        for row, each in zip(child, holders, strict=True)
    ]


def crossover_picture(game: Game, mating: Mating, parents: Sequence[Strategy]) -> str:
    blocks = [
        (
            f"Parent {side.upper()}: member {place}",
            [(row, [f"{side} faint"] * (game.battlefields + 1)) for row in each],
        )
        for side, place, each in zip("ab", mating.parents, parents, strict=True)
    ]
    children = zip(("First", "Second"), mating.children, strict=True)
    blocks += [(f"{order} child", _inherited(child.dealt, parents)) for order, child in children]
    return _two_by_two(game, blocks)


def _changes(strategy: Strategy, other: Strategy) -> list[tuple[Row, list[str]]]:
    """Its rows, marked where they differ from the nearest row that only the other has."""
    weights, marked = dict(other.rows), []
    lost = [row for row in other if row[0] not in strategy.allocations]
    for allocation, weight in strategy:
        near = [(allocation, weights[allocation])] if allocation in weights else lost
        differences = (
            [a != b for a, b in zip((*allocation, weight), (*row[0], row[1]), strict=True)]
            for row in near
        )
        fewest = min(differences, key=sum, default=[True] * (len(allocation) + 1))
        marked.append(((allocation, weight), ["changed" if each else "tile" for each in fewest]))
    return marked


def mutation_picture(game: Game, children: Sequence[Child]) -> str:
    named = list(zip(("First", "Second"), children, strict=True))
    blocks = [(f"{order} child, before", _changes(c.dealt, c.grown)) for order, c in named]
    blocks += [(f"{order} child, after", _changes(c.grown, c.dealt)) for order, c in named]
    return _two_by_two(game, blocks)
