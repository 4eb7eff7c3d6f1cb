"""The SQLite file that holds every visitor's work, and what happens when it cannot."""

import contextlib
import os
import sqlite3
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from blotto_ui.state.schema import APPLICATION_ID, MIGRATIONS, VERSION, labels_to_ids

T = TypeVar("T")

FOLDER_VARIABLE = "BLOTTO_LAB_DATA"
FILE_NAME = "store.sqlite3"
_SECONDS_FOR_A_LOCK = 10


def _connect(target: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        target, _SECONDS_FOR_A_LOCK, isolation_level=None, check_same_thread=False
    )
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    return connection


def _migrate(connection: sqlite3.Connection) -> None:
    """Raises, having written nothing, unless this is a sound store that we understand."""
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it is damaged")
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        (version,), (application,), (tables,) = (
            connection.execute(query).fetchone()
            for query in (
                "PRAGMA user_version",
                "PRAGMA application_id",
                "SELECT count(*) FROM sqlite_master",
            )
        )
        if tables and application != APPLICATION_ID:
            raise sqlite3.DatabaseError("it belongs to another program")
        if version > VERSION:
            raise sqlite3.DatabaseError("it is from a newer Blotto Lab")
        if version < VERSION:
            connection.create_function("labels_to_ids", 1, labels_to_ids)
            for statement in ";".join(MIGRATIONS[version:]).split(";"):
                connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {VERSION}")


class Store:
    """If the file fails, it is left as it is, and the work goes on in a copy in memory."""

    def __init__(self, folder: Path | None) -> None:
        self.path = folder and folder / FILE_NAME
        self.problem: str | None = None
        self._lock = threading.RLock()
        self._connection = _connect(":memory:")
        if self.path is None:
            _migrate(self._connection)
            return
        try:
            self._open(self.path)
        except (OSError, sqlite3.Error) as error:
            self.leave_file(getattr(error, "strerror", None) or str(error))

    def _open(self, path: Path) -> None:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # SQLite gives its side files the same mode.
        with contextlib.suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
        self._connection = _connect(path)
        _migrate(self._connection)
        path.chmod(0o600)
        # A server that starts at the same moment may hold the lock, to do the same.
        with contextlib.suppress(sqlite3.OperationalError):
            self._connection.execute("PRAGMA journal_mode = WAL")
        self._connection.execute("PRAGMA synchronous = NORMAL")

    @property
    def is_on_disk(self) -> bool:
        return self.path is not None and self.problem is None

    def leave_file(self, problem: str) -> None:
        with self._lock:
            if not self.is_on_disk:
                return
            self.problem, copy = problem, _connect(":memory:")
            try:
                # A copy waits for ever on a locked file, where a query gives up.
                self._connection.execute("BEGIN")
                self._connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
                self._connection.backup(copy)
                _migrate(copy)
            except sqlite3.Error:
                _migrate(copy := _connect(":memory:"))
            self._connection.close()
            self._connection = copy

    def _attempt(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self._lock:
            try:
                return work(self._connection)
            except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
                raise
            except sqlite3.DatabaseError as error:
                self.leave_file(str(error))
                return work(self._connection)

    def read(self, query: str, *parameters: object) -> list[Any]:
        return self._attempt(lambda connection: connection.execute(query, parameters).fetchall())

    def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """One transaction. It is repeated in memory if the file fails."""

        def transaction(connection: sqlite3.Connection) -> T:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                return work(connection)

        return self._attempt(transaction)

    def change(self, statement: str, *parameters: object) -> int:
        """How many rows the statement changed."""
        return self.write(lambda connection: connection.execute(statement, parameters).rowcount)


_opening = threading.Lock()
_store_in = cache(Store)


def shared_store(on_disk: bool = True) -> Store:
    """The server's one store on disk, or its one store in memory."""
    folder = os.environ.get(FOLDER_VARIABLE) or platformdirs.user_data_dir("blotto-lab", False)
    with _opening:
        return _store_in(Path(folder).expanduser().absolute() if on_disk else None)
