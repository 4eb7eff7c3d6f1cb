"""The steps from a small game's payoffs to its linear program, the solution and its check."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from blotto_core.game import Objective
from blotto_core.matchup import format_fraction
from blotto_core.solve.small_program import SmallProgram
from blotto_ui.figures.drawings.canvas import LETTER, ROW, Canvas

_NAMES = "ABCDEFGHJKMNPQR"
"""Without the letters that look like 1 or 0. An allocation's probability is its small letter."""
_BAR = 300


def _number(number: Fraction) -> str:
    return f"{int(number) or ''}½" if number.denominator == 2 else format_fraction(number)


def _width(texts: Sequence[str], least: float = 0) -> float:
    return max(max(map(len, texts)) * LETTER + 16, least)


def _unit(program: SmallProgram) -> str:
    return "wins" if program.objective == Objective.WIN else "points"


def _allocations(canvas: Canvas, program: SmallProgram) -> float:
    """A row for each, under the battlefields' values. Returns where they end on the right."""
    game = program.game
    step = _width([str(max(game.units, *game.values))], 30)
    canvas.text(0, ROW / 2, "value", "muted")
    for row, counts in enumerate([game.values, *program.allocations]):
        y = (row + 0.5) * ROW
        if row:
            canvas.text(20, y, _NAMES[row - 1], "middle bold")
        for field, count in enumerate(counts):
            canvas.text(60 + (field + 0.5) * step, y, count, "middle" if row else "middle muted")
    return 76 + game.battlefields * step


def payoffs_picture(program: SmallProgram) -> str:
    """The payoff matrix: blue where the row does better than the column."""
    canvas, size = Canvas(), len(program.allocations)
    left, even = _allocations(canvas, program), program.game.even_result(program.objective)
    step = _width([_number(each) for row in program.payoffs for each in row], 62)
    for column in range(size):
        x = left + column * step
        canvas.text(x + step / 2, ROW / 2, _NAMES[column], "middle bold")
        for row, payoffs in enumerate(program.payoffs, 1):
            payoff = payoffs[column]
            kind = "tile" if payoff == even else "win" if payoff > even else "loss"
            canvas.box(x + 1, row * ROW + 1, step - 2, ROW - 2, kind)
            canvas.text(x + step / 2, (row + 0.5) * ROW, _number(payoff), f"middle on-{kind}")
    note = f"Your row's {_unit(program)} against the opponent's column"
    return canvas.finished(left + size * step, (size + 1) * ROW + 6, "The payoff matrix", note)


def _sums(
    program: SmallProgram, heading: str, terms: dict[int, str], ends: Sequence[str], footer: str
) -> str:
    """For each of the `ends`, a column of the matrix written as a sum over the rows in `terms`."""

    def product(row: int, column: int) -> str:
        payoff = _number(program.payoffs[row][column])
        return f"{f'({payoff})' if '/' in payoff else payoff}{terms[row]}"

    canvas, size, left = Canvas(), len(program.allocations), 110
    step = _width([product(row, column) for row in terms for column in range(size)]) + 14
    right = left + len(terms) * step
    canvas.text(0, ROW / 2, heading, "bold")
    for column, end in enumerate(ends):
        y = (column + 1.6) * ROW
        canvas.text(0, y, f"against {_NAMES[column]}", "muted")
        for place, row in enumerate(terms):
            if place:
                canvas.text(left + place * step, y, "+", "middle muted")
            look = "middle" if program.payoffs[row][column] else "middle faint"
            canvas.text(left + (place + 0.5) * step, y, product(row, column), look)
        canvas.text(right, y, end, "bold")
    width = max(right + _width([*ends, "≥ v"]), _width([heading, footer]) * 0.9)
    canvas.rule(0, width, ROW)
    canvas.rule(0, width, (size + 1.2) * ROW)
    canvas.text(0, (size + 1.8) * ROW, footer)
    return canvas.finished(width, (size + 2.4) * ROW, f"{heading}. {footer}")


def inequalities_picture(program: SmallProgram, shown: int | None = None) -> str:
    """The linear program, or with `shown` only its first inequalities."""
    letters = _NAMES[: len(program.allocations)].lower()
    total = " + ".join(letters if len(letters) < 8 else [*letters[:2], "…", letters[-1]])
    ends = ["≥ v" for _ in letters[:shown]]
    heading, footer = "Make v as large as possible, with", f"{total} = 1, and none is negative"
    if len(ends) < len(letters):
        heading = f"You play A with probability a, and so on. Your {_unit(program)}:"
        footer = f"Showing {len(ends)} of the {len(letters)} inequalities"
    terms = {row: f" {letter}" for row, letter in enumerate(letters)}
    return _sums(program, heading, terms, ends, footer)


def solution_picture(program: SmallProgram) -> str:
    """The solution, put into every inequality."""
    used = {row: format_fraction(p) for row, p in enumerate(program.chances) if p}
    chances = ", ".join(f"{_NAMES[row].lower()} = {chance}" for row, chance in used.items())
    rest = ", and the others are 0" if len(used) < len(program.chances) else ""
    value = program.value
    ends = [f"= {format_fraction(n)} {'=' if n == value else '>'} v" for n in program.guarantees]
    terms = {row: f" × {chance}" for row, chance in used.items()}
    footer = f"The least of these is the value: v = {format_fraction(value)}"
    return _sums(program, chances + rest, terms, ends, footer)


def earnings_picture(program: SmallProgram) -> str:
    """What each allocation earns against the solution, as a bar beside the line at the value."""
    canvas, value = Canvas(), program.value
    chances = _allocations(canvas, program) + 110
    bars = chances + 24 + _width([format_fraction(each) for each in program.earnings], 70)
    canvas.text(chances, ROW / 2, "probability", "end muted")
    canvas.text(bars - 12, ROW / 2, _unit(program), "end muted")
    for row, (chance, earned) in enumerate(zip(program.chances, program.earnings, strict=True)):
        y, look = (row + 1.5) * ROW, "end bold" if chance else "end"
        canvas.text(chances, y, format_fraction(chance), look)
        canvas.text(bars - 12, y, format_fraction(earned), look)
        canvas.box(bars, y - 11, float(_BAR * earned / value), 22, "win" if chance else "bar faint")
        if chance:
            canvas.text(bars + 10, y, "in the solution", "on-win")
    bottom = (len(program.chances) + 1) * ROW
    canvas.path(f"M{bars + _BAR:.0f} {ROW}V{bottom}", "missing")
    canvas.text(bars + _BAR, ROW / 2, f"v = {format_fraction(value)}", "middle bold")
    return canvas.finished(bars + _BAR + 60, bottom + 4, "What each allocation earns")


class ProgramStep(NamedTuple):
    label: str
    draw: Callable[[SmallProgram], str]
    sentence: str


PROGRAM_STEPS = {
    "payoffs": ProgramStep(
        "1 Payoffs", payoffs_picture, "Every allocation against every other. Blue is good for you."
    ),
    "inequalities": ProgramStep(
        "2 Inequalities",
        inequalities_picture,
        "You play A with probability a, and so on. Each column of the matrix gives one inequality: "
        "against it, you must get at least v.",
    ),
    "solution": ProgramStep(
        "3 Solution",
        solution_picture,
        "One solution, put into every inequality. Other mixtures may reach the same value.",
    ),
    "earnings": ProgramStep(
        "4 Check",
        earnings_picture,
        "Against the solution, every allocation in it earns "
        "exactly the value, and none earns more.",
    ),
}
