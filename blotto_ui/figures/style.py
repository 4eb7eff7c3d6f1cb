"""The colours, which mean the same on every page, and how names are shortened to fit."""

import html
import re
import string
from collections.abc import Callable, Iterable, Sequence

from blotto_core.evolve.settings import Settings
from blotto_core.game import Game, Objective

WIN, LOSS = "#2477bf", "#ee9332"
PARENTS = ("#a565cf", "#16a07f")
# For things told apart only by name (Okabe and Ito's set). Dashes or labels always go with them.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a93a3")
GREY, FAINT = "#8a93a3", "rgba(138,147,163,0.22)"
_LETTER_WIDTHS = {
    **dict.fromkeys(string.ascii_uppercase, 10.5),
    **dict.fromkeys("mwMW@%…", 13.5),
    **dict.fromkeys(" ·.,:'()fijlrt", 5.0),
}
_SHORTEST_LABEL, _LONGEST_SEARCHED = 4, 60
_NUMBERED = re.compile(r"(\d+ · )(.*)")
CSS_COLOURS = f":root {{ --win: {WIN}; --loss: {LOSS}; --a: {PARENTS[0]}; --b: {PARENTS[1]}; }}"


def clipped(name: str, longest: int) -> str:
    """The name on one line, cut at the end if it is longer than `longest`."""
    name = " ".join(name.split())
    return name if len(name) <= longest else name[: longest - 1] + "…"


def shortened(names: Sequence[str], longest: int) -> list[str]:
    """Names cut at the end or, where that would make different ones alike, in the middle."""
    tidy = [" ".join(name.split()) for name in names]
    numbered = [found for name in tidy if (found := _NUMBERED.fullmatch(name))]
    if not numbered or len(numbered) < len(tidy):
        return _kept_different(tidy, longest)
    # In "0 · name" and "1 · name" the names must differ too, and not only the numbers.
    room = max(longest - max(len(each[1]) for each in numbered), 4)
    cut = _kept_different([each[2] for each in numbered], room)
    return [each[1] + name for each, name in zip(numbered, cut, strict=True)]


def _kept_different(tidy: Sequence[str], longest: int) -> list[str]:
    def cut(name: str, head: int, end: int) -> str:
        """Its first `head` letters and as many as fit of those that stop `end` from its end."""
        if len(name) <= longest:
            return name
        stop, room = len(name) - end, longest - head - (2 if end else 1)
        return f"{name[:head]}…{name[max(stop - room, head) : stop]}{'…' if end else ''}"

    heads = [longest - 1, *sorted(range(longest), key=lambda head: abs(head - longest * 0.55))]
    ends = range(1, min(max(map(len, tidy), default=0), _LONGEST_SEARCHED))
    for head, end in (*((head, 0) for head in heads), *((longest // 4, end) for end in ends)):
        if len(set(labels := [cut(name, head, end) for name in tidy])) == len(set(tidy)):
            return labels
    return [f"{clipped(name, longest - 3)} {number}" for number, name in enumerate(tidy)]


def battlefield_labels(game: Game, longest: int) -> list[str]:
    """Where Castle 1, Castle 2 ... do not fit, #1, #2 ... say more than their stumps would."""
    starts, _, ends = zip(*(label.rpartition(" ") for label in game.labels), strict=True)
    if max(map(len, game.labels)) > longest and len(set(starts)) == 1 and starts[0]:
        return shortened([f"#{end}" if end.isdigit() else end for end in ends], longest)
    return shortened(game.labels, longest)


def fitting_labels(game: Game, fit: Callable[[list[str]], bool]) -> list[str]:
    """The battlefields' names, whole if they `fit`, or else cut no more than they must be."""
    for longest in range(max(map(len, game.labels)), _SHORTEST_LABEL, -1):
        if fit(labels := battlefield_labels(game, longest)):
            return labels
    return battlefield_labels(game, _SHORTEST_LABEL)


def room_for(labels: Iterable[str]) -> int:
    """About how wide the longest label is, in pixels of 16-pixel type."""
    widths = (
        sum(_LETTER_WIDTHS.get(c, 8.3 if c < "\u2e80" else 16) for c in html.unescape(each))
        for each in labels
    )
    return round(max(widths, default=0)) + 8


def ranking_measure(settings: Settings) -> str:
    """What `Generation.fitness` holds. In a picture, "fitness" is only the course's sum."""
    if settings.fitness == "exploitability":
        return "safety"
    return "win rate" if settings.objective == Objective.WIN else "mean points"
