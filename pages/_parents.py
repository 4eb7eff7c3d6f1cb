"""Choosing the two parents of a crossover."""

import streamlit as st

from blotto_core.formats.strategy_file import parse_entry
from blotto_core.game import Game
from blotto_core.genetic.history import Individual
from blotto_core.genetic.run import Run
from blotto_core.roster import Entry
from blotto_ui.samples import samples
from blotto_ui.widgets.display import choice
from blotto_ui.widgets.matchups import pair_chooser
from blotto_ui.workspace import Workspace

_MOST_BIRTHS_LISTED = 1_000


def _entry(workspace: Workspace, individual: Individual) -> Entry:
    """A founder as its file had it, so that mistakes in reading can be named too."""
    written = None if individual.parents else workspace.run.entries[individual.id]
    if written:
        return Entry(individual.name, written.rows, written.final_newline)
    return Entry(individual.name, individual.strategy.rows)


def _births(workspace: Workspace) -> list[Individual]:
    """First children: of every -x or, where those are too many, of the nearest."""
    steps = workspace.history.steps
    crossings = [n for n in range(1, len(steps)) if steps[n].births > steps[n - 1].births]
    if workspace.history.steps[-1].births > 2 * _MOST_BIRTHS_LISTED:
        crossings = [min(crossings, key=lambda number: abs(number - workspace.step_number))]
    return [child for n in crossings for child in steps[n].members[len(steps[n - 1].members) :: 2]]


def _typed() -> Run:
    files = samples()["merging"].files
    with st.popover("Type the parents"):
        st.caption("On each line a weight and then the unit counts, as in a .in file.")
        texts = [
            st.text_area(label, files[file].decode(), key=f"typed-{file}", persist_state="session")
            for label, file in (("First parent", "long.in"), ("Second parent", "short.in"))
        ]
    first = parse_entry(texts[0] + "\n", "first parent")
    shape = first.strategy.battlefields, first.strategy.units
    second = parse_entry(texts[1] + "\n", "second parent", *shape)
    return Run(Game([1] * shape[0], shape[1]), (first, second))


def choose_parents(workspace: Workspace) -> Run:
    births = _births(workspace)
    sources = [*["A birth"] * bool(births), "Two strategies", "Type two"]
    source = choice("Parents", sources, f"parents-{len(sources)}")
    if source == "Type two":
        return _typed()
    if source == "A birth":
        labels = [
            f"Step {b.born}: {b.parents[0].name} × {b.parents[1].name} → {b.name} and the next"
            for b in births
        ]
        chosen = st.selectbox(
            "Birth",
            range(len(births)),
            format_func=labels.__getitem__,
            label_visibility="collapsed",
        )
        parents = list(births[chosen].parents)
    else:
        parents = pair_chooser(workspace.step.members, "parents", ("First parent", "Second parent"))
    return Run(workspace.game, tuple(_entry(workspace, parent) for parent in parents))
