"""The SQLite file that holds every visitor's work, and what happens when it cannot."""

import contextlib
import errno
import os
import sqlite3
import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from blotto_ui.state.schema import APPLICATION_ID, MIGRATIONS, VERSION, labels_to_ids

T = TypeVar("T")

FOLDER_VARIABLE = "BLOTTO_LAB_DATA"
FILE_NAME = "store.sqlite3"
_SECONDS_FOR_A_LOCK, _SECONDS_BETWEEN_TRIES = 5, 2


def _connect(target: Path | str, seconds_for_a_lock: float = 0) -> sqlite3.Connection:
    connection = sqlite3.connect(
        target, seconds_for_a_lock, isolation_level=None, check_same_thread=False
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


def _open_file(path: Path, seconds_for_a_lock: float) -> sqlite3.Connection:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    # SQLite gives its side files the same mode.
    with contextlib.suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    connection = _connect(path, seconds_for_a_lock)
    _migrate(connection)
    with contextlib.suppress(OSError):  # Some disks have no modes.
        path.chmod(0o600)
    # A server that starts at the same moment may hold the lock, to do the same.
    with contextlib.suppress(sqlite3.OperationalError):
        connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    return connection


def _copy_in_memory(source: sqlite3.Connection) -> sqlite3.Connection:
    """As much of the store as can be read, which may be nothing."""
    try:
        # A copy waits for ever on a locked file, where a query gives up.
        source.execute("BEGIN")
        source.execute("SELECT count(*) FROM sqlite_master").fetchall()
        source.backup(copy := _connect(":memory:"))
        _migrate(copy)
    except sqlite3.Error:
        _migrate(copy := _connect(":memory:"))
    return copy


def _primary_keys(connection: sqlite3.Connection) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for table, column in connection.execute(
        "SELECT t.name, c.name FROM main.sqlite_master t, pragma_table_info(t.name) c "
        "WHERE t.type = 'table' AND c.pk"
    ):
        keys.setdefault(table, []).append(column)
    return keys


def _track_changes(memory: sqlite3.Connection) -> None:
    """From now on, the key of each row that changes in a table T is listed in changed_T."""
    for table, key in _primary_keys(memory).items():
        memory.execute(f"CREATE TEMP TABLE changed_{table} ({', '.join(key)})")
        for event, row in (
            ("INSERT", "new"),
            ("UPDATE", "new"),
            ("UPDATE", "old"),
            ("DELETE", "old"),
        ):
            memory.execute(
                f"CREATE TEMP TRIGGER {table}_{event}_{row} AFTER {event} ON {table} BEGIN "
                f"INSERT INTO changed_{table} SELECT {', '.join(f'{row}.{each}' for each in key)} "
                f"EXCEPT SELECT * FROM changed_{table}; END"
            )


def _write_changes(memory: sqlite3.Connection, file: sqlite3.Connection) -> None:
    """Only the rows that changed, since another server may have written others meanwhile."""
    file.execute("PRAGMA foreign_keys = OFF")  # Or replacing a row would delete those under it.
    with file:
        file.execute("BEGIN IMMEDIATE")
        for table, key in _primary_keys(memory).items():
            changed, matches = f"SELECT * FROM changed_{table}", " = ? AND ".join(key)
            file.executemany(f"DELETE FROM {table} WHERE {matches} = ?", memory.execute(changed))
            rows = memory.execute(f"SELECT * FROM {table} WHERE ({', '.join(key)}) IN ({changed})")
            blanks = ", ".join("?" * len(rows.description))
            file.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({blanks})", rows)
    file.execute("PRAGMA foreign_keys = ON")


def _may_pass(error: Exception) -> bool:
    """Whether it is a lock or a full disk, and not something that a person must repair."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    passing = sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR
    return code in passing or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)


class Store:
    """If the file fails, the work goes on in memory, and is written back once it can be."""

    def __init__(self, folder: Path | None) -> None:
        self.path = folder and folder / FILE_NAME
        self.problem: str | None = None
        self.is_retrying = False
        self._lock = threading.RLock()
        self._connection = _connect(":memory:")
        if self.path is None:
            _migrate(self._connection)
            return
        try:
            self._connection = _open_file(self.path, _SECONDS_FOR_A_LOCK)
        except (OSError, sqlite3.Error) as error:
            self.leave_file(error)

    @property
    def is_on_disk(self) -> bool:
        return self.path is not None and self.problem is None

    def leave_file(self, error: Exception) -> None:
        """Go on in memory, for good or until the error has passed."""
        if self.path is None or self.problem:
            return
        self.problem = getattr(error, "strerror", None) or str(error)
        with contextlib.closing(self._connection) as file:
            self._connection = _copy_in_memory(file)
        self.is_retrying = _may_pass(error)
        if self.is_retrying:
            _track_changes(self._connection)
            threading.Thread(target=self._return_to_file, args=(self.path,), daemon=True).start()

    def _return_to_file(self, path: Path) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_TRIES)
            with contextlib.suppress(OSError, sqlite3.Error):
                file = _open_file(path, 0)
                with self._lock:
                    _write_changes(self._connection, file)
                    file.execute(f"PRAGMA busy_timeout = {round(_SECONDS_FOR_A_LOCK * 1000)}")
                    self._connection, self.problem, self.is_retrying = file, None, False
                return

    def _attempt(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self._lock:
            try:
                return work(self._connection)
            except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
                raise
            except sqlite3.DatabaseError as error:
                self.leave_file(error)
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
