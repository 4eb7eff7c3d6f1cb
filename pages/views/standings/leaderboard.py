"""A ranked class: its order, the podium, and the table of everyone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

from blotto_core.course_ga.history import History, Step
from blotto_core.errors import counted
from blotto_core.formats.exports import HEADINGS, format_csv, format_play, leaderboard_rows
from blotto_core.roster import Roster
from blotto_core.strategy import Strategy, any_mixed, mixture
from blotto_core.tournament.standings import Standings, round_robin
from blotto_ui.figures.drawings.leaders import Place, leaders_picture, podium_picture
from blotto_ui.state.cache import Cache
from blotto_ui.widgets.controls import controlled_by_view
from blotto_ui.widgets.display import download
from blotto_ui.widgets.pictures import picture, present_too
from blotto_ui.widgets.session import current_tab


@dataclass(frozen=True)
class Ranking:
    roster: Roster
    standings: Standings
    by_score: bool

    @cached_property
    def names(self) -> list[str]:
        return self.roster.names

    @cached_property
    def ranked(self) -> list[tuple[int, int]]:
        return self.standings.ranked(self.by_score)

    @cached_property
    def in_order(self) -> Step:
        entries = self.roster.entries
        return History.start(
            Roster(self.roster.game, tuple(entries[n] for _, n in self.ranked))
        ).steps[0]

    @cached_property
    def crowd(self) -> Strategy:
        return mixture(self.roster.strategies)

    @cached_property
    def has_mixtures(self) -> bool:
        return any_mixed(self.roster.strategies)

    @cached_property
    def rows(self) -> list[tuple[object, ...]]:
        return leaderboard_rows(self.names, self.roster.strategies, self.standings, self.by_score)

    def places(self, most: int) -> list[Place]:
        entries = self.roster.entries
        return [
            Place(rank, entries[n].name, self.result(n), entries[n].strategy)
            for rank, n in self.ranked[:most]
        ]

    def result(self, entry: int) -> str:
        if self.by_score:
            return f"{self.standings.mean_scores[entry]:.2f} points"
        return f"{self.standings.win_rates[entry]:.1%}"

    @property
    def sentence(self) -> str:
        entry, sharing = self.ranked[0][1], sum(rank == 1 for rank, _ in self.ranked)
        winner = self.names[entry] + (
            f" and {sharing - 1:,} more lead" if sharing > 1 else " leads"
        )
        size = counted(len(self.ranked), "entry", "entries")
        return f"{winner} {size} with {self.result(entry)}."


def ranking_of(cache: Cache, roster: Roster, by_score: bool) -> Ranking:
    """The roster's ranking, worked out once."""
    game, strategies = roster.game, roster.strategies
    standings = cache.get("standings", (game, strategies), lambda: round_robin(game, strategies))
    return cache.get("ranking", (roster, by_score), lambda: Ranking(roster, standings, by_score))


_HEIGHT, _ROW_HEIGHT = 450, 35
_MOST_NAMED_COLUMNS = 5
LEADERS = 10


def _columns(ranking: Ranking, found: list[tuple[int, int]]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table of these entries and their ranks, and how its columns look."""
    game, config = ranking.roster.game, st.column_config
    plays = [ranking.roster.entries[entry].strategy for entry, _ in found]
    cells: dict[str, Any] = {
        "rank": [rank for _, rank in found],
        "name": [ranking.names[entry] for entry, _ in found],
        # Rounded as in every sentence, as the browser would take a half the other way.
        "result": [float(ranking.result(entry).split()[0].rstrip("%")) for entry, _ in found],
        "record": [ranking.standings.record(entry) for entry, _ in found],
    }
    measure, style = ("points", "%.2f") if ranking.by_score else ("win rate", "%.1f%%")
    columns = {
        "rank": config.NumberColumn("#", width=40),
        "name": config.TextColumn(width=150),
        "result": config.NumberColumn(measure, format=style, width=68),
        "record": config.TextColumn("W-L-T", width=76, help="wins, losses and ties"),
    }
    for n, (label, value) in enumerate(zip(game.labels, game.values, strict=True)):
        units = [each[0][0][n] if len(each) == 1 else None for each in plays]
        cells[f"#{n + 1}"] = pd.array(units, "Int64")
        is_roomy = game.battlefields <= _MOST_NAMED_COLUMNS
        heading = f"{label} ({value})" if game.names else f"worth {value}"
        width = None if is_roomy else 20 + 9 * len(str(max(game.units - 1, value)))
        columns[f"#{n + 1}"] = config.NumberColumn(
            heading if is_roomy else str(value), width=width, alignment="left"
        )
    if ranking.has_mixtures:
        cells["mixture"] = [format_play(each) if len(each) > 1 else "" for each in plays]
    return pd.DataFrame(cells), columns


def _table(ranking: Ranking) -> None:
    with st.container(horizontal=True):
        # What was typed to find a student is that student's name.
        search = "search without names" if current_tab().view.hide_names else "search"
        query = current_tab().chosen(search, "")
        st.text_input(
            "Search",
            query,
            placeholder="Search names and allocations",
            label_visibility="collapsed",
            live=True,
            **controlled_by_view(search, query),
        )
        download("CSV", lambda: format_csv([HEADINGS, *ranking.rows]), "leaderboard.csv")
    found = [
        (entry, rank)
        for (rank, entry), row in zip(ranking.ranked, ranking.rows, strict=True)
        if query.casefold() in f"{row[1]}\n{row[2]}".casefold()
    ]
    table, columns = _columns(ranking, found)
    height = min(_HEIGHT - 30, _ROW_HEIGHT * (len(table) + 1) + 3)
    st.dataframe(table, hide_index=True, height=height, column_config=columns, placeholder="")
    mixed = " A mixed entry counts a win against each opponent that it beats on average."
    st.caption(
        "The numbers under the battlefields are each entry's units." + mixed * ranking.has_mixtures
    )


def leaderboard(ranking: Ranking) -> None:
    steps, board = st.columns([1, 2], gap="medium", vertical_alignment="center")
    places = ranking.places(LEADERS)
    with steps:
        picture(podium_picture(places), "podium", _HEIGHT)
    present_too(
        [(leaders_picture(ranking.roster.game, places), f"What the top {len(places)} played.")]
    )
    with board:
        _table(ranking)
