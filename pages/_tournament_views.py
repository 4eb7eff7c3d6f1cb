"""The views of the Tournament page."""

import pandas as pd
import streamlit as st

from blotto_core.arena.cycles import find_cycles
from blotto_core.arena.standings import placing
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.exports import format_csv
from blotto_core.formats.leaderboard import HEADINGS
from blotto_core.formats.text import parse_allocation
from blotto_core.game import Allocation, Objective, format_allocation, share_out
from blotto_core.matchup import Battle, format_expected_wins
from blotto_core.solve.equilibrium import likely_objective
from blotto_core.strategy import Strategy
from blotto_ui.figures.ratings import cycle_figure, nash_figure
from blotto_ui.figures.tables import allocations_table, battle_table, podium
from blotto_ui.figures.units import spread_figure
from blotto_ui.state.packing import digest
from blotto_ui.tasks.solving import RateByNash, Respond
from blotto_ui.widgets.controls import (
    bound_to_view,
    select,
    text_box,
)
from blotto_ui.widgets.display import chart, download, title
from blotto_ui.widgets.matchups import clickable_heatmap, matchup_sum, pair_chooser
from blotto_ui.widgets.notices import show_error
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.solving import solved_equilibrium
from pages._ranking import Ranking

_HEIGHT = 450


def _likeliest(strategy: Strategy) -> Allocation:
    return max(strategy, key=lambda row: row[1])[0]


def leaderboard(ranking: Ranking) -> None:
    steps, board = st.columns([1, 2], gap="medium")
    with steps:
        top = [(rank, ranking.names[n], ranking.result(n)) for rank, n in ranking.ranked[:3]]
        st.html(podium(top))
        pure = [
            (m.name, m.strategy[0][0]) for m in ranking.in_order.members[:3] if len(m.strategy) == 1
        ]
        if pure:
            st.html(allocations_table(ranking.roster.game, pure))
    with board:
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
                **bound_to_view(search, query),
            )
            download("CSV", lambda: format_csv([HEADINGS, *ranking.rows]), "leaderboard.csv")
        found = [
            row for row in ranking.rows if query.casefold() in f"{row[1]}\n{row[2]}".casefold()
        ]
        columns = {
            "rank": st.column_config.NumberColumn("#", width=45),
            "name": st.column_config.TextColumn(width=200),
            "allocation": st.column_config.TextColumn(width=250),
            **{
                each: st.column_config.NumberColumn(each[0].upper(), width=44, help=each)
                for each in HEADINGS[3:6]
            },
            "win_rate": st.column_config.NumberColumn("win rate", format="percent", width=75),
            "mean_score": st.column_config.NumberColumn("points", format="%.2f", width=62),
        }
        table = pd.DataFrame(found, columns=HEADINGS)
        # An ordinary space is too narrow to tell the counts apart from the back row.
        table["allocation"] = [str(row[2]).replace(" ", "\u2002") for row in found]
        st.dataframe(
            table,
            hide_index=True,
            height=_HEIGHT - 30,
            column_config=columns,
        )


def units(ranking: Ranking) -> None:
    game, winner = ranking.roster.game, ranking.in_order.members[0]
    picture, objective = st.container(), likely_objective(game)
    shown = [("the class", ranking.crowd)]
    if found := solved_equilibrium(game, objective):
        shown.append((f"equilibrium ({objective})", found.strategy))
    label = "the winner" if len(winner.strategy) == 1 else "the winner's likeliest row"
    with picture:
        chart(
            spread_figure(game, shown, {label: _likeliest(winner.strategy)}), "class-units", _HEIGHT
        )
        st.caption("The longer a bar, the more often that battlefield gets that many units.")


def matchups(ranking: Ranking) -> None:
    step = ranking.in_order
    picture, workings = st.columns([2, 3], gap="medium")
    with picture:
        clickable_heatmap(step.pool, step.members, "class-matchup", _HEIGHT - 20)
    with workings:
        with st.container(horizontal=True):
            own, other = pair_chooser(step.members, "class-matchup")
        matchup_sum(ranking.roster.game, own, other)


