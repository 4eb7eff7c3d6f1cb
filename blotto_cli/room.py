"""blotto-lab room: starts the server with a room open, and prints how to join and host it."""

import argparse
import os
from functools import partial

from blotto_cli.console import warn
from blotto_core.errors import BlottoError, counted, quoted
from blotto_core.formats.text import parse_values
from blotto_core.game import Game
from blotto_ui.room import server
from blotto_ui.room.players import count_entries_and_players
from blotto_ui.room.rooms import Room, find_room, launch_room, launched_rooms
from blotto_ui.room.rules import normalize_code
from blotto_ui.state.store import FOLDER_VARIABLE, Store, shared_store
from blotto_ui.streamlit_compat import server_address

_JOIN_PORTS = range(8601, 8701)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's flags."""
    parser.description = (
        "Opens a room for the game, or resumes the last room that had this game. "
        "With no game, resumes the last room."
    )
    parser.add_argument("--values", metavar="4,3,2,1", help="what each battlefield is worth")
    parser.add_argument("--units", type=int, metavar="N", help="the units that each player has")
    parser.add_argument("--new", action="store_true", help="open a new room, not the last one")
    parser.add_argument("--code", help="resume the room that has this code")
    about = f"the phones' port; default: the room's last, or the first free from {_JOIN_PORTS[0]}"
    parser.add_argument("--join-port", type=int, metavar="N", help=about)


def _wanted_room(store: Store, options: argparse.Namespace) -> Game | Room:
    """A room to resume, or the game for a new one."""
    if options.code is not None:
        if (
            options.values is not None
            or options.units is not None
            or options.new
            or options.course_file
        ):
            raise BlottoError(
                "--code resumes a room with its own game; "
                "leave out --values, --units, --course and --new"
            )
        if room := find_room(store, normalize_code(options.code)):
            return room
        raise BlottoError(
            f"no room has the code {quoted(options.code)} in {store.path}; check the code, and "
            "give the same --data as when the room was opened"
        )
    earlier = [] if options.new else launched_rooms(store)
    if options.course_file:
        earlier = [room for room in earlier if room.game.course == options.course]
    if options.values is None and options.units is None and earlier:
        return earlier[0]
    if options.values is None or options.units is None:
        raise BlottoError("a new room needs a game; add, for example, --values 4,3,2,1 --units 10")
    game = Game(parse_values(options.values), options.units, course=options.course)
    return next((room for room in earlier if room.game.unnamed == game), game)


def _join_ports(options: argparse.Namespace, old_port: int | None) -> list[int]:
    """The ports that the second listener may take, in the order to try them."""
    if options.join_port is None:
        if old_port and old_port != options.port:
            return [old_port]
        return [port for port in _JOIN_PORTS if port != options.port]
    if not 0 < options.join_port < 2**16 or options.join_port == options.port:
        raise BlottoError(
            f"--join-port is {options.join_port}; expected 1 to 65535, and not the same as --port"
        )
    return [options.join_port]


def prepare(options: argparse.Namespace) -> None:
    """Call it before the server starts. The room opens only once the server has its port."""
    if options.data:
        os.environ[FOLDER_VARIABLE] = options.data
    store = shared_store()
    if store.problem:
        raise BlottoError(
            f"{store.path} cannot be used ({store.problem}), so a restart would lose the class's "
            "entries; fix that, or choose another folder with --data"
        )
    room = _wanted_room(store, options)
    old_port = room.port if isinstance(room, Room) else None
    if not options.is_host_given:
        server.startup.join_socket = server.bind_join_port(_join_ports(options, old_port))
    elif options.join_port is not None:
        raise BlottoError(
            "with --host, phones and the dashboard share one port; use --port, not --join-port"
        )
    elif options.port is None:
        options.port = old_port
    server.startup.open_room = partial(_open_and_announce, room)


def _open_and_announce(wanted: Game | Room) -> str:
    """Returns the host link."""
    store, (host, port) = shared_store(), server_address()
    join_port = server.join_port() or port
    room, key = launch_room(store, wanted, join_port)
    here = "localhost" if host in server.EVERY_INTERFACE else host
    link = f"{server.http_address(here, port)}/host/{key}"
    if isinstance(wanted, Room):
        players = counted(count_entries_and_players(store, room)[1], "player")
        print(f"Resumed room {room.code}: {room.game}, round {room.round}, {players}.")
        print("To open a new room instead, add --new.")
    else:
        print(f"Opened room {room.code}: {room.game}.")
    if not (address := server.join_address(room, server.server_addresses())):
        address = f"{server.http_address(here, join_port)}/join/{room.code}"
        warn("Phones cannot reach this server. The Room page says how to fix that.")
    print(f"Join address: {address}\nHost link (keep it private): {link}", flush=True)
    return link
