"""Battlefields' names, from a sheet's headings."""

import re
from collections.abc import Sequence
from itertools import takewhile

from blotto_core import limits

_VALUE = r"(?:worth|value)\W*[0-9]+(?: p(?:oin)?ts?)?|[0-9]+ p(?:oin)?ts?"
_NOT_THE_NAME = re.compile(rf"^[0-9]+: |[(\[][^(\[]*[0-9][^)\]]*[)\]]$|\b(?:{_VALUE})\b", re.I)
_ONLY_A_NUMBER = re.compile(r"((battle ?)?field|bf?|question|answer|q)?[ _#]*([0-9]+|[a-z])", re.I)
_GRID_ROW = re.compile(r".*\[(.*[^\W\d].*)\]")


def _words(heading: str) -> list[str]:
    # A form's grid puts each row's label in brackets after the question.
    if (row := _GRID_ROW.fullmatch(heading)) and not re.fullmatch(_VALUE, row[1], re.I):
        heading = row[1]
    return _NOT_THE_NAME.sub("", heading).strip(" ?:,=-").split()


def _shared(words: Sequence[Sequence[str]]) -> int:
    """How many words they all start with."""
    places = zip(*words, strict=False)
    return len(list(takewhile(lambda place: len(set(place)) == 1, places)))


def names_in(headings: Sequence[str]) -> tuple[str, ...]:
    """What tells the headings apart, less any value. Nothing, unless each gets its own."""
    words = [_words(heading[:1000]) for heading in headings]
    start = _shared(words)
    end = _shared([each[start:][::-1] for each in words])
    # A bare number or letter needs the word before it, as in Castle 3.
    if start and all(len(" ".join(each[start : len(each) - end])) <= 2 for each in words):
        start -= 1
    names = tuple(" ".join(each[start : len(each) - end]) for each in words)
    is_sound = all(0 < len(name) <= limits.NAME_CHARACTERS.most for name in names)
    is_wordy = not all(map(_ONLY_A_NUMBER.fullmatch, names))
    return names if is_sound and is_wordy and len(set(names)) == len(names) > 1 else ()
