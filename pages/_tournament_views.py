"""The views of the Tournament page."""

import pandas as pd
import streamlit as st

from blotto_core.arena.cycles import find_cycles
from blotto_core.arena.nash import nash_rating
from blotto_core.arena.standings import placing
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.exports import format_csv
from blotto_core.formats.leaderboard import HEADINGS
from blotto_core.formats.text import parse_allocation
from blotto_core.game import Allocation, Objective, format_allocation, share_out
from blotto_core.matchup import Battle, format_expected_wins
from blotto_core.solve.equilibrium import likely_objective
from blotto_core.solve.response import best_response
from blotto_core.strategy import Strategy
from blotto_ui.figures.ratings import cycle_figure, nash_figure
from blotto_ui.figures.tables import allocations_table, battle_table, podium
from blotto_ui.figures.units import spread_figure
from blotto_ui.session import remembered
from blotto_ui.widgets.background import in_background
from blotto_ui.widgets.display import chart, download, title
from blotto_ui.widgets.matchups import clickable_heatmap, matchup_sum, pair_chooser
from blotto_ui.widgets.notices import show_error
from blotto_ui.widgets.solving import solved_equilibrium
from blotto_ui.worker import once
from pages._ranking import Tournament

_HEIGHT = 450
_QUICK_NASH = 150


def _likeliest(strategy: Strategy) -> Allocation:
    return max(strategy, key=lambda row: row[1])[0]


def leaderboard(tournament: Tournament) -> None:
    steps, board = st.columns([1, 2], gap="medium")
    with steps:
        top = [
            (rank, tournament.names[n], tournament.result(n)) for rank, n in tournament.ranked[:3]
        ]
        st.html(podium(top))
        pure = [
            (m.name, m.strategy[0][0])
            for m in tournament.in_order.members[:3]
            if len(m.strategy) == 1
        ]
        if pure:
            st.html(allocations_table(tournament.run.game, pure))
    with board:
        with st.container(horizontal=True):
            query = st.text_input(
                "Search",
                placeholder="Search names and allocations",
                label_visibility="collapsed",
                live=True,
            )
            download("CSV", lambda: format_csv([HEADINGS, *tournament.rows]), "leaderboard.csv")
        found = [
            row for row in tournament.rows if query.casefold() in f"{row[1]}\n{row[2]}".casefold()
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


def units(tournament: Tournament) -> None:
    game, winner = tournament.run.game, tournament.in_order.members[0]
    picture, objective = st.container(), likely_objective(game)
    shown = [("the class", tournament.crowd)]
    if found := solved_equilibrium(game, objective):
        shown.append((f"equilibrium ({objective})", found.strategy))
    label = "the winner" if len(winner.strategy) == 1 else "the winner's likeliest row"
    with picture:
        chart(
            spread_figure(game, shown, {label: _likeliest(winner.strategy)}), "class-units", _HEIGHT
        )
        st.caption("The longer a bar, the more often that battlefield gets that many units.")


def matchups(tournament: Tournament) -> None:
    step = tournament.in_order
    picture, workings = st.columns([2, 3], gap="medium")
    with picture:
        clickable_heatmap(step.pool, step.members, "class-matchup", _HEIGHT - 20)
    with workings:
        with st.container(horizontal=True):
            own, other = pair_chooser(step.members, "class-matchup")
        matchup_sum(tournament.run.game, own, other)


def _placed(tournament: Tournament, name: str, allocation: Allocation) -> None:
    run, by_score = tournament.run, tournament.by_score
    rank, standings = remembered(
        name,
        (run, allocation, by_score),
        lambda: placing(run.game, run.strategies, Strategy.pure(allocation), by_score),
    )
    with st.container(horizontal=True):
        st.metric("Place", f"{rank:,} of {len(run.entries) + 1:,}")
        st.metric("Win rate", f"{standings.win_rates[-1]:.1%}")
        st.metric("Wins-losses-ties", standings.record(-1))
    chart(spread_figure(run.game, [("the class", tournament.crowd)], {name: allocation}), name, 290)


def challenge(tournament: Tournament) -> None:
    game = tournament.run.game
    mine, best = st.columns(2, gap="large")
    with mine:
        text = st.text_input(
            f"**Try mine**: spend {game.units:,} units",
            " ".join(map(str, share_out(game.units, game.values))),
        )
        try:
            _placed(tournament, "mine", parse_allocation(text, game))
        except BlottoError as error:
            show_error(error)
    with best:
        objective = Objective.SCORE if tournament.by_score else Objective.WIN
        results = in_background("beat", (once, (best_response, game, tournament.crowd, objective)))
        if results:
            response = results[0]
            kind = (
                "the best there is" if response.exact else "the best found; a better one may exist"
            )
            st.markdown(f"**Beat the class**: {kind}")
            title(format_allocation(response.allocation))
            _placed(tournament, "response", response.allocation)


def cycles(tournament: Tournament) -> None:
    game, step = tournament.run.game, tournament.in_order
    found = remembered("cycles", step, lambda: find_cycles(game, step.strategies))
    among = "" if found.among == len(step.members) else f" among the top {found.among:,}"
    triples = counted(found.triples, "triple")
    title(f"{found.count:,} of the {triples} of entries{among} beat each other in a circle.")
    if not found.examples:
        return
    picture, details = st.columns([2, 3], gap="medium")
    with details:
        labels = [" → ".join(step.members[n].name for n in cycle) for cycle in found.examples]
        chosen = st.selectbox(
            "Cycles nearest the top", range(len(labels)), format_func=labels.__getitem__
        )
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


def nash(tournament: Tournament) -> None:
    run = tournament.run
    results = in_background(
        "nash", (once, (nash_rating, run.game, run.strategies)), len(run.entries) <= _QUICK_NASH
    )
    if results:
        rating = results[0]
        picture, listing = st.columns([3, 2], gap="medium")
        with picture:
            chart(
                nash_figure(tournament.names, tournament.standings.win_rates, rating),
                "nash",
                _HEIGHT - 20,
            )
        table = pd.DataFrame(
            {"name": tournament.names, "share": rating.shares, "result": rating.results}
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
