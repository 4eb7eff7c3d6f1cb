"""A run: a roster, and the operations to apply to it."""

from dataclasses import dataclass

from blotto_core.course_ga.operations import Operation, plan_sizes
from blotto_core.roster import Roster


@dataclass(frozen=True)
class Run(Roster):
    operations: tuple[Operation, ...] = ()

    @property
    def notes(self) -> list[str]:
        sizes = plan_sizes(len(self.entries), self.operations)
        return list(dict.fromkeys(filter(None, map(Operation.note, self.operations, sizes))))
