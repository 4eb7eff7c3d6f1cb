import streamlit as st

from blotto_core import limits
from blotto_core.game import TwoSidedGame
from blotto_ui.tasks.solving import Duel
from blotto_ui.widgets.controls import choice, whole_number
from blotto_ui.widgets.display import headline, name_game
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.uploads import new_game
from pages.views.play.matches import (
    choose_player,
    machine_match,
    player_options,
    resolve_players,
    typed_match,
)

FIRST, OPPONENT = "player First player", "player Opponent"  # Stored ids.

tab = current_tab()
game = tab.game

name_game(game)
top = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    modes = {"the-room": "You play", "two-players": "Two players"}
    is_typed = choice("Who plays", modes, "play-view") == "the-room"
    seats = st.container(horizontal=True, vertical_alignment="center")
    with st.popover("Handicap"):
        name, most = f"handicap against {game.units}", limits.UNITS.most
        units = whole_number("The opponent's units", name, game.units, min_value=0, max_value=most)
        st.caption("With a handicap, your own strategies cannot be the opponent.")
    with st.popover("Seed" if is_typed else "Rounds and seed"):
        seed = whole_number("Seed", "play-seed", 0, min_value=0, max_value=10**9)
        most = limits.ROUNDS.most
        rounds = (
            0 if is_typed else whole_number("Rounds", "rounds", 500, min_value=1, max_value=most)
        )
    new_game(tab)
both = TwoSidedGame(game, units)
with seats:
    options = player_options(tab, game)
    chosen = [] if is_typed else [choose_player("First player", FIRST, options, list(options)[3])]
    st.text("against")
    chosen.append(choose_player("Opponent", OPPONENT, player_options(tab, both.opponent)))
with top:
    against = "" if units == game.units else f" against {units:,}"
    if is_typed:
        spend = f"Spend {game.units:,} units{against} each round."
        headline("Play", f"{spend} Neither side sees the other's move.")
    else:
        budgets = (
            f"With {game.units:,} units{against}, luck" if against else "Over many rounds luck"
        )
        headline("Play", f"{budgets} cancels out, and the average settles.")

match = st.container()
if resolved := resolve_players(both, [each.player for each in chosen]):
    players, remark = resolved
    with match:
        if is_typed:
            typed_match(tab, both, chosen[0], players[0], seed, remark)
        else:
            machine_match(Duel(game.unnamed, players[0], players[1], rounds, seed, units), remark)