def _placed(ranking: Ranking, name: str, allocation: Allocation) -> None:
    roster, by_score = ranking.roster, ranking.by_score
    rank, standings = current_tab().cache.get(
        name,
        (roster, allocation, by_score),
        lambda: placing(roster.game, roster.strategies, Strategy.pure(allocation), by_score),
    )
    with st.container(horizontal=True):
        st.metric("Place", f"{rank:,} of {len(roster.entries) + 1:,}")
        st.metric("Win rate", f"{standings.win_rates[-1]:.1%}")
        st.metric("Wins-losses-ties", standings.record(-1))
    chart(spread_figure(roster.game, [("the class", ranking.crowd)], {name: allocation}), name, 290)


def challenge(ranking: Ranking) -> None:
    game = ranking.roster.game
    mine, best = st.columns(2, gap="large")
    with mine:
        text = text_box(
            st.text_input,
            f"**Try mine**: spend {game.units:,} units",
            f"challenge-{digest(game)}",
            f"The allocation tried against the class, {game}",
            " ".join(map(str, share_out(game.units, game.values))),
        )
        try:
            _placed(ranking, "mine", parse_allocation(text, game))
        except BlottoError as error:
            show_error(error)
    with best:
        objective = Objective.SCORE if ranking.by_score else Objective.WIN
        if response := result_of(Respond(game, ranking.crowd, objective)):
            kind = (
                "the best there is" if response.exact else "the best found; a better one may exist"
            )
            st.markdown(f"**Beat the class**: {kind}")
            title(format_allocation(response.allocation))
            _placed(ranking, "response", response.allocation)


def cycles(ranking: Ranking) -> None:
    game, step = ranking.roster.game, ranking.in_order
    found = current_tab().cache.get("cycles", step, lambda: find_cycles(game, step.strategies))
    among = "" if found.among == len(step.members) else f" among the top {found.among:,}"
    triples = counted(found.triples, "triple")
    title(f"{found.count:,} of the {triples} of entries{among} beat each other in a circle.")
    if not found.examples:
        return
    picture, details = st.columns([2, 3], gap="medium")
    with details:
        names = (" → ".join(step.members[n].name for n in cycle) for cycle in found.examples)
        chosen = select("Cycles nearest the top", dict(enumerate(names)), "cycle")
        members = [step.members[n] for n in found.examples[chosen]]
        for own, other in zip(members, [*members[1:], members[0]], strict=True):
            if len(own.strategy) == len(other.strategy) == 1:
                st.html(
                    battle_table(
                        Battle(game, own.strategy[0][0], other.strategy[0][0]),
                        (own.name, other.name),
                    )
                )
            else:
                wins = format_expected_wins(game, own.strategy, other.strategy)
                st.text(f"{own.name} against {other.name} {wins}")
    with picture:
        chart(cycle_figure([member.name for member in members]), "cycle", 380)


def nash(ranking: Ranking) -> None:
    roster = ranking.roster
    if rating := result_of(RateByNash(roster.game, roster.strategies)):
        picture, listing = st.columns([3, 2], gap="medium")
        with picture:
            chart(
                nash_figure(ranking.names, ranking.standings.win_rates, rating),
                "nash",
                _HEIGHT - 20,
            )
        table = pd.DataFrame(
            {"name": ranking.names, "share": rating.shares, "result": rating.results}
        )
        percent = st.column_config.NumberColumn(format="percent")
        listing.dataframe(
            table.sort_values(["result", "share"], ascending=False),
            hide_index=True,
            height=_HEIGHT - 20,
            column_config={"share": percent, "result": percent},
        )
        st.caption(
            "The Nash mixture is the most even blend of entries that no entry beats. "
            "Results against it do not change when someone enters copies."
        )


VIEWS = {
    "Leaderboard": leaderboard,
    "Units": units,
    "Matchups": matchups,
    "Challenge": challenge,
    "Cycles": cycles,
    "Nash": nash,
}
