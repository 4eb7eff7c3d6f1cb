"""A heatmap to click: a block zooms in, and a single cell shows the battles and sum behind it."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from blotto_core.course_ga.history import Individual
from blotto_core.game import Game
from blotto_core.matchup import Term, format_fraction, terms
from blotto_core.pool import Pool
from blotto_ui.figures.charts.frame import with_layout
from blotto_ui.figures.charts.heatmap import MOST_CLICKABLE, heatmap
from blotto_ui.figures.drawings.battle import battle_picture, battle_sentence
from blotto_ui.figures.drawings.strategies import TERMS_A_PAGE, sum_page
from blotto_ui.state.pairs import chosen_pair
from blotto_ui.widgets.controls import choice, page_of, select
from blotto_ui.widgets.display import presenting
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import picture, present_too
from blotto_ui.widgets.session import current_session, current_tab

_MOST_WITH_FIGURES = 10
_MOST_PRESENTED_TERMS = 25
_SIDES = ("Row", "Column")


def pair_chooser(
    members: Sequence[Individual],
    name: str,
    sides: Sequence[str] = _SIDES,
    labels: Sequence[str] = (),
) -> list[Individual]:
    """Without `labels`, members are numbered as BlottoGA would."""
    pair = [members[position] for position in chosen_pair(members, name, current_tab().chosen)]
    labels = labels or [f"{number} · {member.name}" for number, member in enumerate(members)]
    options = {member.id: label for member, label in zip(members, labels, strict=True)}
    for side, (label, member) in enumerate(zip(sides, pair, strict=True)):
        select(label, options, f"{name}-{side}", member.id)
    return pair


def clickable_heatmap(
    pool: Pool,
    members: Sequence[Individual],
    labels: Sequence[str],
    name: str,
    height: int,
    step: int | None = None,
    pair: Sequence[Individual] = (),
) -> None:
    """At a `step` of the stepper no cell is marked, and a click leads to Matchups.

    Give `pair` where the page has chosen it among members in another order.
    """
    tab, size, zoom_name = current_tab(), len(members), f"{name}-zoom"
    zoomed_at, *ends = tab.chosen(zoom_name, (0, 0, 0, 0, 0))
    rows, columns = range(size), range(size)
    if zoomed_at == size:
        rows, columns = range(ends[0], ends[1]), range(ends[2], ends[3])
    grid = pool.binned([member.strategy for member in members], rows, columns, MOST_CLICKABLE)
    row, column = map(members.index, pair) if pair else chosen_pair(members, name, tab.chosen)
    is_marked = step is None and not grid.is_binned and row in rows and column in columns

    def click(x: float, y: float) -> None:
        across, down = grid.rows[int(y * len(grid.rows))], grid.columns[int(x * len(grid.columns))]
        if grid.is_binned:
            tab.choose(zoom_name, (size, across.start, across.stop, down.start, down.stop))
            return
        tab.choose(f"{name}-0", members[across.start].id)
        tab.choose(f"{name}-1", members[down.start].id)
        if step is not None:
            current_session().destination = "matchups.py"

    chosen = (row - rows.start, column - columns.start) if is_marked else None
    figure = with_layout(heatmap(grid, labels, _MOST_WITH_FIGURES, chosen), meta=step)
    meaning, hint = "The row's expected wins against the column.", " Click a cell to see why."
    if grid.is_binned:
        meaning, hint = "Mean expected wins, in blocks.", " Click a block to zoom in."
    picture(figure, f"{name}-chart", height, meaning, on_click=(click, hint))
    if zoomed_at == size:
        st.button("Zoom out", on_click=guarded_callback(tab.choose), args=(zoom_name, None))


def _battle(term: Term, names: Sequence[str]) -> tuple[str, str]:
    chance, adds = format_fraction(term.chance), format_fraction(term.wins)
    sentence = (
        f"{battle_sentence(term.battle, names)} This pair has chance {chance}, and adds {adds}."
    )
    return battle_picture(term.battle, names), sentence


def matchup_sum(game: Game, own: Individual, other: Individual) -> None:
    """The sum behind one cell, or its battles, a page at a time."""
    names, count = (own.name, other.name), len(own.strategy) * len(other.strategy)
    summed = partial(sum_page, game, own.strategy, other.strategy, names)
    if presenting():
        listed = terms(game, own.strategy, other.strategy, slice(_MOST_PRESENTED_TERMS))
        cut = f" Only the first {len(listed)} of {count:,} pairs are shown." * (len(listed) < count)
        battles = (_battle(term, names) for term in listed)
        present_too((drawn, sentence + cut) for drawn, sentence in battles)
        present_too(summed(slice(n, n + TERMS_A_PAGE)) for n in range(0, len(listed), TERMS_A_PAGE))
        return
    showing, paging = st.columns(2, vertical_alignment="center")
    with showing:
        labels = {"the-sum": "The sum", "its-battles": "Its battles"}
        usual = "the-sum" if count > 1 else "its-battles"
        is_sum = choice("Show", labels, "workings", usual) == "the-sum"
    with paging:
        page = page_of(count, TERMS_A_PAGE if is_sum else 1, "terms" if is_sum else "battles")
    drawn, sentence = (
        summed(page)
        if is_sum
        else _battle(terms(game, own.strategy, other.strategy, page)[0], names)
    )
    picture(drawn, "workings", 380, sentence)
