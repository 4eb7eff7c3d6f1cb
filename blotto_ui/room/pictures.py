"""A room's pictures: the way in, the standings over all rounds, and the class's exploitability."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby

import segno

from blotto_core.errors import counted
from blotto_core.game import Game
from blotto_core.solve.response import Response
from blotto_ui.figures.charts.frame import Chart, axis, figure, named_axis
from blotto_ui.figures.drawings.canvas import LETTER, ROW, Canvas
from blotto_ui.figures.style import LOSS, shortened
from blotto_ui.room.results import Overall

_QR_SIZE = 500
_HUGE_LETTER, _LINE_LETTERS = 24, 30
_MOST_ROUNDS, _ROUND_WIDTH, _BAR = 6, 96, 220


@lru_cache(8)
def _qr_outline(address: str) -> str:
    rows = [list(row) for row in segno.make_qr(address, error="m").matrix_iter(border=4)]
    side, outline = _QR_SIZE / len(rows), ""
    for y, row in enumerate(rows):
        x = 0
        for is_dark, run in groupby(row):
            end = x + len(list(run))
            if is_dark:
                outline += f"M{x * side:.1f} {y * side:.1f}H{end * side:.1f}"
                outline += f"V{(y + 1) * side:.1f}H{x * side:.1f}z"
            x = end
    return outline


def entry_count(entries: int, players: int) -> str:
    """Such as "3 entries of 5", or "5 entries" when everyone has entered."""
    so_far = counted(entries, "entry", "entries")
    return so_far if entries == players else f"{so_far} of {players:,}"


def join_picture(address: str, game: Game, entries: int, players: int) -> str:
    """The QR code is dark on white in either theme, as some phones read no other."""
    canvas, left = Canvas(), _QR_SIZE + 40
    canvas.box(0, 0, _QR_SIZE, _QR_SIZE, "paper")
    canvas.path(_qr_outline(address), "ink")
    server, join, code = address.rpartition("/join/")
    lines = [server[n : n + _LINE_LETTERS] for n in range(0, len(server), _LINE_LETTERS)]
    y = max(20, 130 - 30 * len(lines))
    canvas.text(left, y, "Scan it, or go to", "muted")
    for line in lines:
        canvas.text(left, y := y + 52, line, "huge")
    canvas.text(left, y + 72, join + code, "giant")
    canvas.text(left, max(y + 150, 380), entry_count(entries, players), "giant win")
    shape = f"{counted(game.units, 'unit')} on {counted(game.battlefields, 'battlefield')}"
    canvas.text(left, max(y + 210, 440), shape, "muted")
    width = left + max(max(map(len, lines)) * _HUGE_LETTER, 660)
    return canvas.finished(width, _QR_SIZE, f"A QR code for {address}")


def overall_picture(leaders: Sequence[Overall], hide_names: bool) -> str:
    """Each one's place in the latest rounds, and mean win rate over all of them."""
    canvas, names = Canvas(), shortened([each.player.label(hide_names) for each in leaders], 24)
    shown = range(len(leaders[0].places))[-_MOST_ROUNDS:]
    left = 64 + max(8, *map(len, names)) * LETTER
    middles = [left + (column + 0.5) * _ROUND_WIDTH for column in range(len(shown))]
    bar, y = left + len(shown) * _ROUND_WIDTH + 16, 16
    right = bar + _BAR + 84
    canvas.text(44, y, "place in", "muted")
    for number, x in zip(shown, middles, strict=True):
        canvas.text(x, y, f"round {number + 1}", "middle muted")
    canvas.text(right, y, "mean win rate", "end muted")
    for each, name in zip(leaders, names, strict=True):
        y += ROW + 2
        canvas.rule(0, right, y - ROW / 2)
        canvas.text(28, y, each.rank, "end muted")
        canvas.text(44, y, name, "bold")
        for number, x in zip(shown, middles, strict=True):
            canvas.text(x, y, each.places[number] or "–", "middle")
        canvas.box(bar, y - 9, _BAR * each.win_rate, 18, "win")
        canvas.text(right, y, f"{each.win_rate:.1%}", "end bold")
    note, rounds = f"Showing the top {len(leaders)}", len(leaders[0].places)
    if len(shown) < rounds:
        note += f", and the last {len(shown)} of {rounds} rounds"
    description = f"The standings: {', '.join(names)}"
    return canvas.finished(right + 2, max(y + ROW / 2 + 2, 8 * ROW), description, note)


def exploitability_text(response: Response) -> str:
    """Three decimals, after "at least" if it is only a lower bound."""
    return f"{'' if response.exact else 'at least '}{response.exploitability:.3f}"


def exploitability_bars(responses: Mapping[int, Response]) -> Chart:
    """By round. A lower bound is hatched."""
    bars = {
        "type": "bar",
        "y": [each.exploitability for each in responses.values()],
        "width": 0.55,
        "text": list(map(exploitability_text, responses.values())),
        "textposition": "outside",
        "marker": {
            "color": LOSS,
            "pattern": {"shape": ["" if each.exact else "/" for each in responses.values()]},
        },
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    margin = max(0.5, (6 - len(responses)) / 2)
    rounds = [str(number) for number in responses]
    return figure(
        [bars],
        xaxis=named_axis(rounds, "round", range=[-margin, len(responses) - 1 + margin]),
        yaxis=axis("exploitability of the class", range=[0, 0.56], dtick=0.1),
    )
