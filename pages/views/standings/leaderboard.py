"""A ranked class: its order, the podium, and the table of everyone."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import streamlit as st

from blotto_core.course_ga.history import History, Step
from blotto_core.errors import counted
from blotto_core.formats.exports import HEADINGS, format_csv, leaderboard_rows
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
LEADERS = 10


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
    found = [row for row in ranking.rows if query.casefold() in f"{row[1]}\n{row[2]}".casefold()]
    columns = {
        "rank": st.column_config.NumberColumn("#", width=45),
        "name": st.column_config.TextColumn(width=200),
        "allocation": st.column_config.TextColumn(width=250),
        **{
            each: st.column_config.NumberColumn(each[0].upper(), width=44, help=each)
            for each in HEADINGS[3:6]
        },
        "win_rate": st.column_config.NumberColumn("win rate", format="%.1f%%", width=75),
        "mean_score": st.column_config.NumberColumn("points", format="%.2f", width=62),
    }
    table = pd.DataFrame(found, columns=HEADINGS)
    # An ordinary space is too narrow to tell the counts apart from the back row.
    table["allocation"] = [str(row[2]).replace(" ", "\u2002") for row in found]
    # Rounded here, as the browser would take a half the other way from every sentence.
    table["win_rate"] = [float(f"{100 * rate:.1f}") for rate in table["win_rate"]]
    table["mean_score"] = [float(f"{score:.2f}") for score in table["mean_score"]]
    height = min(_HEIGHT - (70 if ranking.has_mixtures else 30), _ROW_HEIGHT * (len(table) + 1) + 3)
    st.dataframe(table, hide_index=True, height=height, column_config=columns)
    if ranking.has_mixtures:
        st.caption(
            "For an entry with several rows, W counts the opponents that it beats on average."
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
