"""A revealed round: the tournament's views, those that compare rounds, and sending it on."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from blotto_core.course_ga.engine import Run
from blotto_core.distribution import mean_units
from blotto_core.errors import BlottoError, counted
from blotto_core.evolve.settings import MOST_SEED
from blotto_core.game import format_allocation
from blotto_core.matchup import Battle
from blotto_core.solve.response import Response
from blotto_core.workspace.document import Document
from blotto_ui.figures.charts.units import spread_figure
from blotto_ui.figures.drawings.battle import battle_picture, battle_sentence
from blotto_ui.room.pictures import exploitability_bars, exploitability_text, overall_picture
from blotto_ui.room.players import round_result
from blotto_ui.room.results import RoundResult, changed_entries, overall_standings
from blotto_ui.room.rooms import Room
from blotto_ui.state.packing import digest
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.solving import Respond
from blotto_ui.widgets.notices import guarded_callback, notify
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.stage import Panel, labels_of
from pages.views.evolve.setup import current_setup
from pages.views.standings.analysis import VIEWS
from pages.views.standings.leaderboard import LEADERS, Ranking

Say = Callable[[str], None]

_HEIGHT = 440
_OF_THE_CLASS = ("units", "challenge")
"""Views that speak of "the class", which the marked players are no part of."""


def ranking_for(tab: Tab, result: RoundResult) -> Ranking:
    """The round as the tournament's views take it. It obeys Hide names."""
    hidden = tab.view.hide_names
    return tab.cache.get(
        "room ranking",
        (result, hidden),
        lambda: Ranking(result.roster(hidden), result.standings, by_score=False),
    )


def _top_two(tab: Tab, rounds: list[RoundResult], say: Say) -> None:
    result = rounds[-1]
    top = [entry for entry in result.places if len(result.strategies[entry]) == 1][:2]
    if len(top) < 2:
        say("A battle needs two players who each entered one allocation.")
        return
    names = [result.players[entry].label(tab.view.hide_names) for entry in top]
    battle = Battle(result.game, *(result.strategies[entry][0][0] for entry in top))
    places = " and ".join(str(result.places[entry]) for entry in top)
    say(f"Places {places} play each other. {battle_sentence(battle, names)}")
    picture(battle_picture(battle, names), "top-two", _HEIGHT)


def _moves(tab: Tab, rounds: list[RoundResult], say: Say) -> None:
    before, after = (each.class_only for each in rounds[-2:])
    if not (before.players and after.players):
        say("There is nothing to compare: the class has no entries in this round or the last.")
        return
    changed, both = changed_entries(before, after)
    game, shifts = after.game, mean_units(after.crowd) - mean_units(before.crowd)
    gainer = int(shifts.argmax())
    place = game.labels[gainer] if game.names else f"battlefield {gainer + 1}"
    drift = (
        f". The average on {place} (worth {game.values[gainer]}) rose most, "
        f"by {shifts[gainer]:.1f} units"
    )
    say(f"{changed:,} of {both:,} changed their entry{drift if shifts[gainer] >= 0.05 else ''}.")
    crowds = [(f"round {each.number}", each.crowd) for each in (before, after)]
    picture(spread_figure(after.game, crowds), "moves", _HEIGHT)


def _standings(tab: Tab, rounds: list[RoundResult], say: Say) -> None:
    overall, hidden = overall_standings(rounds), tab.view.hide_names
    level = sum(each.rank == 1 for each in overall) - 1
    leaders = overall[0].player.label(hidden) + (f" and {level:,} more lead" if level else " leads")
    say(f"{leaders} after {len(rounds)} rounds. A missed round counts as lost.")
    top, everyone = st.columns([2, 1], gap="medium")
    with top:
        picture(overall_picture(overall[:LEADERS], hidden), "standings", _HEIGHT)
    rows = [(each.rank, each.player.label(hidden), f"{each.win_rate:.1%}") for each in overall]
    table = pd.DataFrame(rows, columns=["#", "name", "mean win rate"])
    everyone.dataframe(table, hide_index=True, height=_HEIGHT)


def _exploitability(tab: Tab, rounds: list[RoundResult], say: Say) -> None:
    say("Exploitability is how far above 50% the best allocation scores against the class.")
    responses: dict[int, Response] = {}
    for each in (each.class_only for each in rounds if each.class_only.players):
        if (response := result_of(Respond(each.game.unnamed, each.crowd))) is None:
            return
        responses[each.number] = response
    if latest := responses.get(rounds[-1].number):
        say(
            f"{format_allocation(latest.allocation)} wins {latest.payoff:.1%} against the class: "
            f"an exploitability of {exploitability_text(latest)}. An equilibrium has 0."
        )
    if responses:
        picture(exploitability_bars(responses), "class-exploitability", _HEIGHT)


_OWN_VIEWS = {
    "top-two": Panel("Top two", _top_two),
    "moves": Panel("Moves", _moves),
    "standings": Panel("Standings", _standings),
    "exploitability": Panel("Exploitability", _exploitability),
}


def result_views(number: int) -> dict[str, str]:
    """The label of each view that the round has, by id."""
    own = [view for view in _OWN_VIEWS if number > 1 or view not in ("moves", "standings")]
    (first, *others), labels = VIEWS, labels_of(VIEWS | _OWN_VIEWS)
    return {view: labels[view] for view in (first, *own, *others)}


def result_view(tab: Tab, room: Room, number: int, view: str, say: Say) -> None:
    """Draw one view of a revealed round. `say` sets the page's headline."""
    result = round_result(tab.visitor.store, room, number)
    if not result.players:
        say("This round has no entries left.")
    elif view in _OWN_VIEWS:
        earlier = [round_result(tab.visitor.store, room, n) for n in range(1, number)]
        _OWN_VIEWS[view].draw(tab, [*earlier, result], say)
    else:
        shown = result.class_only if view in _OF_THE_CLASS and result.class_only.players else result
        ranking = ranking_for(tab, shown)
        say(("" if shown is result else "Without the ★ players, ") + ranking.sentence)
        VIEWS[view].draw(ranking)


def send_buttons(tab: Tab, room: Room, number: int) -> None:
    """Send to: makes a round's entries the starting population of another page."""

    def send(evolving: bool) -> None:
        roster = round_result(tab.visitor.store, room, number).class_only.roster()
        if not roster.entries:
            raise BlottoError(f"the class has no entries in round {number}")

        def change(document: Document) -> Document:
            document = document.with_run(Run(roster.game, roster.entries))
            if not evolving:
                return document
            # A seed of the round's own, or Evolve would go on with another population's run.
            setup, seed = current_setup(tab), int(digest(roster.strategies), 16) % MOST_SEED
            settings = replace(setup.settings, seed=seed)
            return replace(document, evolve=replace(setup, settings=settings, start="population"))

        tab.edit(change, step=0)
        size = counted(len(roster.entries), "entry", "entries")
        notify(
            f"The starting population is now the class's {size} in round {number}. Undo goes back."
        )

    with st.popover("Send to"):
        for label, page in (("Step through", "step_through.py"), ("Evolve", "evolve.py")):
            if st.button(
                label, on_click=guarded_callback(send), args=(label == "Evolve",), width="stretch"
            ):
                st.switch_page(page)
