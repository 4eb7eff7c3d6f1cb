"""What a visitor has under way: pasted text, matches, and tasks with their progress.

Pages only read these rows. A task's job writes to its row for as long as the row names it as
the runner, so a task outlives the page that asked for it, and any tab or server can stop it.
"""

import secrets
import sqlite3
import time
from typing import Any, NamedTuple, TypeVar

from blotto_core.errors import BlottoError
from blotto_ui.state.cache import Cache
from blotto_ui.state.packing import DAMAGE, digest, pack, unpack
from blotto_ui.state.visitor import Visitor
from blotto_ui.tasks.jobs import JOBS
from blotto_ui.tasks.task import Progress, Result, Task, TaskStatus

T = TypeVar("T")

MOST_ACTIVITIES = 300
MOST_LIVE_OF_A_KIND = 2
_MOST_BYTES = 32 * 2**20
_SECONDS_A_HEARTBEAT, _SECONDS_TO_DEATH = 0.5, 5.0
_ROW = "visitor = ? AND name = ?"
_LIVE = "status IN ('waiting', 'running')"


class ListedActivity(NamedTuple):
    name: str
    title: str
    status: TaskStatus


def task_name(task: Task[Any]) -> str:
    """The name of a task's activity, which equal tasks share."""
    return f"{task.stored_id}:{digest(task)}"


def _kind_pattern(name: str) -> str:
    return f"{name.partition(':')[0]}:%"


def _status(stored: str, heartbeat: float) -> TaskStatus:
    is_dead = TaskStatus(stored).is_live and time.time() - heartbeat > _SECONDS_TO_DEATH
    return TaskStatus.INTERRUPTED if is_dead else TaskStatus(stored)


class _Runner:
    """Copies a job's progress into one row."""

    def __init__(self, visitor: Visitor, name: str) -> None:
        self.token = secrets.token_hex(8)
        self._store, self._row = visitor.store, (visitor.id, name, self.token)
        self._written: Progress[Any] | None = None
        self._beat = 0.0

    def __call__(self, progress: Progress[Any]) -> bool:
        now, where = time.time(), f"WHERE {_ROW} AND runner = ? AND {_LIVE}"
        if progress is not self._written:
            self._written, self._beat = progress, now
            data = None if progress.result is None else pack(progress.result)
            note = None if progress.status.is_live else progress.note
            statement = (
                "UPDATE activities SET status = ?, note = coalesce(?, note), heartbeat = ?, "
                f"stamp = ?, data = coalesce(?, data) {where}"
            )
            changes = progress.status, note, now, time.time_ns(), data
            return bool(self._store.change(statement, *changes, *self._row))
        if now - self._beat < _SECONDS_A_HEARTBEAT:
            return True
        self._beat = now
        statement = f"UPDATE activities SET heartbeat = ? {where}"
        return bool(self._store.change(statement, now, *self._row))


