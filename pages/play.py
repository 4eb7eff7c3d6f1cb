import streamlit as st

from blotto_core import limits
from blotto_ui.tasks.solving import Duel
from blotto_ui.widgets.controls import (
    choice,
    whole_number,
)
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.run_sources import new_game
from blotto_ui.widgets.session import current_tab
from pages._matches import machine_match, room_match
from pages._players import choose_player, player_options, ready

tab = current_tab()
game, options = tab.game, player_options(tab)

top = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    room = choice("Who plays", ["The room", "Two players"], "play-view") == "The room"
    chosen = [] if room else [choose_player("First player", options, list(options)[3])]
    st.text("against")
    chosen.append(choose_player("Opponent", options))
    with st.popover("Seed" if room else "Rounds and seed"):
        seed = whole_number("Seed", "play-seed", 0, min_value=0, max_value=10**9)
        most = limits.ROUNDS.most
        rounds = 0 if room else whole_number("Rounds", "rounds", 500, min_value=1, max_value=most)
    new_game(tab)
with top:
    if room:
        headline(
            "Play", f"Spend {game.units:,} units each round. The opponent always commits first."
        )
    else:
        headline("Play", "Over many rounds luck cancels out, and the average settles.")

players = ready(game, [each.player for each in chosen])
if room:
    room_match(tab, chosen[0], players[0], seed)
else:
    machine_match(Duel(game.unnamed, players[0], players[1], rounds, seed))
