"""The ids under which a dataclass's fields are stored, so that the fields can be renamed freely."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

T = TypeVar("T")

STORED_IDS: dict[type, dict[str, str]] = {}
"""For each class that may be stored, the id of each field."""


def stored(ids: str) -> Callable[[type[T]], type[T]]:
    """Give one id for each field, in order. An id that has been released must never change.

    End a later field's id with "?". It is then left out while it has its default, so that the
    names worked out from older values stay the same.
    """

    def register(kind: Any) -> Any:
        names = [field.name for field in fields(kind)]
        STORED_IDS[kind] = dict(zip(names, ids.split(), strict=True))
        return kind

    return register
