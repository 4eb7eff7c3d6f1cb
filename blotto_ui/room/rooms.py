"""Rooms in the store: opening them, finding them, and who may host them."""

import hashlib
import secrets
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from blotto_core.errors import BlottoError
from blotto_core.game import Game
from blotto_core.limits import Limit
from blotto_ui.room.rules import RoundStage, new_code
from blotto_ui.state.packing import DAMAGE, pack, unpack
from blotto_ui.state.store import Store
from blotto_ui.state.visitor import Visitor

ROOM_DAYS = 30
OWN_ROOMS = Limit(10, "rooms for one browser; delete one first")
ALL_ROOMS = Limit(200, "rooms on this server; delete one first")
_MOST_KEYS = 20
_COLUMNS = "code, game, round, stage, hides_names, address, is_address_typed, port, revision"


@dataclass(frozen=True)
class Room:
    code: str
    game: Game
    round: int
    stage: RoundStage
    hides_names: bool
    """Whether phones hide names. The projector follows its own tab's Hide names."""
    address: str
    is_address_typed: bool
    port: int | None
    """The port on which `blotto-lab room` last served its phones."""
    revision: int
    """Changes with all that a host does, but not with an entry from a phone."""

    @property
    def revealed_rounds(self) -> range:
        return range(1, self.round + (self.stage == RoundStage.REVEALED))

    @property
    def closed_rounds(self) -> range:
        return range(1, self.round + (self.stage != RoundStage.OPEN))


class RoomNotFound(BlottoError):
    def __init__(self) -> None:
        super().__init__("that room has been deleted, or has expired")


class RoomDamaged(BlottoError):
    def __init__(self, code: str) -> None:
        super().__init__(f"the saved game of room {code} is damaged; the host must open a new room")


OnDamage = Callable[[RoomDamaged], object] | None


def hash_secret(secret: str) -> str:
    """A copy of the store must not be enough to pass for a host or a player."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_revision_and_expiry() -> tuple[int, float]:
    """The revision and the expiry of a room that its host has just used."""
    return time.time_ns(), time.time() + ROOM_DAYS * 86_400


def _query(condition: str) -> str:
    return f"SELECT {_COLUMNS} FROM rooms WHERE expires > ? AND {condition} ORDER BY expires DESC"


def _room(row: tuple[Any, ...]) -> Room:
    code, data, number, stage, hides, address, is_typed, port, revision = row
    try:
        game = unpack(data, Game)
    except DAMAGE:
        raise RoomDamaged(code) from None
    return Room(
        code, game, number, RoundStage(stage), bool(hides), address, bool(is_typed), port, revision
    )


def _rooms(
    store: Store, condition: str, *parameters: object, on_damage: OnDamage = None
) -> list[Room]:
    """A damaged room is left out, so that it does not hide the others."""
    rooms = []
    for row in store.read(_query(condition), time.time(), *parameters):
        try:
            rooms.append(_room(row))
        except RoomDamaged as error:
            if on_damage:
                on_damage(error)
    return rooms


def find_room(store: Store, code: str) -> Room | None:
    """None if no room has that code. Raises RoomDamaged if it cannot be read."""
    return next(map(_room, store.read(_query("code = ?"), time.time(), code)), None)


def read_room(connection: sqlite3.Connection, code: str) -> Room:
    """The room, read inside a transaction so that it cannot change meanwhile."""
    if row := connection.execute(_query("code = ?"), (time.time(), code)).fetchone():
        return _room(row)
    raise RoomNotFound


def hosted_rooms(visitor: Visitor, on_damage: OnDamage = None) -> list[Room]:
    """The rooms that this visitor may control, the last used first."""
    hosted = "code IN (SELECT room FROM room_hosts WHERE visitor = ?)"
    return _rooms(visitor.store, hosted, visitor.id, on_damage=on_damage)


def launched_rooms(store: Store) -> list[Room]:
    """Those that `blotto-lab room` has served, the last used first."""
    return _rooms(store, "port IS NOT NULL")


def _insert(connection: sqlite3.Connection, game: Game, port: int | None) -> str:
    connection.execute("DELETE FROM rooms WHERE expires < ?", (time.time(),))
    insert = "INSERT OR IGNORE INTO rooms (code, game, port, revision, expires) VALUES (?,?,?,?,?)"
    while True:
        row = (code := new_code()), pack(game), port, *new_revision_and_expiry()
        if connection.execute(insert, row).rowcount:
            return code


def _add_host(connection: sqlite3.Connection, code: str, visitor: Visitor) -> None:
    """The first host owns the room, which goes when their work is erased."""
    connection.execute("INSERT OR IGNORE INTO room_hosts VALUES (?, ?)", (code, visitor.id))
    connection.execute(
        "UPDATE rooms SET owner = coalesce(owner, ?) WHERE code = ?", (visitor.id, code)
    )


def open_room(visitor: Visitor, game: Game, port: int | None = None) -> str:
    """Make a new room that this visitor hosts, and return its code."""

    def insert(connection: sqlite3.Connection) -> str:
        code = _insert(connection, game, port)
        _add_host(connection, code, visitor)
        owned = connection.execute("SELECT count(*) FROM rooms WHERE owner = ?", (visitor.id,))
        OWN_ROOMS.check(owned.fetchone()[0])
        # The command is spared this one, so that visitors cannot crowd out the lecturer.
        ALL_ROOMS.check(connection.execute("SELECT count(*) FROM rooms").fetchone()[0])
        return code

    return visitor.write(insert)


def launch_room(store: Store, room: Game | Room, port: int) -> tuple[Room, str]:
    """Open a room for a game, or resume an old one. Also gives a new key for a host link."""
    key = secrets.token_urlsafe(24)

    def launch(connection: sqlite3.Connection) -> Room:
        code = room.code if isinstance(room, Room) else _insert(connection, room, port)
        connection.execute(
            "UPDATE rooms SET port = ?, expires = ? WHERE code = ?",
            (port, new_revision_and_expiry()[1], code),
        )
        launched = read_room(connection, code)
        connection.execute("INSERT INTO room_keys VALUES (?, ?)", (hash_secret(key), code))
        connection.execute(
            "DELETE FROM room_keys WHERE rowid IN "
            "(SELECT rowid FROM room_keys WHERE room = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            (code, _MOST_KEYS),
        )
        return launched

    return store.write(launch), key


def admit_host(visitor: Visitor, key: str) -> str | None:
    """The code of the room that a host link's key opens to this visitor, if there is one."""
    unlocked = "code IN (SELECT room FROM room_keys WHERE key = ?)"
    if not (rooms := _rooms(visitor.store, unlocked, hash_secret(key))):
        return None
    visitor.write(lambda connection: _add_host(connection, rooms[0].code, visitor))
    return rooms[0].code
