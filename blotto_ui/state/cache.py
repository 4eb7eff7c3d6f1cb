"""Results that can be worked out again. Any of them may vanish, and nobody can tell."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """One result under each name, for as long as its inputs stay the same."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[object, Any]] = {}

    def get(self, name: str, inputs: object, compute: Callable[[], T]) -> T:
        held = self._held.get(name)
        if held is None or held[0] != inputs:
            held = self._held[name] = inputs, compute()
        result: T = held[1]
        return result
