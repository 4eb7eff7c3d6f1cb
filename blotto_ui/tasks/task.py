"""What a task is, and how far it has got."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, Generic, TypeVar, get_args

from blotto_core.errors import BlottoError

Result = TypeVar("Result")


class TaskStatus(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"
    INTERRUPTED = "interrupted"
    """Its server went away."""
    DEFERRED = "deferred"
    """Made to wait until the visitor's newer work of its kind has ended."""

    @property
    def is_live(self) -> bool:
        return self in (TaskStatus.WAITING, TaskStatus.RUNNING)

    @property
    def is_unfinished(self) -> bool:
        """Whether it will go on without the visitor's help."""
        return self.is_live or self == TaskStatus.DEFERRED


@dataclass(frozen=True)
class Progress(Generic[Result]):
    status: TaskStatus
    result: Result | None = None
    """The latest that the task gave. It is final only once the task is done."""
    note: str = ""
    """Why it failed, stopped or began again."""


class Task(ABC, Generic[Result]):
    """Subclasses are frozen dataclasses, whose fields are all that the result depends on.

    Each gives a `stored_id`, which visitors' stores hold. Once released, it must never change.
    """

    stored_id: ClassVar[str]

    def __init_subclass__(cls, stored_id: str) -> None:
        cls.stored_id = stored_id

    @abstractmethod
    def results(self) -> Iterator[Result]:
        """The whole result so far, again and again. The last is the answer."""

    @property
    def is_quick(self) -> bool:
        """Whether it takes less time than starting a process would."""
        return False

    @property
    def is_reusable(self) -> bool:
        """Whether an earlier answer will do. It will not where the point is to watch."""
        return True

    @property
    def title(self) -> str | None:
        """Set for work that a visitor would miss, which is listed among their activities."""
        return None

    def continuing(self, so_far: Result) -> "Task[Result]":
        """The task that goes on from a result. Most are short, and simply begin again."""
        return self

    @classmethod
    def result_type(cls) -> Any:
        return get_args(cls.__orig_bases__[0])[0]  # type: ignore[attr-defined]

    def progress(self) -> Iterator[Progress[Result]]:
        result = None
        try:
            for result in self.results():
                yield Progress(TaskStatus.RUNNING, result)
        except BlottoError as error:
            yield Progress(TaskStatus.FAILED, result, str(error))
        else:
            yield Progress(TaskStatus.DONE, result)
