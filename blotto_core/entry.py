"""A named strategy, as its author wrote it."""

from dataclasses import dataclass
from functools import cached_property

from blotto_core.strategy import Rows, Strategy, from_legal_rows


@dataclass(frozen=True)
class Entry:
    """The order of the rows and the last newline are kept because faulty readers trip on them."""

    name: str
    rows: Rows
    final_newline: bool = True

    @cached_property
    def strategy(self) -> Strategy:
        return from_legal_rows(self.rows)
