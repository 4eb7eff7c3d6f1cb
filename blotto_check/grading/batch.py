"""A whole class, in parallel, keeping each result as it comes."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from blotto_check.grading.marking import Settings, mark
from blotto_check.grading.record import Record, format_record, parse_record
from blotto_check.grading.submissions import Submission
from blotto_check.program.running.runner import unwinding_on_sigterm
from blotto_core.errors import BlottoError
from blotto_core.formats.exports import file_names, write_atomically

RECORDS = ".records"
OUTPUTS = ("grades.csv", "summary.html", "feedback", "logs")


def page_names(students: Sequence[str]) -> dict[str, str]:
    """For each student, a distinct name that is safe for a file."""
    stems = (name.removesuffix(".in") for name in file_names(students))
    return dict(zip(students, stems, strict=True))


def claim_folder(out: Path) -> None:
    if not (out / RECORDS).is_dir():
        if taken := next((name for name in OUTPUTS if (out / name).exists()), None):
            raise BlottoError(f"{out / taken} is not from an earlier batch; choose another --out")
        (out / RECORDS).mkdir(parents=True)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _work(submission: Submission, settings: Settings, key: str) -> Record:
    try:
        with unwinding_on_sigterm():
            return mark(submission, settings, key)
    except SystemExit:
        # The pool would take this for a result, and start on the next student.
        os._exit(1)


@contextlib.contextmanager
def _workers(count: int) -> Iterator[ProcessPoolExecutor]:
    before = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    except BaseException:
        for worker in set(multiprocessing.active_children()) - before:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


class Batch:
    def __init__(self, submissions: Sequence[Submission], settings: Settings, out: Path) -> None:
        self.submissions, self.settings = submissions, settings
        names = page_names([each.student for each in submissions])
        self._paths = {student: out / RECORDS / f"{name}.json" for student, name in names.items()}
        self._keys = {each.student: settings.key(each) for each in submissions}
        self.done: dict[str, Record] = {}
        for student, path in self._paths.items():
            with contextlib.suppress(OSError, BlottoError):
                record = parse_record(path.read_bytes(), path.name)
                if (record.student, record.key) == (student, self._keys[student]):
                    self.done[student] = record

    @property
    def records(self) -> list[Record]:
        return [self.done[each.student] for each in self.submissions]

    def remaining(self, jobs: int) -> Generator[Record, None, None]:
        """Mark those not yet done, as they finish."""
        if not (waiting := [each for each in self.submissions if each.student not in self.done]):
            return
        with _workers(min(jobs, len(waiting))) as pool:
            futures = [
                pool.submit(_work, each, self.settings, self._keys[each.student])
                for each in waiting
            ]
            for future in as_completed(futures):
                try:
                    record = future.result()
                except BrokenProcessPool:
                    raise BlottoError("a worker was killed; repeat the command to resume") from None
                write_atomically(self._paths[record.student], format_record(record))
                self.done[record.student] = record
                yield record
