"""A room's players and their entries, in the store.

A player's row is found by its `identity`: the hash of a phone's cookie, or what the host entered.
A removed player keeps a row without a name, so that their phone can be told.
An entry that cannot be read stays in the store, but does not play.
"""

import sqlite3
import threading
from functools import lru_cache
from typing import NamedTuple

from cachetools import LRUCache, cached

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.game import Allocation, Game
from blotto_core.strategy import Strategy
from blotto_ui.room.results import RoundResult
from blotto_ui.room.rooms import Room, hash_secret, read_room
from blotto_ui.room.rules import (
    Player,
    PlayerKind,
    RoundClosed,
    RoundStage,
    checked_name,
    distinct_name,
    name_key,
)
from blotto_ui.state.packing import DAMAGE, pack, unpack
from blotto_ui.state.store import Store


class PlayerRemoved(BlottoError):
    def __init__(self) -> None:
        super().__init__("the host removed you from this round. You can play in the next one")


class PhonePlayer(NamedTuple):
    """The player on one phone, as the store has them."""

    number: int
    typed_name: str | None
    name: str | None
    is_renamed: bool
    removed_in: int | None
    entered_in: int | None
    allocation: Allocation | None
    """The latest entry, which is from round `entered_in`. None if it is damaged or missing."""


@lru_cache(2 * limits.ROOM_PLAYERS.most)
def _stored_strategy(game: Game, data: bytes | None) -> Strategy | None:
    """None unless the bytes hold a strategy that is legal in the game."""
    try:
        strategy = Strategy(unpack(data or b"", Strategy).rows)
        game.check(strategy[0][0])
    except DAMAGE:
        return None
    return strategy


def _identity(code: str, cookie: str) -> str:
    return hash_secret(f"{code} {cookie}")


def set_name(connection: sqlite3.Connection, code: str, number: int, typed: str) -> None:
    """Name a player. If another has that name, this one gets a number after it."""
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


def register_player(
    connection: sqlite3.Connection, room: Room, identity: str, kind: PlayerKind, name: str
) -> int:
    """Add or find a player, and return their number. A name that the host chose is kept."""
    connection.execute(
        "INSERT OR IGNORE INTO room_players (room, number, identity, kind) "
        "SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3 FROM room_players WHERE room = ?1",
        (room.code, identity, kind),
    )
    number, typed_name, is_renamed, removed_in = connection.execute(
        "SELECT number, typed_name, is_renamed, removed_in FROM room_players "
        "WHERE room = ? AND identity = ?",
        (room.code, identity),
    ).fetchone()
    if kind == PlayerKind.PHONE and removed_in == room.round:
        raise PlayerRemoved
    if typed_name is None:
        present = "SELECT count(name_key) FROM room_players WHERE room = ?"
        limits.ROOM_PLAYERS.check(connection.execute(present, (room.code,)).fetchone()[0] + 1)
    if name != typed_name and not is_renamed:
        set_name(connection, room.code, number, name)
    return int(number)


def put_entry(connection: sqlite3.Connection, room: Room, player: int, strategy: Strategy) -> None:
    """Store a player's entry for the present round, in place of any earlier one."""
    row = room.code, player, room.round, pack(strategy)
    connection.execute("INSERT OR REPLACE INTO room_entries VALUES (?, ?, ?, ?)", row)


def check_open(room: Room, round_number: int) -> None:
    """Raises RoundClosed unless that round is taking entries."""
    if (room.round, room.stage) != (round_number, RoundStage.OPEN):
        raise RoundClosed(f"round {round_number} has closed")


def enter(
    store: Store, code: str, round_number: int, cookie: str, name: str, allocation: Allocation
) -> None:
    """Store a phone's entry. It is one transaction, so it cannot overlap the round's close."""

    def put(connection: sqlite3.Connection) -> None:
        room = read_room(connection, code)
        check_open(room, round_number)
        player = register_player(
            connection, room, _identity(code, cookie), PlayerKind.PHONE, checked_name(name)
        )
        put_entry(connection, room, player, Strategy.pure(room.game.check(allocation)))

    store.write(put)


def find_phone_player(store: Store, room: Room, cookie: str) -> PhonePlayer | None:
    """The player that this cookie stands for, if it has ever entered."""
    rows = store.read(
        "SELECT number, typed_name, name, is_renamed, removed_in, round, CAST(strategy AS BLOB) "
        "FROM room_players AS p LEFT JOIN room_entries AS e ON e.room = p.room AND player = number "
        "WHERE p.room = ? AND identity = ? ORDER BY round DESC LIMIT 1",
        room.code,
        _identity(room.code, cookie),
    )
    if not rows:
        return None
    *columns, data = rows[0]
    strategy = _stored_strategy(room.game, data)
    return PhonePlayer._make([*columns, strategy[0][0] if strategy else None])


def players_in(store: Store, code: str) -> list[Player]:
    """Everyone who has not been removed, in the order that they joined."""
    query = (
        "SELECT number, name, kind FROM room_players WHERE room = ? AND name NOT NULL ORDER BY 1"
    )
    return [
        Player(number, name, PlayerKind(kind)) for number, name, kind in store.read(query, code)
    ]


def count_entries_and_players(store: Store, room: Room) -> tuple[int, int]:
    """The entries in this round, and the players in the room."""
    ((entries, players),) = store.read(
        "SELECT (SELECT count(*) FROM room_entries WHERE room = ?1 AND round = ?2), "
        "(SELECT count(name_key) FROM room_players WHERE room = ?1)",
        room.code,
        room.round,
    )
    return entries, players


def _read_round(store: Store, room: Room, number: int) -> RoundResult:
    rows = store.read(
        "SELECT number, name, kind, CAST(strategy AS BLOB) FROM room_players AS p "
        "JOIN room_entries AS e ON e.room = p.room AND player = number "
        "WHERE p.room = ? AND round = ? ORDER BY number",
        room.code,
        number,
    )
    entries = {
        Player(player, name, PlayerKind(kind)): _stored_strategy(room.game, data)
        for player, name, kind, data in rows
    }
    sound = {player: strategy for player, strategy in entries.items() if strategy}
    damaged = tuple(player for player in entries if player not in sound)
    return RoundResult(room.game, number, tuple(sound), tuple(sound.values()), damaged)


@cached(LRUCache(limits.ROOM_ROUNDS.most + 4), lock=threading.Lock())
def round_result(store: Store, room: Room, number: int) -> RoundResult:
    """A closed round's entries and scores. The host and every phone share one result."""
    if number not in room.closed_rounds:
        raise BlottoError(f"nobody can see the entries of round {number} before it closes")
    return _read_round(store, room, number)


def damaged_entries(store: Store, room: Room, number: int) -> tuple[Player, ...]:
    """The players whose entry in a round, open or closed, cannot be read."""
    read = round_result if number in room.closed_rounds else _read_round
    return read(store, room, number).damaged
