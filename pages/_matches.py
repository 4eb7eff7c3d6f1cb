"""The room against an opponent, and two players against each other."""

from collections.abc import Callable, Sequence

import streamlit as st

from blotto_core.arena.match import Match, Player, Round, habits
from blotto_core.errors import counted
from blotto_core.formats.text import parse_allocation, parse_whole, split_counts
from blotto_core.game import format_allocation, share_out
from blotto_core.solve.response import describe_exploitability
from blotto_core.strategy import Strategy
from blotto_ui.figures.ratings import running_average
from blotto_ui.figures.tables import battle_table
from blotto_ui.figures.units import spread_figure
from blotto_ui.state.packing import digest
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.solving import Duel, Respond
from blotto_ui.widgets.controls import (
    kept_text,
    switch,
    text_box,
    whole_number,
)
from blotto_ui.widgets.display import chart, title
from blotto_ui.widgets.notices import intent
from blotto_ui.widgets.progress import result_of
from pages._players import Option

_MOST_BOXES = 12
_OUTCOMES = {0: "the room loses", 0.5: "a draw", 1: "the room wins"}


def _typed_move(tab: Tab) -> Callable[[], str]:
    """Draws the boxes. What they hold is read later, as a click may come with the last edit."""
    game = tab.game
    opening, name = share_out(game.units, game.values), f"move-{digest(game)}"
    if game.battlefields > _MOST_BOXES:
        text = " ".join(map(str, opening))
        text_box(st.text_input, "Your units", name, "The next move on Play", text)
        return lambda: kept_text(name, text)
    for battlefield, (value, count) in enumerate(zip(game.values, opening, strict=True)):
        # Unbounded, as a box that refuses a number goes on showing it while the old one is played.
        label, width = f"#{battlefield + 1} worth {value:,}", 86 if game.battlefields > 5 else 140
        whole_number(label, f"{name}-{battlefield}", count, width=width)
    return lambda: " ".join(
        str(tab.chosen(f"{name}-{n}", count)) for n, count in enumerate(opening)
    )


def _afterwards(match: Match) -> None:
    play = habits(match.moves)
    if response := result_of(Respond(match.game, play)):
        st.text(
            f"{format_allocation(response.allocation)} would have won {response.payoff:.0%} "
            f"against your moves.\nExploitability: {describe_exploitability(response)}"
        )
        chart(
            spread_figure(match.game, [("the room", play)], {"beats it": response.allocation}),
            "room",
            190,
        )


def room_match(tab: Tab, option: Option, opponent: Player, seed: int) -> None:
    game, name = tab.game, f"match:{digest(tab.game, option.player, seed)}"

    def stored() -> Match:
        return tab.activities.get(name, Match) or Match(game, seed)

    def follow_with(change: Callable[[], Match]) -> None:
        """Only if the match is still as it was drawn, so that a round is played once."""
        if stored() == match:
            after = change()
            about = (
                f"A match of {counted(len(after.rounds), 'round')} against {option.kind}, {game}"
            )
            tab.activities.keep(name, about, after)

    match = stored()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        move = _typed_move(tab)
        st.button(
            "Play the round",
            key=f"play-{match.number}-{len(match.rounds)}",
            type="primary",
            on_click=intent(follow_with),
            args=(lambda: match.after(parse_allocation(move(), game), opponent),),
        )
        left = game.units - sum(map(parse_whole, split_counts(move())))
        st.metric("Units left", f"{left:,}", width="content")
    if not match.rounds:
        title("The opponent has made its choice. Spend your units and play.")
        if isinstance(opponent, Strategy):
            chart(spread_figure(game, [("its habits", opponent)]), "habits", 350)
        return
    battle, score = st.columns([3, 2], gap="medium")
    with score:
        played, won = len(match.rounds), float(sum(each.battle.result for each in match.rounds))
        due = sum(each.expected for each in match.rounds)
        title(f"Score {won:g} to {played - won:g}; expected {due:.2f} to {played - due:.2f}")
        chart(running_average(match.rounds, settled=False), "score", 350)
    with battle:
        last = match.rounds[-1].battle
        outcome = _OUTCOMES[float(last.result)]
        title(f"Round {played}: {outcome}. The opponent has chosen its next move.")
        st.html(f'<div class="large">{battle_table(last, ("the room", option.name))}</div>')
        with st.container(horizontal=True, vertical_alignment="center"):
            review = switch("How exploitable were we?", "review")
            st.button("New match", on_click=intent(follow_with), args=(match.next_match,))
        if review:
            _afterwards(match)


def machine_match(duel: Duel) -> None:
    def draw(played: Sequence[Round]) -> None:
        chart(running_average(played, duel.is_settled), "duel", 460)

    if played := result_of(duel, draw):
        draw(played)
        st.caption("The first player's share of the wins, a draw counting half.")
