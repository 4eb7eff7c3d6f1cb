"""Hosting a room: what is on show, and the clicker's way through each round."""

import time
from collections.abc import Callable

import streamlit as st

from blotto_core.errors import counted, listed
from blotto_ui.figures.drawings.leaders import podium_picture
from blotto_ui.room.host import Host
from blotto_ui.room.players import (
    count_entries_and_players,
    damaged_entries,
    players_in,
    round_result,
)
from blotto_ui.room.rooms import Room, find_room
from blotto_ui.room.rules import PlayerKind, RoundStage
from blotto_ui.room.server import server_addresses
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import chosen_among, select
from blotto_ui.widgets.display import escape_markdown, headline, name_game
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.session import current_session
from blotto_ui.widgets.stage import off_stage, on_stage, views
from blotto_ui.widgets.stepping import back_and_next
from pages.views.room.join import join_view
from pages.views.room.manage import enter_when_ready, manage_view
from pages.views.room.results import ranking_for, result_view, result_views, send_buttons

_SECONDS_BETWEEN_READS = 1
_VIEW, _ROUND, _ANNOUNCED = "room-view", "room-round", "room-announced"
_MANAGE = "manage"
_MOST_NAMED = 5


def _is_new(tab: Tab, name: str, state: str) -> bool:
    is_new = tab.chosen(name, "") != state
    tab.choose(name, state)
    return is_new


def _show_round(tab: Tab, number: int | None) -> None:
    tab.choose(_ROUND, number)
    for name in (_VIEW, _ANNOUNCED, "scene", "search", "search without names"):
        tab.choose(name, None)


@st.fragment(run_every=_SECONDS_BETWEEN_READS)
def _watch(tab: Tab, drawn: Room, counts: object, drawn_at: float) -> None:
    """For entries, a network that comes or goes, and what a host does in another tab."""
    store = tab.visitor.store
    if find_room(store, drawn.code) != drawn:
        st.rerun()
    # Not as the page is drawn, or a rush of entries would draw it without a pause.
    is_due = time.monotonic() - drawn_at > _SECONDS_BETWEEN_READS / 2
    if (
        counts
        and is_due
        and counts != (count_entries_and_players(store, drawn), server_addresses())
    ):
        st.rerun()


def _next_action(host: Host) -> tuple[str, Callable[[], None]]:
    room = host.room
    if room.stage == RoundStage.OPEN:
        return f"Close round {room.round}", lambda: host.move_to(RoundStage.CLOSED)
    if room.stage == RoundStage.CLOSED:
        return f"Reveal round {room.round}", lambda: host.move_to(RoundStage.REVEALED)
    return f"Open round {room.round + 1}", host.open_next_round


def _buttons(host: Host) -> None:
    room, (label, act) = host.room, _next_action(host)
    if room.stage == RoundStage.OPEN:
        with off_stage():
            st.button("Add practice players", on_click=guarded_callback(host.add_practice_players))
    if room.stage == RoundStage.CLOSED:
        st.button(
            f"Reopen round {room.round}",
            on_click=guarded_callback(host.move_to),
            args=(RoundStage.OPEN,),
        )
    st.button(label, on_click=guarded_callback(act), type="primary")


def _runners_up(tab: Tab, room: Room) -> list[int]:
    """The places to announce before the reveal. Ties can leave nobody third, or nobody second."""
    result = round_result(tab.visitor.store, room, room.round)
    return [place for place in (3, 2) if place in result.entries_by_place]


def _play_on(tab: Tab, host: Host, by: int) -> None:
    """The clicker before the reveal: the close, third place, second place, and then everything."""
    room, announced = host.room, tab.chosen(_ANNOUNCED, 0)
    if room.stage == RoundStage.CLOSED and 0 <= announced + by <= len(_runners_up(tab, room)):
        tab.choose(_ANNOUNCED, announced + by)
    elif by > 0:
        _next_action(host)[1]()
    elif room.stage == RoundStage.CLOSED:
        host.move_to(RoundStage.OPEN)
    elif room.round > 1:
        _show_round(tab, room.round - 1)