class Activities:
    def __init__(self, visitor: Visitor, cache: Cache) -> None:
        self._visitor, self._store, self._cache = visitor, visitor.store, cache

    def _put(
        self, name: str, title: str | None, progress: Progress[Any], runner: str | None = None
    ) -> None:
        visitor, data = self._visitor.id, None if progress.result is None else pack(progress.result)
        row = visitor, name, title, progress.status, progress.note, runner, time.time()

        def put(connection: sqlite3.Connection) -> None:
            insert = "INSERT OR REPLACE INTO activities VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
            connection.execute(insert, (*row, time.time_ns(), data))
            # What has no title can be worked out again, so it makes way first.
            sizes = connection.execute(
                "SELECT name, coalesce(length(data), 0) FROM activities WHERE visitor = ? AND "
                "name != ? ORDER BY title IS NULL, stamp DESC",
                (visitor, name),
            ).fetchall()
            total = len(data or b"")
            for count, (other, size) in enumerate(sizes, 2):
                total += size
                if count > MOST_ACTIVITIES or total > _MOST_BYTES:
                    connection.execute(f"DELETE FROM activities WHERE {_ROW}", (visitor, other))

        self._visitor.write(put)

    def progress(self, name: str, kind: type[T]) -> Progress[T] | None:
        row, columns = (self._visitor.id, name), "title, status, note, heartbeat, stamp"
        found = self._store.read(f"SELECT {columns} FROM activities WHERE {_ROW}", *row)
        if not found:
            return None
        title, status, note, heartbeat, stamp = found[0]

        def load() -> Any:
            datas = self._store.read(f"SELECT data FROM activities WHERE {_ROW}", *row)
            return unpack(datas[0][0], kind) if datas and datas[0][0] else None

        try:
            result = self._cache.get(name.partition(":")[0], (name, stamp), load)
        except DAMAGE:
            if title:
                self._visitor.set_aside(title, f"activities WHERE {_ROW}", name)
            self.end(name)
            return None
        return Progress(_status(status, heartbeat), result, note)

    def get(self, name: str, kind: type[T]) -> T | None:
        progress = self.progress(name, kind)
        return progress.result if progress else None

    def keep(self, name: str, title: str, value: object) -> None:
        """The title is shown while names are hidden too, so it must hold none."""
        self._put(name, title, Progress(TaskStatus.DONE, value))

    def end(self, name: str) -> None:
        self._store.change(f"DELETE FROM activities WHERE {_ROW}", self._visitor.id, name)

    def listed(self) -> list[ListedActivity]:
        rows = self._store.read(
            "SELECT name, title, status, heartbeat FROM activities "
            "WHERE visitor = ? AND title IS NOT NULL ORDER BY stamp DESC",
            self._visitor.id,
        )
        return [
            ListedActivity(name, title, _status(status, beat)) for name, title, status, beat in rows
        ]

    def start(
        self, name: str, task: Task[Result], so_far: Result | None = None, note: str = ""
    ) -> Progress[Result]:
        """Names that are alike up to their colon are of one kind."""
        key, runner = task_name(task), _Runner(self._visitor, name)
        if answer := JOBS.answer_now(key, task):
            self._put(name, task.title, answer)
            return answer
        self._store.change(
            "UPDATE activities SET status = 'deferred', note = '' "
            f"WHERE rowid IN (SELECT rowid FROM activities WHERE visitor = ? AND {_LIVE} AND "
            "name LIKE ? AND name != ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            self._visitor.id,
            _kind_pattern(name),
            name,
            MOST_LIVE_OF_A_KIND - 1,
        )
        progress = Progress(TaskStatus.RUNNING, so_far, note)
        self._put(name, task.title, progress, runner.token)
        try:
            JOBS.listen(key, task, runner)
        except BlottoError as error:
            self._put(name, task.title, progress := Progress(TaskStatus.FAILED, so_far, str(error)))
        return progress

    def stop(self, name: str) -> None:
        unfinished = f"{_ROW} AND ({_LIVE} OR status = 'deferred')"
        statement = f"UPDATE activities SET status = 'stopped', note = '' WHERE {unfinished}"
        self._store.change(statement, self._visitor.id, name)

    def resume(self, task: Task[Result], note: str = "") -> Progress[Result]:
        """Start the task, or go on from where it got to, unless it is running already."""
        name = task_name(task)
        progress = self.progress(name, task.result_type())
        if progress and progress.status.is_live:
            return progress
        so_far = progress.result if progress else None
        return self.start(name, task if so_far is None else task.continuing(so_far), so_far, note)

    def _has_room_for(self, name: str) -> bool:
        query = "SELECT status, heartbeat FROM activities WHERE visitor = ? AND name LIKE ?"
        rows = self._store.read(query, self._visitor.id, _kind_pattern(name))
        return sum(_status(*row).is_live for row in rows) < MOST_LIVE_OF_A_KIND

    def follow(self, task: Task[Result]) -> Progress[Result]:
        """How far the task is. It is started, unless it has ended or the visitor stopped it."""
        name = task_name(task)
        if task.is_quick and (answer := JOBS.answer_now(name, task)):
            return answer
        progress = self.progress(name, task.result_type())
        if progress is None or (
            progress.status == TaskStatus.DEFERRED and self._has_room_for(name)
        ):
            return self.resume(task)
        if progress.status == TaskStatus.INTERRUPTED:
            return self.resume(task, "The server stopped, so this was started again.")
        return progress
