"""One visitor's rows in the store: the document with its undo list, and each tab's view."""

import contextlib
import hashlib
import sqlite3
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from blotto_core.errors import error_location
from blotto_core.stored_ids import stored
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.saved_file import decode_workspace, encode_workspace
from blotto_ui.samples import FIRST_SAMPLE, samples
from blotto_ui.state.packing import DAMAGE, pack, unpack
from blotto_ui.state.store import Store

T = TypeVar("T")

UNDO_DEPTH = 30
MOST_DAYS = 180
MOST_STORE_BYTES = 256 * 2**20
_MOST_UNDO_BYTES = 16 * 2**20
_MOST_VIEWS = 20


@stored("step slide hide_names presenting choices")
@dataclass(frozen=True)
class View:
    """What one tab is looking at."""

    step: int = 1
    slide: int = 0
    hide_names: bool = False
    presenting: bool = False
    choices: dict[str, Any] = field(default_factory=dict)
    """The pages' selections by name, as plain numbers, text and lists."""


def _bytes_used(connection: sqlite3.Connection) -> int:
    pages, free, size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _packed(document: Document) -> bytes:
    data = encode_workspace(Workspace(document))
    with error_location("this change was not made, because it could not be saved"):
        decode_workspace(data)
    return zlib.compress(data, 1)


