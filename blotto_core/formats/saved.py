"""A workspace as it is saved."""

from dataclasses import dataclass

from blotto_core.formats.command import Run


@dataclass(frozen=True)
class Saved:
    run: Run
    step: int = 0
