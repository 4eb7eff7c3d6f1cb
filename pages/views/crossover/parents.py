"""Choosing the two parents of a crossover."""

from blotto_core.course_ga.history import Individual
from blotto_core.roster import Entry, Roster
from blotto_core.rules import GaRules
from blotto_ui.state.pairs import example_parents, typed_parents
from blotto_ui.state.tab import Tab
from blotto_ui.streamlit_compat import Container
from blotto_ui.widgets.controls import (
    choice,
    select,
    text_box,
)
from blotto_ui.widgets.matchups import pair_chooser

_MOST_BIRTHS_LISTED = 1_000
_TYPED = ("First parent", "first"), ("Second parent", "second")
"""Each box's stored id, and its word."""


def _entry(tab: Tab, individual: Individual) -> Entry:
    """An input as its file had it, so that mistakes in reading can be named too."""
    written = None if individual.parents else tab.run.entries[individual.id]
    if written:
        return Entry(individual.name, written.rows, written.final_newline)
    return Entry(individual.name, individual.strategy.rows)


def _births(tab: Tab) -> dict[int, tuple[Individual, str]]:
    """First children by id, each with a label: of every -x or, if too many, of the nearest."""
    steps, births = tab.history.steps, {}
    crossings = [n for n in range(1, len(steps)) if steps[n].births > steps[n - 1].births]
    if steps[-1].births > 2 * _MOST_BIRTHS_LISTED:
        crossings = [min(crossings, key=lambda number: abs(number - tab.step_number))]
    for number in crossings:
        for child in steps[number].members[len(steps[number - 1].members) :: 2]:
            first, second = (parent.name for parent in child.parents)
            births[child.id] = child, f"Step {number}: the children of {first} and {second}"
    return births


def _parent_boxes(boxes: Container, rules: GaRules) -> Roster:
    texts = []
    for column, (name, which), text in zip(
        boxes.columns(2), _TYPED, example_parents(), strict=True
    ):
        label = f"{which.capitalize()} parent: each line has a weight, then the unit counts"
        title = f"The {which} parent typed on Crossover"
        texts.append(text_box(column.text_area, label, name, title, text, height=132))
    return typed_parents(texts[0], texts[1], rules)


def choose_parents(tab: Tab, boxes: Container) -> Roster:
    """Typed parents have their boxes in `boxes`."""
    births = _births(tab) if tab.members else {}
    sources = {"a-birth": "From the run"} if births else {}
    sources |= {"two-strategies": "Two strategies"} if tab.members else {}
    source = choice("Parents", sources | {"type-two": "Type two"}, "parents")
    if source == "type-two":
        return _parent_boxes(boxes, tab.game.course.ga)
    if source == "a-birth":
        labels = {number: label for number, (_, label) in births.items()}
        child, _ = births[select("Birth", labels, "birth", label_visibility="collapsed")]
        parents = list(child.parents)
    else:
        parents = pair_chooser(tab.members, "parents", ("First parent", "Second parent"))
    return Roster(tab.game, tuple(_entry(tab, parent) for parent in parents))
