"""A room's players and their entries, in the store.

A player's row is found by its `identity`: the hash of a phone's cookie, or what the host entered.
A removed player keeps a row without a name, so that their phone can be told.
"""

import sqlite3
import threading
from typing import NamedTuple

from cachetools import LRUCache, cached

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.game import Allocation
from blotto_core.strategy import Strategy
from blotto_ui.room.results import RoundResult
from blotto_ui.room.rooms import Room, hashed, room_now, unpacked
from blotto_ui.room.rules import (
    Late,
    Player,
    PlayerKind,
    RoundStage,
    checked_name,
    distinct_name,
    name_key,
)
from blotto_ui.state.packing import pack
from blotto_ui.state.store import Store


class Removed(BlottoError):
    def __init__(self) -> None:
        super().__init__("the host removed you from this round")


class Seat(NamedTuple):
    """What the store holds of one phone."""

    number: int
    typed_name: str | None
    name: str | None
    is_renamed: bool
    removed_in: int | None
    entered_in: int | None
    allocation: Allocation | None
    """Its latest entry, which may be from an earlier round."""


def _identity(code: str, cookie: str) -> str:
    return hashed(f"{code} {cookie}")


def name_player(connection: sqlite3.Connection, code: str, number: int, typed: str) -> None:
    alike = connection.execute(
        "SELECT name_key FROM room_players WHERE room = ?1 AND number != ?2 "
        "AND name_key >= ?3 AND name_key < ?3 || ' )'",
        (code, number, name_key(typed)),
    )
    name = distinct_name(typed, {key for (key,) in alike})
    connection.execute(
        "UPDATE room_players SET typed_name = ?, name = ?, name_key = ? "
        "WHERE room = ? AND number = ?",
        (typed, name, name_key(name), code, number),
    )


def seat_player(
    connection: sqlite3.Connection, room: Room, identity: str, kind: PlayerKind, name: str
) -> int:
    """The player's number, once they are in the room by this name, or by the host's for them."""
    row = connection.execute(
        "SELECT number, typed_name, is_renamed, removed_in FROM room_players "
        "WHERE room = ? AND identity = ?",
        (room.code, identity),
    ).fetchone()
    if row is None:
        row = connection.execute(
            "SELECT coalesce(max(number), 0) + 1, NULL, 0, NULL FROM room_players WHERE room = ?",
            (room.code,),
        ).fetchone()
        connection.execute(
            "INSERT INTO room_players (room, number, identity, kind) VALUES (?, ?, ?, ?)",
            (room.code, row[0], identity, kind),
        )
    number, typed_name, is_renamed, removed_in = row
    if kind == PlayerKind.PHONE and removed_in == room.round:
        raise Removed
    if typed_name is None:
        present = "SELECT count(name_key) FROM room_players WHERE room = ?"
        limits.ROOM_PLAYERS.check(connection.execute(present, (room.code,)).fetchone()[0] + 1)
    if name != typed_name and not is_renamed:
        name_player(connection, room.code, number, name)
    return int(number)


def put_entry(connection: sqlite3.Connection, room: Room, player: int, strategy: Strategy) -> None:
    row = room.code, player, room.round, pack(strategy)
    connection.execute("INSERT OR REPLACE INTO room_entries VALUES (?, ?, ?, ?)", row)


def check_open(room: Room, round_number: int) -> None:
    if (room.round, room.stage) != (round_number, RoundStage.OPEN):
        raise Late(f"it is too late, as round {round_number} has closed")


def enter(
    store: Store, code: str, round_number: int, cookie: str, name: str, allocation: Allocation
) -> None:
    """One transaction, as the close is, so an entry is either in or refused."""

    def put(connection: sqlite3.Connection) -> None:
        room = room_now(connection, code)
        check_open(room, round_number)
        player = seat_player(
            connection, room, _identity(code, cookie), PlayerKind.PHONE, checked_name(name)
        )
        put_entry(connection, room, player, Strategy.pure(room.game.check(allocation)))

    store.write(put)


def seat_of(store: Store, code: str, cookie: str) -> Seat | None:
    rows = store.read(
        "SELECT number, typed_name, name, is_renamed, removed_in, round, strategy "
        "FROM room_players AS p LEFT JOIN room_entries AS e ON e.room = p.room AND player = number "
        "WHERE p.room = ? AND identity = ? ORDER BY round DESC LIMIT 1",
        code,
        _identity(code, cookie),
    )
    if not rows:
        return None
    *columns, data = rows[0]
    return Seat._make([*columns, unpacked(data, Strategy)[0][0] if data else None])


def players_in(store: Store, code: str) -> list[Player]:
    query = (
        "SELECT number, name, kind FROM room_players WHERE room = ? AND name NOT NULL ORDER BY 1"
    )
    return [
        Player(number, name, PlayerKind(kind)) for number, name, kind in store.read(query, code)
    ]


def head_count(store: Store, room: Room) -> tuple[int, int]:
    """The entries in this round, and the players in the room."""
    ((entries, players),) = store.read(
        "SELECT (SELECT count(*) FROM room_entries WHERE room = ?1 AND round = ?2), "
        "(SELECT count(name_key) FROM room_players WHERE room = ?1)",
        room.code,
        room.round,
    )
    return entries, players


@cached(LRUCache(limits.ROOM_ROUNDS.most + 4), lock=threading.Lock())
def round_result(store: Store, room: Room, number: int) -> RoundResult:
    """The only way to others' entries. The host and every phone share what is worked out."""
    if number not in room.closed_rounds:
        raise BlottoError(f"nobody sees round {number}'s entries before it closes")
    rows = store.read(
        "SELECT number, name, kind, strategy FROM room_players AS p JOIN room_entries AS e "
        "ON e.room = p.room AND player = number WHERE p.room = ? AND round = ? ORDER BY number",
        room.code,
        number,
    )
    players = tuple(Player(player, name, PlayerKind(kind)) for player, name, kind, _ in rows)
    return RoundResult(room.game, number, players, tuple(unpacked(r[3], Strategy) for r in rows))
