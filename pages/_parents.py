"""Choosing the two parents of a crossover."""

from streamlit.delta_generator import DeltaGenerator

from blotto_core.formats.strategy_file import parse_entry
from blotto_core.game import Game
from blotto_core.genetic.history import Individual
from blotto_core.roster import Entry, Roster
from blotto_ui.samples import samples
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import (
    choice,
    select,
    text_box,
)
from blotto_ui.widgets.matchups import pair_chooser

_MOST_BIRTHS_LISTED = 1_000


def _entry(tab: Tab, individual: Individual) -> Entry:
    """A founder as its file had it, so that mistakes in reading can be named too."""
    written = None if individual.parents else tab.run.entries[individual.id]
    if written:
        return Entry(individual.name, written.rows, written.final_newline)
    return Entry(individual.name, individual.strategy.rows)


def _births(tab: Tab) -> list[Individual]:
    """First children: of every -x or, where those are too many, of the nearest."""
    steps = tab.history.steps
    crossings = [n for n in range(1, len(steps)) if steps[n].births > steps[n - 1].births]
    if tab.history.steps[-1].births > 2 * _MOST_BIRTHS_LISTED:
        crossings = [min(crossings, key=lambda number: abs(number - tab.step_number))]
    return [child for n in crossings for child in steps[n].members[len(steps[n - 1].members) :: 2]]


def _birth_label(child: Individual) -> str:
    first, second = child.parents
    return f"Step {child.born}: {first.name} × {second.name} → {child.name} and the next"


def _typed(boxes: DeltaGenerator) -> Roster:
    files = samples()["merging"].files
    examples = {"First parent": files["long.in"], "Second parent": files["short.in"]}
    texts = []
    for column, (name, example) in zip(boxes.columns(2), examples.items(), strict=True):
        label = f"{name}: on each line a weight, then the unit counts"
        title = f"The {name.lower()} typed on Crossover"
        texts.append(text_box(column.text_area, label, name, title, example.decode(), height=132))
    first = parse_entry(texts[0] + "\n", "first parent")
    shape = first.strategy.battlefields, first.strategy.units
    second = parse_entry(texts[1] + "\n", "second parent", *shape)
    return Roster(Game([1] * shape[0], shape[1]), (first, second))


def choose_parents(tab: Tab, boxes: DeltaGenerator) -> Roster:
    """Typed parents have their boxes in `boxes`."""
    births = {child.id: child for child in _births(tab)} if tab.members else {}
    usable = {"A birth": births, "Two strategies": tab.members, "Type two": True}
    source = choice("Parents", [name for name in usable if usable[name]], "parents")
    if source == "Type two":
        return _typed(boxes)
    if source == "A birth":
        labels = {number: _birth_label(child) for number, child in births.items()}
        parents = list(
            births[select("Birth", labels, "birth", label_visibility="collapsed")].parents
        )
    else:
        parents = pair_chooser(tab.members, "parents", ("First parent", "Second parent"))
    return Roster(tab.game, tuple(_entry(tab, parent) for parent in parents))
