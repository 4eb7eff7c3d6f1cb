"""One birth of the full genetic algorithm, a stage at a time."""

import math
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise

from blotto_core.errors import counted, listed
from blotto_core.evolve.loop import Breeding, Child, Generation, Mating
from blotto_core.evolve.operators import selection_chances
from blotto_core.evolve.settings import Settings
from blotto_core.game import Game, Objective
from blotto_core.strategy import Row, Strategy
from blotto_ui.figures.drawings.canvas import ROW, Canvas, Columns
from blotto_ui.figures.scene import Scene
from blotto_ui.figures.style import ranking_measure

_RADIUS, _CENTRE, _MOST_LISTED = 195, 235, 12
_CHIPS_A_LINE = 20


def _point(turn: float, radius: float) -> tuple[float, float]:
    angle = 2 * math.pi * turn
    return _CENTRE + radius * math.sin(angle), _CENTRE - radius * math.cos(angle)


def _wheel(
    settings: Settings, last: Generation, chances: Sequence[float], chosen: Sequence[int]
) -> str:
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
    columns = {"member": [str(member) for member in listed]}
    if settings.fitness == "round-robin" and settings.objective == Objective.WIN:
        # The evolution keeps a rounded mean. Its error must not turn 14.0625 into 14.063.
        sums = (round(last.fitness[n] * (len(chances) - 1), 7) for n in listed)
        columns["fitness"] = [f"{each:.3f}" for each in sums]
    columns[ranking_measure(settings)] = [f"{last.fitness[n]:.3f}" for n in listed]
    columns["chance"] = [f"{chances[member]:.1%}" for member in listed]
    right = 500 + len(columns) * 120
    for line, member in enumerate(listed, 1):
        if member in kinds:
            canvas.box(520, 18 + (line - 0.5) * ROW, right - 360, ROW, f"{kinds[member]} faint")
            sides = [side for side, each in zip("AB", chosen, strict=True) if each == member]
            canvas.text(right + 20, 18 + line * ROW, f"parent {' & '.join(sides)}", "bold")
    for place, (heading, cells) in enumerate(columns.items(), 1):
        for line, text in enumerate([heading, *cells]):
            canvas.text(500 + place * 120, 18 + line * ROW, text, "end" if line else "end muted")
    if len(listed) < len(chances):
        canvas.text(540, 458, f"Showing {len(listed)} of {len(chances):,} members", "muted")
    return canvas.finished(right + 165, 2 * _CENTRE, "Each member's chance of being a parent")


def _turnover(last: Generation, breeding: Breeding, number: int) -> str:
    canvas, first, elite = Canvas(), breeding.first_place(number), len(breeding.elite)
    size = max(len(last.members), breeding.size)
    start = max(0, min(first - _CHIPS_A_LINE // 2, size - _CHIPS_A_LINE))
    places = range(start, min(size, start + _CHIPS_A_LINE))
    step = min(110, 1200 / len(places))
    canvas.text(0, 16, f"Generation {last.number}, best first", "bold")
    canvas.text(0, 290, f"Generation {last.number + 1}, so far", "bold")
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
    note = f"Showing members {places[0]} to {places[-1]} of {size:,}" if len(places) < size else ""
    return canvas.finished(max(step * len(places), 300), 310, "Who stays and who leaves", note)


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


def _crossover(game: Game, mating: Mating, parents: Sequence[Strategy]) -> str:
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


def _mutation(game: Game, children: Sequence[Child]) -> str:
    named = list(zip(("First", "Second"), children, strict=True))
    blocks = [(f"{order} child, before", _changes(c.dealt, c.grown)) for order, c in named]
    blocks += [(f"{order} child, after", _changes(c.grown, c.dealt)) for order, c in named]
    return _two_by_two(game, blocks)


STAGES = ("Selection", "The two parents", "Crossover", "Mutation", "The next generation")
_ODDS = {
    "roulette": "In rank selection, a member's chance depends only on its rank",
    "tournament": "Tournament selection takes the best of three random members",
    "truncation": "Truncation selection takes any of the top quarter",
}


def _change_words(child: Child) -> str:
    """Found by comparing, as a mutation may do nothing, or undo the one before it."""
    before, after = dict(child.dealt.rows), dict(child.grown.rows)
    lost, new = len(before.keys() - after.keys()), len(after.keys() - before.keys())
    changes = (
        ("moves units in", min(lost, new), "row"),
        ("adds", new - lost, "row"),
        ("drops", lost - new, "row"),
        (
            "changes",
            sum(before[row] != after[row] for row in before.keys() & after.keys()),
            "weight",
        ),
    )
    return listed([f"{verb} {counted(count, noun)}" for verb, count, noun in changes if count > 0])


def _mutation_sentence(children: Sequence[Child], rate: float) -> str:
    parts = [
        f"In the {order} child, mutation {_change_words(child)}."
        for order, child in zip(("first", "second"), children, strict=True)
        if child.dealt.rows != child.grown.rows
    ]
    if parts:
        return f"{' '.join(parts)} The boxes show what changed."
    if any(child.mutations for child in children):
        return "A mutation was tried, but both children are the same as before."
    return f"Each child mutates with chance {rate:.0%}, and this time neither does."


def _turnover_sentence(last: Generation, breeding: Breeding, number: int) -> str:
    first = breeding.first_place(number)
    places = range(first, min(first + 2, breeding.size))
    gone = [str(place) for place in places if place < len(last.members)]
    children = "The two children join" if len(places) == 2 else "There is room for one child in"
    leavers = f"member{'s' if len(gone) > 1 else ''} {' and '.join(gone)}"
    instead = f", in place of {leavers}" if gone else ""
    kept = counted(len(breeding.elite), "elite member stays", "elite members stay")
    return (
        f"{children} generation {last.number + 1}{instead}. When it is full, "
        f"{kept}, and all the other old members leave."
    )


def mating_scene(
    game: Game, settings: Settings, last: Generation, breeding: Breeding, position: int
) -> Scene:
    """One stage of one birth. `position` counts stages through all the generation's births."""
    number, stage = divmod(position, len(STAGES))
    mating = breeding.matings[number]
    chances = selection_chances(settings.selection, len(last.members))
    parents, (first, second) = [last.members[place] for place in mating.parents], mating.parents
    if stage == 0:
        ends = f"{chances[0]:.1%} for the best, {chances[-1]:.1%} for the worst"
        sentence = f"{_ODDS[settings.selection]}: {ends}."
        picture = _wheel(settings, last, chances, ())
    elif stage == 1:
        who = f"member {first} both times" if first == second else f"members {first} and {second}"
        sentence = f"Two spins of the wheel choose {who}."
        picture = _wheel(settings, last, chances, mating.parents)
    elif stage == 2:
        genes = "unit counts" if len(parents[0]) == len(parents[1]) == 1 else "rows"
        sentence = f"The parents' {genes} are dealt out by {settings.crossover} crossover."
        if not mating.is_crossed:
            sentence = "This time there is no crossover: the children are copies."
        picture = _crossover(game, mating, parents)
    elif stage == 3:
        rate = settings.mutation_rate if settings.mutations else 0
        sentence = _mutation_sentence(mating.children, rate)
        picture = _mutation(game, mating.children)
    else:
        sentence = _turnover_sentence(last, breeding, number)
        picture = _turnover(last, breeding, number)
    return Scene(STAGES[stage], sentence, picture)
