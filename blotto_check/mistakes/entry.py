"""What the catalogue records about a mistake."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from blotto_check.mistakes.parts import Part
from blotto_core.course_ga.engine import Run
from blotto_core.formats.command import parse_command

Changes = dict[str, Any]


class Form:
    """One way to make a mistake: the part that it belongs to, and the decisions that it changes."""

    def __init__(self, part: Part, **changes: Any) -> None:
        self.part, self.changes = part, changes


@dataclass(frozen=True, eq=False)
class Mistake:
    id: str
    explanation: str
    where: str
    forms: list[Form]
    """The first is the usual one."""
    command: str
    files: tuple[str, ...]
    """With `command`, an input that exposes the first form and has nothing to spare."""
    habits: tuple[Changes, ...] = ({},)
    """Choices that are harmless in a right program, but change what this mistake prints."""

    @cached_property
    def example(self) -> Run:
        command = parse_command(self.command.split())
        texts = dict(zip(command.files, self.files, strict=True))
        return command.load(lambda name: texts[name].encode())
