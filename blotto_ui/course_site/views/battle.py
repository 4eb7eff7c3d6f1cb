"""#battle: the first page's battle, and the sum behind any cell of the heatmap."""

from dataclasses import replace

from blotto_core.formats.text import parse_whole
from blotto_core.pool import Grid
from blotto_ui.course_site.markup import paragraph, picture_html, select
from blotto_ui.course_site.visit import Visit
from blotto_ui.figures.charts.heatmap import MOST_CLICKABLE, heatmap
from blotto_ui.figures.drawings.strategies import TERMS_A_PAGE, sum_page
from blotto_ui.figures.first_battle import OPENING, first_battle
from blotto_ui.samples import opening_sample
from blotto_ui.state.pairs import chosen_pair

_PAIR = "matchup"


def _battle(visit: Visit) -> str:
    game, note = opening_sample().game, ""
    if visit.course.battle.battlefields in (None, game.battlefields):
        game = replace(game, course=visit.course)
    else:
        note = " This course's rules are for other battlefields, so this battle does not use them."
    typed = (visit.fields.get(f"units-{n}", str(usual)) for n, usual in enumerate(OPENING))
    _, is_legal, sentence, drawn = first_battle(game, [parse_whole(each or "0") for each in typed])
    return paragraph(sentence + note, "note" if is_legal else "error") + picture_html(drawn, 340)


def _grid(visit: Visit) -> Grid:
    step, everyone = visit.step, range(len(visit.members))
    return step.pool.binned(step.strategies, everyone, everyone, MOST_CLICKABLE)


def _heatmap(visit: Visit) -> str:
    if not visit.members:
        return ""
    grid, (row, column) = _grid(visit), chosen_pair(visit.members, _PAIR, visit.number)
    chart = heatmap(grid, visit.step.labels, chosen=None if grid.is_binned else (row, column))
    meaning = f"The row's expected wins against the column, at step {visit.step_number} of the run."
    return paragraph(f"{meaning} Click a cell to see why.") + picture_html(chart, 330, "cell")


def _choose_cell(visit: Visit, cell: list[int]) -> None:
    """A block of many cells stands for its first."""
    bins = _grid(visit).rows
    for side, place in enumerate(cell):
        visit.keep(f"{_PAIR}-{side}", visit.members[bins[min(place, len(bins) - 1)].start].id)


def _sum(visit: Visit) -> str:
    if not (members := visit.members):
        return paragraph("This game has no strategies yet. Add your files on Run.", "note")
    pair = [members[position] for position in chosen_pair(members, _PAIR, visit.number)]
    labels = {member.id: label for member, label in zip(members, visit.step.labels, strict=True)}
    controls = [
        select(side, f"{_PAIR}-{n}", labels, pair[n].id) for n, side in enumerate(("Row", "Column"))
    ]
    names, (own, other) = [each.name for each in pair], (each.strategy for each in pair)
    pages, first = range(0, len(own) * len(other), TERMS_A_PAGE), visit.number("terms", 0)
    first = first if first in pages else 0
    if len(pages) > 1:
        # The nearest pages and the ends, as a sum can have millions of terms.
        place = pages.index(first)
        near = sorted({0, *pages[max(place - 200, 0) : place + 200], pages[-1]})
        controls.append(select("Show from pair", "terms", {n: f"{n + 1:,}" for n in near}, first))
    drawn, sentence = sum_page(visit.game, own, other, names, slice(first, first + TERMS_A_PAGE))
    return f'<div class="row">{"".join(controls)}</div>{paragraph(sentence)}{picture_html(drawn)}'


MATCHUP_PANELS = {"heatmap": _heatmap, "sum": _sum}
PANELS = {"first_battle": _battle, **MATCHUP_PANELS}
EVENTS = {"cell": _choose_cell}
