"""The views of a ranked class."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from blotto_core.errors import BlottoError, counted
from blotto_core.formats.text import parse_allocation
from blotto_core.game import Allocation, Objective, format_allocation, share_out
from blotto_core.matchup import Battle, format_expected_wins
from blotto_core.strategy import Strategy
from blotto_core.tournament.standings import find_cycles, placing
from blotto_ui.figures.charts.ratings import cycle_figure, nash_figure
from blotto_ui.figures.charts.units import SPREAD_SENTENCE, spread_figure
from blotto_ui.figures.drawings.battle import battle_picture, battle_sentence
from blotto_ui.figures.drawings.leaders import leaders_picture
from blotto_ui.state.packing import digest
from blotto_ui.tasks.solving import RateByNash, Respond
from blotto_ui.widgets.controls import select, text_box
from blotto_ui.widgets.display import title
from blotto_ui.widgets.matchups import clickable_heatmap, matchup_sum, pair_chooser
from blotto_ui.widgets.notices import show_error, showing_refusal
from blotto_ui.widgets.pictures import picture, present_too
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.solving import nearness, solved_equilibrium
from blotto_ui.widgets.stage import Panel, on_stage, pages_on_show
from pages.views.standings.leaderboard import LEADERS, Ranking, leaderboard

_HEIGHT = 450


def _units(ranking: Ranking) -> None:
    game, winner = ranking.roster.game, ranking.in_order.members[0]
    place, shown = st.container(), [("the class", ranking.crowd)]
    objective = Objective.SCORE if ranking.by_score else Objective.WIN
    sentence = SPREAD_SENTENCE
    with showing_refusal():
        if ranking.by_score and not game.has_constant_total:
            raise BlottoError(
                "under these rules the two scores need not add up to the total, so score has no "
                "equilibrium to compare with; rank by wins to see one"
            )
        if found := solved_equilibrium(game, objective):
            name = f"equilibrium ({objective})" if found.exact else found.kind
            shown.append((name, found.strategy))
            sentence += f" {nearness(found)}"
    label = "the class's best" if len(winner.strategy) == 1 else "the best's likeliest row"
    likeliest = max(winner.strategy, key=lambda row: row[1])[0]
    with place:
        picture(
            spread_figure(game, shown, {label: likeliest}), "class-units", _HEIGHT - 30, sentence
        )


def _matchups(ranking: Ranking) -> None:
    step = ranking.in_order
    matrix, workings = st.columns([2, 3], gap="medium")
    with matrix:
        clickable_heatmap(step.pool, step.members, step.names, "class-matchup", _HEIGHT - 20)
    with workings:
        with st.container(horizontal=True):
            own, other = pair_chooser(step.members, "class-matchup", labels=step.names)
        matchup_sum(ranking.roster.game, own, other)


def _placed(ranking: Ranking, name: str, allocation: Allocation, what: str) -> None:
    roster, by_score = ranking.roster, ranking.by_score
    rank, standings = current_tab().cache.get(
        name,
        (roster, allocation, by_score),
        lambda: placing(roster.game, roster.strategies, Strategy.pure(allocation), by_score),
    )
    place, result = (
        f"{rank:,} of {len(roster.entries) + 1:,}",
        replace(ranking, standings=standings).result(-1),
    )
    with st.container(horizontal=True):
        st.metric("Place", place)
        st.metric("Mean score" if by_score else "Win rate", result)
        st.metric("Wins-losses-ties", standings.record(-1))
    sentence = f"{what} would place {place}, with {result}."
    figure = spread_figure(roster.game, [("the class", ranking.crowd)], {name: allocation})
    picture(figure, name, 280, sentence, caption="")


def _challenge(ranking: Ranking) -> None:
    game = ranking.roster.game
    mine, best = st.columns(2, gap="large")
    with mine:
        with on_stage():
            text = text_box(
                st.text_input,
                f"**Try mine**: spend {game.units:,} units",
                f"challenge-{digest(game.unnamed)}",
                f"The allocation tried against the class, {game}",
                " ".join(map(str, share_out(game.units, game.values))),
            )
        try:
            allocation = parse_allocation(text, game)
            _placed(ranking, "mine", allocation, format_allocation(allocation))
        except BlottoError as error:
            with on_stage():
                show_error(error)
    with best, showing_refusal():
        objective = Objective.SCORE if ranking.by_score else Objective.WIN
        if response := result_of(Respond(game.unnamed, ranking.crowd, objective)):
            kind = (
                "the best there is" if response.exact else "the best found; a better one may exist"
            )
            st.markdown(f"**Beat the class**: {kind}")
            title(played := format_allocation(response.allocation))
            _placed(ranking, "response", response.allocation, f"{played} ({kind})")


def _cycles(ranking: Ranking) -> None:
    game, step = ranking.roster.game, ranking.in_order
    found = current_tab().cache.get("cycles", step, lambda: find_cycles(game, step.strategies))
    among = "" if found.among == len(step.members) else f" among the top {found.among:,}"
    triples = counted(found.triples, "triple")
    sentence = f"{found.count:,} of the {triples} of entries{among} beat each other in a circle."
    if not found.examples:
        title(sentence)
        present_too([(leaders_picture(game, ranking.places(LEADERS)), sentence)])
        return
    circle, details = st.columns([2, 3], gap="medium")
    with details, st.container(horizontal=True, vertical_alignment="bottom"):
        names = (" → ".join(step.members[n].name for n in cycle) for cycle in found.examples)
        chosen = select("Cycles nearest the top", dict(enumerate(names)), "cycle")
        shown = pages_on_show(3, "cycle-battle")
    members = [step.members[n] for n in found.examples[chosen]]
    with circle:
        picture(cycle_figure([member.name for member in members]), "cycle", 420, sentence)
    pairs = list(zip(members, [*members[1:], members[0]], strict=True))
    for own, other in pairs[shown]:
        if len(own.strategy) == len(other.strategy) == 1:
            battle, sides = (
                Battle(game, own.strategy[0][0], other.strategy[0][0]),
                (own.name, other.name),
            )
            with details:
                picture(
                    battle_picture(battle, sides), "battle", 350, battle_sentence(battle, sides)
                )
        else:
            wins = format_expected_wins(game, own.strategy, other.strategy)
            details.text(f"{own.name} against {other.name} {wins}")


def _nash(ranking: Ranking) -> None:
    roster = ranking.roster
    if rating := result_of(RateByNash(roster.game.unnamed, roster.strategies)):
        plot, listing = st.columns([3, 2], gap="medium")
        with plot:
            sentence = (
                "The Nash mixture is the most even mix of entries that no entry beats. "
                "Sending the same entry many times does not change it."
            )
            figure = nash_figure(ranking.names, ranking.standings.win_rates, rating)
            picture(figure, "nash", _HEIGHT - 20, sentence)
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


VIEWS = {
    "leaderboard": Panel("Leaderboard", leaderboard),
    "units": Panel("Units", _units),
    "matchups": Panel("Matchups", _matchups),
    "challenge": Panel("Challenge", _challenge),
    "cycles": Panel("Cycles", _cycles),
    "nash": Panel("Nash", _nash),
}