class Visitor:
    """Holds nothing itself, so that all of a visitor's tabs and servers see the same."""

    def __init__(self, store: Store, cookie: str) -> None:
        self.store = store
        # A copy of the store must not be enough to pass for a visitor.
        self.id = hashlib.sha256(cookie.encode(errors="replace")).hexdigest()

    def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """A transaction that counts as a visit, and keeps the store within its bounds."""

        def visit(connection: sqlite3.Connection) -> T:
            now = time.time()
            connection.execute(
                "INSERT INTO visitors VALUES (?1, ?2, ?3) ON CONFLICT (id) DO UPDATE SET seen = ?2",
                (self.id, now, FIRST_SAMPLE),
            )
            result = work(connection)
            connection.execute("DELETE FROM visitors WHERE seen < ?", (now - MOST_DAYS * 86_400,))
            connection.execute("DELETE FROM rooms WHERE expires < ?", (now,))
            longest_away = "SELECT id FROM visitors WHERE id != ? ORDER BY seen LIMIT 1"
            while _bytes_used(connection) > MOST_STORE_BYTES:
                delete = f"DELETE FROM visitors WHERE id = ({longest_away})"
                if not connection.execute(delete, (self.id,)).rowcount:
                    break
            return result

        return self.store.write(visit)

    def first_document(self) -> Document:
        """What they have until their first change: the sample that their first visit opened on."""
        found = self.store.read("SELECT first_sample FROM visitors WHERE id = ?", self.id)
        return Document(samples()[found[0][0] if found else FIRST_SAMPLE].run)

    def revisions(self) -> list[int]:
        """Newest first. The first is the document's, and the rest are the undo list."""
        query = "SELECT revision FROM documents WHERE visitor = ? ORDER BY revision DESC"
        return [revision for (revision,) in self.store.read(query, self.id)]

    def document(self, revision: int) -> Document | None:
        """None if it has gone since."""
        place = "documents WHERE visitor = ? AND revision = ?"
        for (data,) in self.store.read(f"SELECT data FROM {place}", self.id, revision):
            try:
                return decode_workspace(zlib.decompress(data)).document
            except DAMAGE:
                self.set_aside("Your latest change to the workspace", place, revision)
        return None

    def set_aside(self, title: str, place: str, key: object) -> None:
        """Move a row that cannot be read out of the way. `place` is its table and condition."""

        def move(connection: sqlite3.Connection) -> None:
            keep = f"INSERT INTO damaged_rows SELECT ?, ?, ?, data, 0 FROM {place}"
            connection.execute(keep, (self.id, time.time_ns(), title, self.id, key))
            connection.execute(f"DELETE FROM {place}", (self.id, key))

        self.store.write(move)

    def unreported_damage(self) -> list[str]:
        """The title of each row set aside since the last call."""
        place = "WHERE visitor = ? AND NOT is_reported"
        if found := self.store.read(f"SELECT title FROM damaged_rows {place}", self.id):
            self.store.change(f"UPDATE damaged_rows SET is_reported = 1 {place}", self.id)
        return [title for (title,) in found]

    def push(
        self,
        document: Document,
        before: Document,
        revision: int,
        step: int,
        ending: str | None = None,
    ) -> int | None:
        """The new revision, or None if `revision` is no longer the latest. 0 stands for none.

        Undoing it goes back to `step`, and brings back the activity named `ending`.
        """
        datas = [_packed(each) for each in ([document] if revision else [before, document])]

        def insert(connection: sqlite3.Connection) -> int | None:
            query = "SELECT revision, length(data) FROM documents WHERE visitor = ? ORDER BY 1 DESC"
            held = connection.execute(query, (self.id,)).fetchall()
            if revision != (held[0][0] if held else 0):
                return None
            # From the clock, so that a number which was undone never comes back.
            latest = max(revision, time.time_ns())
            for data in datas:
                latest += 1
                connection.execute(
                    "INSERT INTO documents VALUES (?, ?, ?, ?)", (self.id, latest, data, step)
                )
            ended = "FROM activities WHERE visitor = ?1 AND name = ?2"
            keep = f"INSERT INTO ended_activities SELECT visitor, ?3, name, title, data {ended}"
            connection.execute(keep, (self.id, ending, latest))
            connection.execute(f"DELETE {ended}", (self.id, ending))
            size = 0
            for depth, (old, length) in enumerate(held):
                size += length
                if depth >= UNDO_DEPTH or (depth and size > _MOST_UNDO_BYTES):
                    delete = "DELETE FROM documents WHERE visitor = ? AND revision = ?"
                    connection.execute(delete, (self.id, old))
            return latest

        return self.write(insert)

    def undo(self, revision: int) -> int | None:
        """Take back that change, if it is still the latest. Returns the step before it."""
        place = (
            "WHERE visitor = ?1 AND revision = ?2 AND revision = "
            "(SELECT max(revision) FROM documents WHERE visitor = ?1 HAVING count(*) > 1)"
        )

        def take_back(connection: sqlite3.Connection) -> int | None:
            query = f"SELECT step_before FROM documents {place}"
            found = connection.execute(query, (self.id, revision)).fetchone()
            connection.execute(
                "INSERT OR REPLACE INTO activities SELECT visitor, name, title, 'done', '', NULL, "
                f"0, ?3, data FROM ended_activities {place}",
                (self.id, revision, time.time_ns()),
            )
            connection.execute(f"DELETE FROM documents {place}", (self.id, revision))
            return found[0] if found else None

        return self.store.write(take_back)

    def view(self, tab: str) -> View:
        """That tab's or, for a new tab, the latest."""
        query = "SELECT data FROM views WHERE visitor = ? ORDER BY tab = ? DESC, stamp DESC LIMIT 1"
        for (data,) in self.store.read(query, self.id, tab):
            with contextlib.suppress(*DAMAGE):
                view: View = unpack(data, View)
                return view
        return View()

    def save_view(self, tab: str, view: View) -> None:
        def keep(connection: sqlite3.Connection) -> None:
            row = self.id, tab, time.time_ns(), pack(view)
            connection.execute("INSERT OR REPLACE INTO views VALUES (?, ?, ?, ?)", row)
            connection.execute(
                "DELETE FROM views WHERE visitor = ?1 AND tab NOT IN "
                "(SELECT tab FROM views WHERE visitor = ?1 ORDER BY stamp DESC LIMIT ?2)",
                (self.id, _MOST_VIEWS),
            )

        self.write(keep)

    def first_meets(self, launch: str) -> bool:
        """True once for each start of `blotto-lab open`."""
        insert = "INSERT OR IGNORE INTO openings VALUES (?, ?)"
        return self.write(lambda each: bool(each.execute(insert, (self.id, launch)).rowcount))

    def erase(self) -> None:
        self.store.change("DELETE FROM visitors WHERE id = ?", self.id)
        # The log still holds the old pages.
        self.store.read("PRAGMA wal_checkpoint(TRUNCATE)")
