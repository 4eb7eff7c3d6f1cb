import streamlit as st

from blotto_core import limits
from blotto_ui import session
from blotto_ui.widgets import sources
from blotto_ui.widgets.display import choice, headline
from pages._matches import choose_player, machine_match, player_options, ready, room_match

workspace = session.current()
game, options = workspace.game, player_options(workspace)

top = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    room = choice("Who plays", ["The room", "Two players"], "play-view") == "The room"
    chosen = [] if room else [choose_player("First player", options, default=3)]
    st.text("against")
    chosen.append(choose_player("Opponent", options))
    with st.popover("Seed" if room else "Rounds and seed"):
        seed = st.number_input("Seed", 0, 10**9, key="play-seed", persist_state="session")
        rounds = 0 if room else st.number_input("Rounds", 1, limits.ROUNDS.most, 500)
    sources.new_game(workspace)
with top:
    if room:
        headline(
            "Play", f"Spend {game.units:,} units each round. The opponent always commits first."
        )
    else:
        headline("Play", "Over many rounds luck cancels out, and the average settles.")

players = ready(game, [player for _, player in chosen])
if room:
    room_match(game, chosen[0][0], players[0], seed)
else:
    machine_match(game, players, rounds, seed)