def _connect_clicker(tab: Tab, host: Host, number: int, view: str) -> None:
    stage, room = current_session().stage, host.room
    next_view = stage.onward

    def onward(by: int) -> bool:
        if next_view(by):
            return True
        if number not in room.revealed_rounds:
            if view != _MANAGE:
                _play_on(tab, host, by)
        elif 1 <= number + by <= room.round:
            _show_round(tab, number + by)
        elif by > 0 and view != _MANAGE:
            host.open_next_round()
        return True

    def move(presses: int) -> None:
        # One at a time, as a burst of presses must not run through a reveal.
        if presses:
            onward(1 if presses > 0 else -1)

    stage.onward = onward
    back_and_next(move, scenes_first=True)


def _countdown(tab: Tab, room: Room, say: Callable[[str], None]) -> None:
    result = round_result(tab.visitor.store, room, room.round)
    say(f"Closed, with {counted(len(result.players), 'entry', 'entries')}.")
    if not result.players:
        return
    ranking = ranking_for(tab, result)
    announced = _runners_up(tab, room)[: tab.chosen(_ANNOUNCED, 0)]
    if announced:
        entries = result.entries_by_place[announced[-1]]
        names = listed([ranking.names[entry] for entry in entries], _MOST_NAMED)
        verb = "is shared by" if len(entries) > 1 else "goes to"
        say(f"Place {announced[-1]} {verb} {names}, with {ranking.result(entries[0])}.")
    podium = [
        place if place.rank in announced else place._replace(name="?", result="")
        for place in ranking.places(3)
    ]
    picture(podium_picture(podium), "countdown", 440)


def _warn_of_damage(tab: Tab, room: Room, number: int) -> None:
    if players := damaged_entries(tab.visitor.store, room, number):
        names = listed([player.label(tab.view.hide_names) for player in players], _MOST_NAMED)
        fix = "" if number in room.revealed_rounds else " They can enter again while it is open."
        problem = f"Round {number} leaves out {names}, because the saved entry is damaged."
        st.warning(escape_markdown(problem + fix))


def host_view(tab: Tab, host: Host) -> None:
    """The whole page for the host of a room."""
    room = host.room
    name_game(room.game)
    players = players_in(tab.visitor.store, room.code)
    current_session().stage.people = [
        each.name for each in players if each.kind != PlayerKind.MARKED
    ]
    if _is_new(tab, "room-at", f"{room.code} {room.round} {room.stage}"):
        _show_round(tab, None)
    rounds = {number: f"Round {number}" for number in range(1, room.round + 1)}
    number = chosen_among(_ROUND, list(rounds), room.round)
    is_revealed = number in room.revealed_rounds

    with st.container(horizontal=True, vertical_alignment="center"):
        top = st.container().empty()
        if is_revealed:
            with off_stage():
                send_buttons(tab, room, number)
        if room.round > 1:
            select("Round", rounds, _ROUND, room.round, label_visibility="collapsed", width=125)
        with on_stage(width="content"):
            _buttons(host)
    with st.container(horizontal=True, vertical_alignment="center"):
        live = {"join": "Join"} if room.stage == RoundStage.OPEN else {"podium": "Podium"}
        options = result_views(number) if is_revealed else live
        view = views("View", options | {_MANAGE: "Manage"}, _VIEW, [_MANAGE])
        _connect_clicker(tab, host, number, view)

    def say(sentence: str) -> None:
        with top:
            headline(f"Round {number}", sentence)

    # Before anything is read for the page, so that no change can fall between the two.
    counts = count_entries_and_players(tab.visitor.store, room), server_addresses()
    with st.container():
        _warn_of_damage(tab, room, number)
        enter_when_ready(tab, host)
    with st.container():
        if view == _MANAGE:
            say(f"Room {room.code}, for {room.game}.")
            manage_view(tab, host)
        elif is_revealed:
            result_view(tab, room, number, view, say)
        elif room.stage == RoundStage.OPEN:
            join_view(tab, host, say)
        else:
            _countdown(tab, room, say)
    _watch(tab, room, counts if view == "join" else None, time.monotonic())
