import streamlit as st

from blotto_core.matchup import Battle
from blotto_core.tournament.archetypes import archetypes
from blotto_ui.figures.drawings.battle import battle_picture
from blotto_ui.room.host import Host
from blotto_ui.room.rooms import hosted_rooms
from blotto_ui.room.routes import ROOM_PARAMETER
from blotto_ui.room.rules import normalize_code
from blotto_ui.widgets.controls import chosen_among
from blotto_ui.widgets.display import headline, name_game
from blotto_ui.widgets.notices import show_error
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stage import on_stage
from blotto_ui.widgets.uploads import new_game
from pages.views.room.manage import CHOSEN_ROOM, open_button
from pages.views.room.rounds import host_view

tab = current_tab()
if ROOM_PARAMETER in st.query_params:
    tab.choose(CHOSEN_ROOM, normalize_code(st.query_params.pop(ROOM_PARAMETER))[:20])

if rooms := {room.code: room for room in hosted_rooms(tab.visitor, on_damage=show_error)}:
    # So that a room which another tab opens does not take this one's place.
    tab.choose(CHOSEN_ROOM, code := chosen_among(CHOSEN_ROOM, list(rooms)))
    host_view(tab, Host(tab.visitor, rooms[code]))
else:
    name_game(tab.game)
    headline(
        "Room", "Students send entries from their phones. Every pair plays a battle like this one."
    )
    st.text("You get a QR code to show. Students need no account.")
    if tab.visitor.store.path is None:
        st.warning("To host a room, allow cookies for this site and reload the page.")
    else:
        with on_stage():
            open_button(tab, "Open a room", type="primary")
            new_game(tab)
    example = Battle(tab.game, *(plan.strategy[0][0] for plan in archetypes(tab.game)[1:3]))
    picture(battle_picture(example, ("one student", "another")), "room-example", 400)
