"""Files in, tables and figures out. The names in `__all__` are public; see docs/api.md."""

import sys
from collections.abc import Iterable, Sequence
from os import PathLike, fspath

import pandas as pd
import plotly.graph_objects as go

from blotto_core.course_ga.history import History, distinct_names
from blotto_core.course_ga.operations import parse_operations
from blotto_core.errors import BlottoError, quoted
from blotto_core.formats.exports import HEADINGS, leaderboard_rows
from blotto_core.formats.text import read_file
from blotto_core.game import checked_values
from blotto_core.importing.load_files import load_roster
from blotto_core.importing.repeats import Keep
from blotto_core.population import Population
from blotto_core.roster import Entry, Roster
from blotto_core.strategy import Strategy
from blotto_core.tournament.standings import round_robin
from blotto_ui.figures.charts.frame import Chart, with_layout
from blotto_ui.figures.charts.heatmap import step_heatmap
from blotto_ui.figures.charts.timeline import fitness_lines
from blotto_ui.figures.drawings.canvas import drawing_style
from blotto_ui.figures.drawings.crossover import whole_birth_picture

__all__ = [
    "Roster",
    "crossover_figure",
    "fitness_figure",
    "heatmap",
    "history",
    "load",
    "matrix",
    "standings",
]


def _one_of(name: str, word: str, known: Sequence[str]) -> str:
    if word not in known:
        raise BlottoError(f"{name} is {quoted(str(word))}; expected one of {', '.join(known)}")
    return word


def load(
    *paths: str | PathLike[str],
    values: Iterable[int],
    units: int | None = None,
    columns: str | None = None,
    sheet: str | None = None,
    repeats: str = "all",
) -> Roster:
    """The named strategies in files of any supported format, read as `blotto-lab rank` reads them.

    The keywords are that command's options. Entries that cannot play are listed on stderr.
    """
    game_values, keep = checked_values(values), Keep(_one_of("repeats", repeats, list(Keep)))
    files = ((read_file(fspath(path)), fspath(path)) for path in paths)
    roster, remarks = load_roster(files, game_values, units, columns, sheet, keep)
    for remark in remarks:
        print(remark, file=sys.stderr)
    return roster


def _named(players: Roster | Population) -> Roster:
    if isinstance(players, Roster):
        return players
    if not len(players):
        raise BlottoError("the population is empty; expected at least one strategy")
    return Roster(players.game, tuple(Entry(str(n), each.rows) for n, each in enumerate(players)))


def _replayed(players: Roster | Population, operations: str = "") -> History:
    replayed = History.start(_named(players)).replayed(parse_operations(operations.split()))
    for number in replayed.skipped:
        raise BlottoError(f"operation {number}: {replayed.steps[number].refusal}")
    return replayed


def standings(players: Roster | Population, by: str = "wins") -> pd.DataFrame:
    """A round robin's leaderboard, best first by "wins" or by "score". Names are as in `matrix`."""
    roster, by_score = _named(players), _one_of("by", by, ("wins", "score")) == "score"
    results = round_robin(roster.game, roster.strategies)
    rows = leaderboard_rows(distinct_names(roster.names), roster.strategies, results, by_score)
    return pd.DataFrame(rows, columns=HEADINGS)


def matrix(players: Roster | Population) -> pd.DataFrame:
    """The expected wins of each row against each column. A repeated name gets (2), (3) ..."""
    names = _replayed(players).steps[0].names
    return pd.DataFrame(_named(players).population.matrix(), names, names)


def history(players: Roster | Population, operations: str) -> pd.DataFrame:
    """A row for each member at each step of a run such as "-o -d 1 -x 3". Step 0 is the start."""
    return pd.DataFrame(
        {
            "step": number,
            "operation": str(step.operation or ""),
            "position": position,
            "name": member.name,
            "parents": tuple(parent.name for parent in member.parents),
            "fitness": step.fitness[position],
            "win_rate": step.win_rates[position],
            "strategy": member.strategy,
        }
        for number, step in enumerate(_replayed(players, operations).steps)
        for position, member in enumerate(step.members)
    )


def _on_paper(chart: Chart) -> go.Figure:
    """The dashboard's figures are see-through and sized by their page."""
    return go.Figure(
        with_layout(chart, template={}, paper_bgcolor="white", height=450, font={"size": 14})
    )


def heatmap(players: Roster | Population) -> go.Figure:
    """Expected wins, row against column. More than 40 strategies are averaged in blocks."""
    return _on_paper(step_heatmap(_replayed(players).steps[0]))


def fitness_figure(players: Roster | Population, operations: str) -> go.Figure:
    """Win rates through every step of a run such as "-o -d 1 -x 3", with births and drops."""
    steps = range(len((replayed := _replayed(players, operations)).steps))
    return _on_paper(fitness_lines(replayed, steps[-1], steps=steps))


class _Drawing(str):
    def _repr_html_(self) -> str:
        return str(self)


def crossover_figure(
    first: Strategy, second: Strategy, names: Sequence[str] = ("first", "second")
) -> str:
    """How two parents' rows are dealt to their children, as HTML that a notebook draws."""
    picture = whole_birth_picture(first, second, names)
    return _Drawing(f'<style>{drawing_style()}</style><div style="max-width:50em">{picture}</div>')
