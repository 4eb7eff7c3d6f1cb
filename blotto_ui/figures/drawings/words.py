"""A slide of plain text, as a drawing, so that it goes wherever a picture can."""

from textwrap import wrap

from blotto_ui.figures.drawings.canvas import Canvas
from blotto_ui.figures.style import room_for

_WIDTH, _HEIGHT, _LINE, _MARGIN, _INDENT = 720, 280, 29, 24, 6
_TYPE_SCALE = 1.35  # From the type that `room_for` measures to a drawing's.
_LETTERS = 62


def _lines(text: str, letters: int) -> list[str]:
    return [part for line in text.splitlines() for part in wrap(line, letters) or [""]]


def words_picture(text: str, answer: str = "", is_revealed: bool = False) -> str:
    """The text with its line breaks. An answer has room under it, so that nothing moves."""
    # A long text is set in longer lines, which keeps the shape of the screen.
    letters = max(_LETTERS, round((len(text + answer) * 9) ** 0.5))
    asked, answered = _lines(text, letters), _lines(answer, letters)
    lines = [*asked, "", *answered] if answer else asked
    longest = room_for(lines) * _TYPE_SCALE
    width, height = max(_WIDTH, longest + 2 * _MARGIN), max(_HEIGHT, (len(lines) + 1) * _LINE)
    canvas, top = Canvas(), (height - (len(lines) - 1) * _LINE) / 2
    left = max((width - longest) / 2, _MARGIN)
    for number, line in enumerate(lines if is_revealed else asked):
        indent, kind = len(line) - len(line.lstrip()), "bold" if number > len(asked) else ""
        if line:
            canvas.text(left + indent * _INDENT, top + number * _LINE, line.lstrip(), kind)
    if answer:
        y = top + (len(asked) + 0.5) * _LINE
        canvas.box(left - 16, y, 5, len(answered) * _LINE, "win" if is_revealed else "tile")
        if not is_revealed:
            canvas.text(left, y + _LINE / 2, "?", "bold muted")
    return canvas.finished(width, height, f"{text} {answer}" if is_revealed else text)
