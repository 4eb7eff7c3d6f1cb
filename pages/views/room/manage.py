"""Managing a room: its players, the marked ones, its address, its CSV and its end."""

from typing import Any

import streamlit as st

from blotto_core.evolve.recording import Recording
from blotto_core.evolve.settings import Settings
from blotto_core.game import Game, Objective
from blotto_core.solve.solution import describe_nearness
from blotto_core.strategy import Strategy
from blotto_ui.room.host import Host
from blotto_ui.room.players import players_in, round_result
from blotto_ui.room.results import rounds_csv
from blotto_ui.room.rooms import ROOM_DAYS, hosted_rooms, open_room
from blotto_ui.room.rules import RoundStage
from blotto_ui.room.server import join_port
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.evolving import BeginEvolution
from blotto_ui.widgets.controls import controlled, key_for, retire_key, select
from blotto_ui.widgets.display import download, title
from blotto_ui.widgets.notices import guarded_callback, notify
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.solving import solved_equilibrium
from pages.views.room.join import address_controls

CHOSEN_ROOM = "room"
_GENERATIONS = 100


def open_button(tab: Tab, label: str, **look: Any) -> None:
    """A button that opens one room, even on a double click."""
    seen = len(hosted_rooms(tab.visitor))

    def open_one() -> None:
        if len(hosted_rooms(tab.visitor)) == seen:
            tab.choose(CHOSEN_ROOM, open_room(tab.visitor, tab.game, join_port()))

    st.button(label, on_click=guarded_callback(open_one), **look)


def _equilibrium(tab: Tab, game: Game) -> tuple[str, Strategy, str] | None:
    if not (found := solved_equilibrium(game, Objective.WIN)):
        return None
    near = f"the {found.kind}, with exploitability {describe_nearness(found)}"
    about = "the equilibrium for win" if found.exact else near
    return f"{found.kind} (win)", found.strategy, about


def _best_evolved(tab: Tab, game: Game) -> tuple[str, Strategy, str] | None:
    """From the visitor's latest evolution in this game or, with none, from a new one."""
    names = (each.name for each in tab.activities.listed() if each.name.startswith("evolution:"))
    own = (tab.activities.get(name, Recording) for name in names)
    whose = "your latest evolution"
    if not (run := next((r for r in own if r and r.game.unnamed == game.unnamed), None)):
        settings, whose = Settings(), "a new evolution"
        run = result_of(BeginEvolution(game.unnamed, settings, (), None, _GENERATIONS))
    if run is None:
        return None
    return "GA's best", run.latest.best, f"the best of {whose}, at generation {run.latest.number:,}"


_MARKED = {"the equilibrium": _equilibrium, "the GA's best": _best_evolved}


def _round_id(host: Host) -> str:
    return f"{host.room.code} {host.room.round}"


def enter_when_ready(tab: Tab, host: Host) -> None:
    """Enter each ★ player that the host asked for, once its strategy has been found."""
    for who, find in _MARKED.items():
        if tab.chosen(f"entering {who}", "") == _round_id(host) and (
            found := find(tab, host.room.game)
        ):
            tab.choose(f"entering {who}", None)
            guarded_callback(_enter)(host, *found)
            st.rerun()


def _enter(host: Host, name: str, strategy: Strategy, about: str) -> None:
    host.enter_marked(name, strategy)
    notify(f"Entered {about}. It plays every round from now on, marked ★.")


def _players(tab: Tab, host: Host) -> None:
    hidden = tab.view.hide_names
    players = {each.number: each for each in players_in(tab.visitor.store, host.room.code)}
    title(f"Players: {len(players):,}")
    labels = {0: "Choose one to rename or remove"}
    labels |= {number: player.label(hidden) for number, player in players.items()}
    number = select("Player", labels, f"player in {host.room.code}", label_visibility="collapsed")
    if number:
        shown = "" if hidden else players[number].name
        binding = controlled("room-rename", shown, lambda new: host.rename(number, new), number)
        st.text_input("New name", shown, **binding)
        with st.popover("Remove", key=f"removing-{number}"):
            st.text("This erases their entries. You cannot undo it.")
            remove, label = guarded_callback(host.remove), "Remove from every round"
            st.button(label, key=f"out-{number}", on_click=remove, args=(number,), type="primary")
    is_revealed = host.room.stage == RoundStage.REVEALED
    with st.container(horizontal=True):
        for who in _MARKED:
            request = f"entering {who}", _round_id(host)
            st.button(
                f"Enter {who}",
                on_click=guarded_callback(tab.choose),
                args=request,
                disabled=is_revealed,
            )
    if is_revealed:
        st.caption("To enter one of these players, open the next round first.")


def _delete(host: Host) -> None:
    host.delete()
    retire_key("delete-room")
    notify(f"Deleted room {host.room.code}, with its names and entries.")


def _room(tab: Tab, host: Host) -> None:
    room, store, hidden = host.room, tab.visitor.store, tab.view.hide_names
    title("This room")
    with st.container(horizontal=True):
        download(
            "All rounds (CSV)",
            lambda: rounds_csv((round_result(store, room, n) for n in room.closed_rounds), hidden),
            f"room-{room.code}.csv",
            disabled=not room.closed_rounds,
        )
        with st.popover("Delete", icon=":material/delete:", key=key_for("delete-room")):
            st.text("This erases its names and entries. You cannot undo it.")
            st.button(
                "Delete this room", on_click=guarded_callback(_delete), args=(host,), type="primary"
            )
    st.caption(f"A room is deleted {ROOM_DAYS} days after you last use it.")
    rooms = {each.code: f"{each.code}: {each.game}" for each in hosted_rooms(tab.visitor)}
    if len(rooms) > 1:
        select("Your rooms", rooms, CHOSEN_ROOM)
    open_button(tab, "Open another room")
    st.caption(f"The new room will use the current game: {tab.game}.")


def manage_view(tab: Tab, host: Host) -> None:
    """Three columns: the players, the address and the room itself."""
    players, address, room = st.columns(3, gap="large")
    with players:
        _players(tab, host)
    with address:
        title("The address for phones")
        address_controls(host)
    with room:
        _room(tab, host)
