"""What a host does to a room. Each action names its round or player, so a repeat does nothing."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.strategy import Strategy
from blotto_ui.room.players import put_entry, register_player, round_result, set_name
from blotto_ui.room.rooms import (
    Room,
    RoomNotFound,
    hosted_rooms,
    new_revision_and_expiry,
    read_room,
)
from blotto_ui.room.rules import PlayerKind, RoundStage, checked_name, practice_allocations
from blotto_ui.state.tab import Tab
from blotto_ui.state.visitor import Visitor

PRACTICE_PLAYERS = 12
# A mixed strategy has many, and the class must still fit beside two of them.
_MARKED_ROWS = limits.Limit(
    (limits.ALLOCATIONS.most - limits.ROOM_PLAYERS.most) // 2, "allocations for a marked player"
)


@dataclass(frozen=True)
class Host:
    """One visitor's control of one room."""

    visitor: Visitor
    room: Room
    """As the host saw it."""

    def _write(self, work: Callable[[sqlite3.Connection, Room], object]) -> None:
        code = self.room.code

        def checked(connection: sqlite3.Connection) -> None:
            hosting = "SELECT 1 FROM room_hosts WHERE room = ? AND visitor = ?"
            if not connection.execute(hosting, (code, self.visitor.id)).fetchone():
                raise RoomNotFound
            work(connection, read_room(connection, code))
            connection.execute(
                "UPDATE rooms SET revision = max(?, revision + 1), expires = ? WHERE code = ?",
                (*new_revision_and_expiry(), code),
            )

        self.visitor.write(checked)

    def _change(self, statement: str, *parameters: object) -> None:
        """The statement's ?1 is the room's code."""
        self._write(lambda each, room: each.execute(statement, (room.code, *parameters)))

    def move_to(self, stage: RoundStage) -> None:
        """Close, reopen or reveal the round. A move that is not allowed does nothing."""

        def move(connection: sqlite3.Connection, room: Room) -> None:
            if room.round != self.room.round or not room.stage.can_become(stage):
                return
            entered = "SELECT 1 FROM room_entries WHERE room = ? AND round = ?"
            is_empty = not connection.execute(entered, (room.code, room.round)).fetchone()
            if stage == RoundStage.REVEALED and is_empty:
                raise BlottoError("nobody has entered this round; reopen it and wait for entries")
            connection.execute("UPDATE rooms SET stage = ? WHERE code = ?", (stage, room.code))

        self._write(move)

    def _winner_of(self, number: int) -> Strategy | None:
        if number not in self.room.revealed_rounds:
            return None
        result = round_result(self.visitor.store, self.room, number)
        return next((result.strategies[entry] for entry in result.places), None)

    def open_next_round(self) -> None:
        """Marked players repeat their entries, and practice players choose new ones."""
        winner = self._winner_of(self.room.round)

        def begin(connection: sqlite3.Connection, room: Room) -> None:
            if (room.round, room.stage) != (self.room.round, RoundStage.REVEALED):
                return
            room = replace(room, round=room.round + 1)
            limits.ROOM_ROUNDS.check(room.round)
            place = room.code, room.round
            connection.execute("UPDATE rooms SET round = ?2, stage = 'open' WHERE code = ?1", place)
            of_kind = "SELECT number FROM room_players WHERE room = ?1 AND name NOT NULL AND kind"
            connection.execute(
                "INSERT INTO room_entries SELECT room, player, ?2, strategy FROM room_entries "
                f"WHERE room = ?1 AND round = ?2 - 1 AND player IN ({of_kind} = 'marked')",
                place,
            )
            practising = connection.execute(f"{of_kind} = 'practice'", (room.code,))
            _enter_practice_players(
                connection, room, sorted(number for (number,) in practising), winner
            )

        self._write(begin)

    def _check_unrevealed(self, room: Room) -> None:
        if room.round != self.room.round or room.stage == RoundStage.REVEALED:
            raise BlottoError(f"round {self.room.round} is revealed; open the next round first")

    def add_practice_players(self) -> None:
        winner = self._winner_of(self.room.round - 1)

        def add(connection: sqlite3.Connection, room: Room) -> None:
            if room.revision != self.room.revision:
                return
            self._check_unrevealed(room)
            ever = "SELECT count(*) FROM room_players WHERE room = ? AND kind = 'practice'"
            first = connection.execute(ever, (room.code,)).fetchone()[0] + 1
            names = (f"practice {n}" for n in range(first, first + PRACTICE_PLAYERS))
            numbers = [
                register_player(connection, room, name, PlayerKind.PRACTICE, name) for name in names
            ]
            _enter_practice_players(connection, room, numbers, winner)

        self._write(add)

    def enter_marked(self, name: str, strategy: Strategy) -> None:
        """Enter a ★ player from this round on, in place of any with that name."""
        self.room.game.check(strategy[0][0])
        _MARKED_ROWS.check(len(strategy))

        def put(connection: sqlite3.Connection, room: Room) -> None:
            self._check_unrevealed(room)
            player = register_player(connection, room, name, PlayerKind.MARKED, name)
            put_entry(connection, room, player, strategy)

        self._write(put)

    def rename(self, player: int, text: str) -> None:
        """Rename a player. Their phone can then no longer change the name."""
        name = checked_name(text)

        def change(connection: sqlite3.Connection, room: Room) -> None:
            if connection.execute(
                "UPDATE room_players SET is_renamed = 1 "
                "WHERE room = ? AND number = ? AND name NOT NULL",
                (room.code, player),
            ).rowcount:
                set_name(connection, room.code, player, name)

        self._write(change)

    def remove(self, player: int) -> None:
        """Remove a player from every round so far. Their phone may enter the next one."""

        def erase(connection: sqlite3.Connection, room: Room) -> None:
            row = room.code, player
            connection.execute("DELETE FROM room_entries WHERE room = ? AND player = ?", row)
            connection.execute(
                "UPDATE room_players SET typed_name = NULL, name = NULL, name_key = NULL, "
                "is_renamed = 0, removed_in = ? WHERE room = ? AND number = ?",
                (room.round, *row),
            )

        self._write(erase)

    def set_address(self, address: str, is_typed: bool) -> None:
        statement = "UPDATE rooms SET address = ?2, is_address_typed = ?3 WHERE code = ?1"
        self._change(statement, address, is_typed)

    def delete(self) -> None:
        self._change("DELETE FROM rooms WHERE code = ?1")
        # The log still holds the old pages.
        self.visitor.store.read("PRAGMA wal_checkpoint(TRUNCATE)")


def sync_hide_names(tab: Tab) -> None:
    """Make the phones in every room that this visitor hosts obey the tab's Hide names.

    Call it on every page. Names come back only when a tab that was hiding them shows them again,
    so that opening a second tab reveals nothing.
    """
    is_on, hidden_here = tab.view.hide_names, tab.chosen("room-hiding", "").split()
    rooms = hosted_rooms(tab.visitor) if is_on or hidden_here else []
    for room in rooms:
        if room.hides_names != is_on and (is_on or room.code in hidden_here):
            # Not through Host: this is no use of the room, and must not put off its expiry.
            change = "UPDATE rooms SET hides_names = ?, revision = revision + 1 WHERE code = ?"
            tab.visitor.store.change(change, is_on, room.code)
    codes = sorted(room.code for room in rooms if is_on)
    tab.choose("room-hiding", " ".join(codes) or None)


def _enter_practice_players(
    connection: sqlite3.Connection, room: Room, players: list[int], winner: Strategy | None
) -> None:
    if not players:
        return
    seed = f"{room.code} {room.round} {players[0]}"
    allocations = practice_allocations(room.game, len(players), seed, winner)
    for player, allocation in zip(players, allocations, strict=True):
        put_entry(connection, room, player, Strategy.pure(allocation))
