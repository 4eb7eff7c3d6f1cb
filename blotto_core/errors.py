"""The exceptions that bad input raises, and help with wording them."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from types import UnionType
from typing import TypeVar

T = TypeVar("T")
_LONGEST_QUOTE = 40


class BlottoError(ValueError):
    """Bad input or a passed limit. The message is written for the user."""


class AmbiguousError(BlottoError):
    """Input with more than one reading. The user must settle `about`, as one of `choices`."""

    def __init__(self, message: str, about: str = "", choices: Sequence[object] = ()) -> None:
        super().__init__(message)
        self.about, self.choices = about, choices


@contextmanager
def error_location(source: str, line: int | None = None) -> Iterator[None]:
    """Put the file and line in front of any BlottoError raised inside."""
    try:
        yield
    except BlottoError as error:
        place = source if line is None else f"{source}, line {line}"
        raise BlottoError(f"{place}: {error}") from None


def check_type(value: object, kind: type | UnionType, expected: str) -> None:
    """Refuse an argument of the public API that has the wrong type."""
    if not isinstance(value, kind):
        raise BlottoError(f"expected {expected}, but got {reprlib.repr(value)}")


def items_of(values: Iterable[T], expected: str) -> Iterator[T]:
    """Iterate over an argument of the public API, which must be a list or the like, not text."""
    if not isinstance(values, str | bytes):
        with suppress(TypeError):
            return iter(values)
    raise BlottoError(f"expected {expected}, but got {reprlib.repr(values)}")


def quoted(text: str) -> str:
    """Users' text for a message: short, and with control characters spelled out."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """Such as "1 row" or "2,000 rows"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(words: Sequence[str], most: int | None = None) -> str:
    """As in a sentence: a, b and c. Past `most`, the last few are only counted."""
    if most and len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
