"""What a heading says about its column."""

import re
from collections.abc import Sequence
from itertools import takewhile

from blotto_core import limits
from blotto_core.formats.sheet import Columns, SheetRow, is_list
from blotto_core.formats.text import is_number

_BOOKKEEPING = re.compile(
    r"|no|nr|(\w+ ){0,2}(rank|id|score|total|sum|wins|losses|ties|rate|place|year|participation"
    r"|attempt|section|grade|(in)?correct|timestamp)( [0-9 ]+)?"
    r"|(total|possible) points( [0-9]+)?|(student|attempt|id) (number|no)"
)
_MARKS = re.compile(r"/ ?[0-9]+[.,][0-9]{2}$")
_WEIGHT = re.compile(r"(weight|frequenc(y|ie))s?")
_PROBABILITY = re.compile(r"(prob(abilit(y|ie))?|chance)s?")
_ONLY_A_HEADING = re.compile(
    r"(your |team |student )?(name|team|student|player|entry|id|castle|(battle)?field|value)s?"
    r"|timestamp|e ?mail( address)?|allocations?"
)
_CANVAS_QUESTION = re.compile(r"[0-9]+: ")
# Castle 4 is numbered. Castle (4), Castle = 4 and Castle 4 points may all give its value.
_NUMBERED = re.compile(
    r"(?:\b(?:(?:battle ?)?field|castle|front|question|answer|response)|^(?:bf|[bcfqx]))"
    r"[ _]?#?([0-9]{1,3})(?=$|[:?,\]]| ?[(\[]| [-\u2013] )",
    re.IGNORECASE,
)
_VALUED = re.compile(r"\b(?:worth|value|v) ([0-9]{1,7})\b|\b([0-9]{1,7}) p(?:oin)?ts?\b")


def words(heading: str) -> str:
    """The heading's words and numbers in lower case, however they were joined."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:1000])
    return " ".join(re.findall(r"[^\W\d_]+|[0-9]+", spaced.lower()))


def is_bookkeeping(heading: str) -> bool:
    return bool(heading and (_BOOKKEEPING.fullmatch(words(heading)) or _MARKS.search(heading)))


def is_weight(heading: str) -> bool:
    return bool(_WEIGHT.fullmatch(words(heading)))


def is_probability(heading: str) -> bool:
    return bool(_PROBABILITY.fullmatch(words(heading)))


def canvas_questions(row: SheetRow) -> Columns:
    """In any language, Canvas heads an answer "ID: text" and the next column with its points."""
    questions = tuple(c for c, cell in enumerate(row.cells) if _CANVAS_QUESTION.match(cell))
    return questions if any(is_number(row.cell(column + 1)) for column in questions) else ()


def is_surely_header(row: SheetRow) -> bool:
    """Such as Name,4,3,2,1, though that adds up like an entry. A word after numbers is no sign."""
    labels = takewhile(lambda cell: not is_number(cell) and not is_list(cell), row.cells)
    labelled = any(_ONLY_A_HEADING.fullmatch(words(cell)) for cell in labels)
    return labelled or bool(canvas_questions(row))


def _wording(heading: str) -> str:
    return words(re.sub(f"^{_CANVAS_QUESTION.pattern}", "", heading))


def headed_alike(header: SheetRow, columns: Columns) -> list[Columns]:
    """Columns whose headings differ only in, or after, a number or a letter: Castle 1, Castle 2."""
    groups: dict[tuple[str, ...], list[int]] = {}
    for column in columns:
        start, *rest = re.split(r"\b(?:[0-9]+|\w)\b", _wording(header.cell(column)))
        if rest:
            groups.setdefault((start,), []).append(column)
            groups.setdefault((start, *(part.rstrip("s") for part in rest)), []).append(column)
    return list(dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1))


def in_numbered_order(header: SheetRow, columns: Columns) -> Columns:
    """The sheet's order, unless the headings plainly number the battlefields in another."""
    found = [_NUMBERED.findall(header.cell(column)) for column in columns]
    numbers = [int(each[0]) for each in found if len(each) == 1]
    if sorted(numbers) != list(range(1, len(columns) + 1)):
        return columns
    return tuple(column for _, column in sorted(zip(numbers, columns, strict=True)))


def values_in(headings: Sequence[str]) -> tuple[int, ...] | None:
    """The battlefields' values, if each heading seems to give one."""
    texts = [_wording(heading) for heading in headings]
    stated = [["".join(each) for each in _VALUED.findall(text)] for text in texts]
    if all(len(each) == 1 for each in stated):
        values = [int(each[0]) for each in stated]
    else:
        unnumbered = (_wording(_NUMBERED.sub("", heading)) for heading in headings)
        bare = [re.findall(r"\b[0-9]{1,7}\b", text) for text in unnumbered]
        values = [int(each[0]) for each in bare if len(each) == 1]
        # Bare numbers that only count the columns, or never change, are something else.
        if len(set(values)) < 2 or values == list(range(1, len(texts) + 1)):
            return None
    return tuple(values) if len(values) == len(texts) and min(values) > 0 else None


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
