"""Building and checking a whole class in parallel. Each result is kept, so a batch can resume."""

import contextlib
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from blotto_check.grading.marking import GradingOptions, grade
from blotto_check.grading.points import Points
from blotto_check.grading.record import GradeRecord, format_record, parse_record
from blotto_check.grading.submissions import Submission
from blotto_check.program.tester import (
    unwinding_on_sigterm,
)
from blotto_core.errors import BlottoError
from blotto_core.formats.exports import file_names, write_atomically

RECORDS = ".records"
OUTPUTS = ("grades.csv", "gradebook.csv", "summary.html", "feedback", "logs")


def page_names(students: Sequence[str]) -> dict[str, str]:
    """For each student, a distinct name that is safe for a file."""
    stems = (name.removesuffix(".in") for name in file_names(students))
    return dict(zip(students, stems, strict=True))


def claim_folder(out: Path) -> None:
    """Make `out` the folder of a batch, unless that would overwrite someone else's files."""
    if not (out / RECORDS).is_dir():
        if taken := next((name for name in OUTPUTS if (out / name).exists()), None):
            raise BlottoError(
                f"{out / taken} already exists, and grade did not write it. Choose another folder "
                "for --out"
            )
        (out / RECORDS).mkdir(parents=True)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The search makes many small objects, and by default the collector walks them far too often.
    gc.set_threshold(50_000)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _work(submission: Submission, options: GradingOptions, key: str) -> GradeRecord:
    try:
        with unwinding_on_sigterm():
            return grade(submission, options, key)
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
    """A class's submissions, with the records that earlier batches left in `out`.

    Those that need review under these `points` are tried again.
    """

    def __init__(
        self, submissions: Sequence[Submission], options: GradingOptions, out: Path, points: Points
    ) -> None:
        self.submissions, self.options = submissions, options
        names = page_names([each.student for each in submissions])
        self._paths = {student: out / RECORDS / f"{name}.json" for student, name in names.items()}
        self._keys = {each.student: options.key(each) for each in submissions}
        self.done: dict[str, GradeRecord] = {}
        for student, path in self._paths.items():
            with contextlib.suppress(OSError, BlottoError):
                record = parse_record(path.read_bytes(), path.name)
                is_current = (record.student, record.key) == (student, self._keys[student])
                if is_current and not record.review_reason(points):
                    self.done[student] = record

    def remaining(self, jobs: int) -> Generator[GradeRecord, None, None]:
        """Grade those not yet done, and give each record as it is finished."""
        if not (waiting := [each for each in self.submissions if each.student not in self.done]):
            return
        with _workers(min(jobs, len(waiting))) as pool:
            futures = [
                pool.submit(_work, each, self.options, self._keys[each.student]) for each in waiting
            ]
            for future in as_completed(futures):
                try:
                    record = future.result()
                except BrokenProcessPool:
                    raise BlottoError(
                        "a grading process was killed. Repeat the command to go on from here"
                    ) from None
                write_atomically(self._paths[record.student], format_record(record))
                self.done[record.student] = record
                yield record
