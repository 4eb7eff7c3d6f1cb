"""blotto-lab room: the server with a room open, and what the server does for rooms as it starts."""

import argparse
import os
import signal
import socket
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from blotto_cli.console import warn
from blotto_core.errors import BlottoError, counted, quoted
from blotto_core.formats.text import parse_values
from blotto_core.game import Game
from blotto_ui.room import addresses, listener
from blotto_ui.room.players import head_count
from blotto_ui.room.rooms import Room, find_room, launch_room, launched_rooms
from blotto_ui.room.routes import DOOR
from blotto_ui.room.rules import read_code
from blotto_ui.state.store import FOLDER_VARIABLE, Store, shared_store
from blotto_ui.streamlit_compat import server_address

_PORTS_TRIED = 100


@dataclass(frozen=True)
class _Launch:
    room: Game | Room
    phones: socket.socket | None
    """None with --host, whose one listener serves phones too."""


# The server runs in the command's process.
_launch: _Launch | None = None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Resumes the last room for the game, or with no game the last room."
    parser.add_argument("--values", metavar="4,3,2,1", help="battlefield values")
    parser.add_argument("--units", type=int, metavar="N")
    parser.add_argument("--new", action="store_true", help="open a fresh room, not the last one")
    parser.add_argument("--code", help="resume this room, such as one opened on the Room page")
    first = f"the room's last, or the first free from {listener.FIRST_PORT}"
    parser.add_argument("--join-port", type=int, metavar="N", help=f"for phones; default: {first}")


def _wanted_room(store: Store, options: argparse.Namespace) -> Game | Room:
    """A room to take up again, or the game for a new one."""
    if options.code is not None:
        if options.values is not None or options.units is not None or options.new:
            raise BlottoError("--code resumes a room as it is; leave out --values, --units, --new")
        if room := find_room(store, read_code(options.code)):
            return room
        raise BlottoError(f"no room has the code {quoted(options.code)} in {store.path}")
    earlier = [] if options.new else launched_rooms(store)
    if options.values is None and options.units is None and earlier:
        return earlier[0]
    if options.values is None or options.units is None:
        raise BlottoError("a new room needs its game, as in --values 4,3,2,1 --units 10")
    game = Game(parse_values(options.values), options.units)
    return next((room for room in earlier if room.game.unnamed == game), game)


def prepare(options: argparse.Namespace) -> None:
    """Before the server starts. The room itself opens only once the server has its port."""
    global _launch
    if options.data:
        os.environ[FOLDER_VARIABLE] = options.data
    store = shared_store()
    if store.problem:
        raise BlottoError(
            f"{store.path} cannot be used ({store.problem}), so a restart would lose the class's "
            "entries; mend it, or choose another folder with --data"
        )
    room = _wanted_room(store, options)
    old_port = room.port if isinstance(room, Room) else None
    if options.is_host_given:
        if options.join_port is not None:
            raise BlottoError("with --host there is one port; use --port, not --join-port")
        options.port = old_port if options.port is None else options.port
        _launch = _Launch(room, None)
        return
    if options.join_port is not None:
        if not 0 < options.join_port < 2**16 or options.join_port == options.port:
            raise BlottoError(f"--join-port {options.join_port}; expected 1 to 65535, not --port")
        ports = [options.join_port]
    elif old_port and old_port != options.port:
        ports = [old_port]
    else:
        free = range(listener.FIRST_PORT, listener.FIRST_PORT + _PORTS_TRIED)
        ports = [port for port in free if port != options.port]
    _launch = _Launch(room, listener.bind(ports))


def join_port() -> int | None:
    """The second listener's, if there is one."""
    return _launch.phones.getsockname()[1] if _launch and _launch.phones else None


def addresses_here(browser_url: str = "") -> list[str]:
    if port := join_port():
        return addresses.addresses_on_offer("0.0.0.0", port)
    host, port = server_address()
    return addresses.addresses_on_offer(host, port, browser_url)


def _open_and_announce(launch: _Launch) -> str:
    """Returns the host link."""
    store = shared_store()
    host, port = server_address()
    room, key = launch_room(store, launch.room, join_port() or port)
    here = "localhost" if host in addresses.EVERY_INTERFACE else host
    link = f"{addresses.http_address(here, port)}/host/{key}"
    if isinstance(launch.room, Room):
        players = counted(head_count(store, room)[1], "player")
        print(f"Resumed room {room.code}: {room.game}, round {room.round}, {players}.")
        print("For a fresh room, add --new.")
    else:
        print(f"Opened room {room.code}: {room.game}.")
    if not (address := addresses.join_address(room, addresses_here())):
        address = f"{addresses.http_address(here, join_port() or port)}/join/{room.code}"
        warn("Phones cannot reach this server. The Room page says how to mend that.")
    print(f"Join address: {address}\nHost link (keep it private): {link}", flush=True)
    return link


def _let_phones_go_on_a_signal() -> None:
    """The server stops only once every request is answered, those that wait for news too."""

    def stop(handler: object, number: int, frame: object) -> None:
        DOOR.news.is_stopping = True
        assert callable(handler)
        handler(number, frame)

    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(handler := signal.getsignal(number)):
                signal.signal(number, partial(stop, handler))


@asynccontextmanager
async def serving_rooms() -> AsyncIterator[str | None]:
    """For the life of any server. Gives the host link, if the command opened a room."""
    listener.allow_a_class_of_connections()
    _let_phones_go_on_a_signal()
    async with AsyncExitStack() as stack:
        if _launch and _launch.phones:
            await stack.enter_async_context(listener.listening(DOOR, _launch.phones))
        yield _open_and_announce(_launch) if _launch else None
