"""Files in, tables and figures out. The names in `__all__` are public; see docs/api.md."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from blotto_core import limits
from blotto_core.course_ga.history import History, distinct_names
from blotto_core.course_ga.operations import parse_operations
from blotto_core.errors import BlottoError, check_type, quoted
from blotto_core.evolve.hooks import Operators
from blotto_core.evolve.recording import compare_runs
from blotto_core.evolve.settings import Settings
from blotto_core.formats.exports import HEADINGS, leaderboard_rows
from blotto_core.formats.text import read_file
from blotto_core.game import Game, OwnRule, checked_values
from blotto_core.importing.load_files import load_roster
from blotto_core.importing.repeats import Keep
from blotto_core.population import Population
from blotto_core.roster import Entry, Roster
from blotto_core.solve.arguments import checked_integer, checked_opponent
from blotto_core.strategy import Strategy
from blotto_core.tournament.standings import round_robin
from blotto_ui.figures.charts.evolution import comparison_figure
from blotto_ui.figures.charts.frame import Chart, with_layout
from blotto_ui.figures.charts.heatmap import step_heatmap
from blotto_ui.figures.charts.timeline import fitness_lines
from blotto_ui.figures.drawings.canvas import drawing_style
from blotto_ui.figures.drawings.crossover import whole_birth_picture

__all__ = [
    "Roster",
    "compare",
    "compare_figure",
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
    rule: OwnRule | Mapping[str, Any] | None = None,
) -> Roster:
    """The named strategies in files of any supported format, read as `blotto-lab rank` reads them.

    The keywords are that command's options, and `rule` is as in `Game`. Entries
     that cannot play are listed on stderr.
    """
    game_values, keep = checked_values(values), Keep(_one_of("repeats", repeats, list(Keep)))
    files = ((read_file(fspath(path)), fspath(path)) for path in paths)
    roster, remarks = load_roster(files, game_values, units, columns, sheet, keep)
    for remark in remarks:
        print(remark, file=sys.stderr)
    return replace(roster, game=replace(roster.game, rule=rule))  # type: ignore[arg-type]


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


_MEASURES = "exploitability", "against_field", "allocations_tried"
_MOST_SEEDS, _MOST_LINES = 1_000, 7


def _algorithm(given: Settings | Mapping[str, Any]) -> tuple[Settings, Operators]:
    check_type(given, Settings | Mapping, "Settings, or a dict of settings and your own functions")
    hooks = dict(given) if isinstance(given, Mapping) else {"settings": given}
    check_type(settings := hooks.pop("settings", Settings()), Settings, "Settings")
    for key in hooks:
        _one_of("a key", key, ("settings", *vars(Operators())))
    return settings, Operators(**hooks)


def compare(
    game: Game,
    algorithms: Mapping[str, Settings | Mapping[str, Any]],
    *,
    seeds: int = 20,
    generations: int = 100,
    field: Strategy | Population | None = None,
) -> pd.DataFrame:
    """Run each named algorithm with seeds 0, 1, 2 ... on all cores. A row is one generation.

    An algorithm is a `Settings`, or a dict of `settings` and the hooks that `evolve` takes.
    """
    check_type(game, Game, "a Game")
    check_type(algorithms, Mapping, "a dict from names to algorithms")
    named = {name: _algorithm(each) for name, each in algorithms.items()}
    if len({settings.objective for settings, _ in named.values()}) != 1:
        raise BlottoError("expected one or more algorithms, all with the same objective")
    count = checked_integer("seeds", seeds, 1, _MOST_SEEDS)
    last = checked_integer("generations", generations, 0, limits.RECORDED_GENERATIONS.most)
    opponent = None if field is None else checked_opponent("field", field)
    tables = (
        pd.DataFrame(
            {"name": run.preset, "seed": number // len(named), "generation": range(last + 1)}
            | {measure: getattr(run, measure) for measure in _MEASURES}
        )
        for number, run in enumerate(
            compare_runs(game, named, range(count), last, (), opponent, -1)
        )
    )
    return pd.concat(tables, ignore_index=True)


def compare_figure(table: pd.DataFrame, measure: str = "exploitability") -> go.Figure:
    """For each name in a table from `compare`, the median over seeds, in a band that holds all."""
    check_type(table, pd.DataFrame, "the table that compare returns")
    if table[_one_of("measure", measure, _MEASURES)].isna().any():
        raise BlottoError("this game has no exact exploitability; choose the measure against_field")
    curves = {
        str(name): list(rows.pivot(index="seed", columns="generation", values=measure).to_numpy())
        for name, rows in table.groupby("name", sort=False)
    }
    if len(curves) > _MOST_LINES:
        raise BlottoError(f"a figure shows up to {_MOST_LINES} names; pass the rows of fewer")
    return _on_paper(comparison_figure(curves, measure.replace("_", " ")))


class _Drawing(str):
    def _repr_html_(self) -> str:
        return str(self)


def crossover_figure(
    first: Strategy, second: Strategy, names: Sequence[str] = ("first", "second")
) -> str:
    """How two parents' rows are dealt to their children, as HTML that a notebook draws."""
    picture = whole_birth_picture(first, second, names)
    return _Drawing(f'<style>{drawing_style()}</style><div style="max-width:50em">{picture}</div>')
