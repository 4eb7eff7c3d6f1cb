"""The operations -o, -d and -x: what they are, when they are refused, and their words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from blotto_core import limits
from blotto_core.errors import BlottoError, counted, error_location, quoted
from blotto_core.rules import PUBLISHED, GaRules
from blotto_core.stored_ids import stored

_LONGEST_COUNT = 18


class OperationKind(StrEnum):
    ORDER = "-o"
    DROP = "-d"
    CROSS = "-x"


@stored("kind count")
@dataclass(frozen=True)
class Operation:
    kind: OperationKind
    count: int = 0

    @property
    def words(self) -> list[str]:
        return [self.kind.value] + ([] if self.kind == OperationKind.ORDER else [str(self.count)])

    def __str__(self) -> str:
        return " ".join(self.words)

    @property
    def meaning(self) -> str:
        """Such as "Drop the last 2 (-d 2)"."""
        what = {
            OperationKind.ORDER: "Order by fitness",
            OperationKind.DROP: f"Drop the last {self.count}",
            OperationKind.CROSS: f"Cross the first {self.count}",
        }
        return f"{what[self.kind]} ({self})"

    def size_after(self, size: int, rules: GaRules) -> int:
        """The population's size afterwards. Raises BlottoError if the operation is refused."""
        if self.kind == OperationKind.ORDER:
            return size
        least, most = (1, size - 1) if self.kind == OperationKind.DROP else (2, size)
        if not least <= self.count <= most:
            expected = (
                f"expected N from {least} to {most}" if least <= most else "it needs at least 2"
            )
            raise BlottoError(
                f"the population has {counted(size, 'strategy', 'strategies')} here; {expected}"
            )
        after = size + (
            -self.count if self.kind == OperationKind.DROP else rules.children_of(self.count)
        )
        limits.STRATEGIES.check(after)
        return after

    def note(self, size: int) -> str | None:
        """A remark on an operation that is accepted here but not by the assignment."""
        if self.kind == OperationKind.CROSS and self.count == size:
            return (
                f"{self} crosses the whole population. We allow it, "
                "but the assignment asks for N below the population's size"
            )
        return None


def operation_label(number: int, operation: Operation) -> str:
    """Such as "operation 2 (-x 3)"."""
    return f"operation {number} ({operation})"


def plan_sizes(
    size: int, operations: Sequence[Operation], rules: GaRules = PUBLISHED.ga
) -> list[int]:
    """The size at the start and after each operation, so that a bad list fails before any work."""
    limits.STRATEGIES.check(size)
    limits.OPERATIONS.check(len(operations))
    sizes = [size]
    for number, operation in enumerate(operations, 1):
        with error_location(operation_label(number, operation)):
            sizes.append(operation.size_after(sizes[-1], rules))
    return sizes


def parse_operations(words: Iterable[str]) -> tuple[Operation, ...]:
    """The operations in words such as ["-o", "-d", "2"]."""
    operations: list[Operation] = []
    remaining = iter(words)
    for word in remaining:
        limits.OPERATIONS.check(len(operations) + 1)
        with error_location(f"operation {len(operations) + 1}"):
            if word not in tuple(OperationKind):
                raise BlottoError(f"{quoted(word)} is not an operation; expected -o, -d N or -x N")
            count = 0 if word == OperationKind.ORDER else _parse_count(word, next(remaining, None))
        operations.append(Operation(OperationKind(word), count))
    return tuple(operations)


def _parse_count(kind: str, word: str | None) -> int:
    if word is not None and word.isascii() and word.isdigit() and len(word) <= _LONGEST_COUNT:
        return int(word)
    found = "nothing" if word is None else quoted(word)
    raise BlottoError(f"{kind} is followed by {found}; expected a whole number, as in {kind} 2")


def format_operations(operations: Iterable[Operation]) -> str:
    return " ".join(map(str, operations))
