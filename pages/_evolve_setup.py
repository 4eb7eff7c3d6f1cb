"""Choosing an evolution: a preset, and its parts folded away."""

from dataclasses import replace
from typing import Any

import streamlit as st

from blotto_core.errors import BlottoError
from blotto_core.evolve.crossovers import CROSSOVERS
from blotto_core.evolve.mutations import MUTATIONS
from blotto_core.evolve.selection import SELECTIONS
from blotto_core.evolve.settings import (
    FITNESSES,
    MOST_ROWS,
    MOST_SEED,
    MOST_SIZE,
    PRESETS,
    Settings,
)
from blotto_core.formats.workspace import EvolveSetup
from blotto_core.game import Objective
from blotto_core.solve.equilibrium import likely_objective
from blotto_core.strategy import Strategy, mixture
from blotto_ui.widgets.notices import reporting
from blotto_ui.widgets.solving import solved_equilibrium
from blotto_ui.widgets.uploaders import fresh_key, spend_key
from blotto_ui.workspace import Workspace

_STARTS = {"random": "From random strategies", "population": "From the current population"}
_FIELDS = {
    "archetypes": "the archetypes",
    "population": "the current population",
    "class": "the tournament's class",
    "equilibrium": "the equilibrium",
}


def current_setup(workspace: Workspace) -> EvolveSetup:
    return workspace.saved.evolve or EvolveSetup(
        Settings(objective=likely_objective(workspace.game).value)
    )


def preset_of(settings: Settings) -> str | None:
    plain = replace(settings, objective="win", seed=0)
    return next((name for name, preset in PRESETS.items() if preset == plain), None)


class _Controls:
    """Widgets that show the workspace's setup and write each change straight back."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.setup = workspace, current_setup(workspace)

    def bound(self, name: str) -> dict[str, Any]:
        holder = self.setup if hasattr(self.setup, name) else self.setup.settings
        shown = preset_of(self.setup.settings) if name == "preset" else getattr(holder, name)
        key = f"{fresh_key('evolve')}-{name}-{shown}"
        return {"key": key, "on_change": reporting(self._change), "args": (name, key)}

    def _change(self, name: str, key: str) -> None:
        setup, value = current_setup(self.workspace), st.session_state[key]
        settings = setup.settings
        if name == "preset":
            settings = replace(
                PRESETS.get(value, settings), objective=settings.objective, seed=settings.seed
            )
        elif hasattr(setup, name):
            setup = replace(setup, **{name: value})
        else:
            changes: dict[str, Any] = {name: tuple(value) if name == "mutations" else value}
            try:
                settings = replace(settings, **changes)
            except BlottoError:
                spend_key("evolve")  # Puts the refused value's box back.
                raise
        self.workspace.set_evolve(replace(setup, settings=settings))

    def pick(self, label: str, name: str, options: list[str]) -> None:
        st.selectbox(
            label, options, options.index(getattr(self.setup.settings, name)), **self.bound(name)
        )

    def number(self, label: str, name: str, least: float, most: float) -> None:
        step = 0.05 if isinstance(most, float) else 1
        value = type(most)(getattr(self.setup.settings, name))
        st.number_input(label, least, most, value, step, **self.bound(name))


def _parts(controls: _Controls) -> None:
    settings, (left, middle, right) = controls.setup.settings, st.columns(3)
    with left:
        controls.pick("Fitness", "fitness", list(FITNESSES))
        st.selectbox(
            "Field",
            list(_FIELDS),
            list(_FIELDS).index(controls.setup.field),
            _FIELDS.__getitem__,
            **controls.bound("field"),
        )
        controls.pick("Objective", "objective", [each.value for each in Objective])
        controls.number("Seed", "seed", 0, MOST_SEED)
        controls.number("Restart when stalled for (0: never)", "restart_after", 0, 10**6)
    with middle:
        controls.number("Population size", "size", 2, MOST_SIZE)
        controls.number("Rows of a random strategy", "rows", 1, MOST_ROWS)
        controls.pick("Selection", "selection", list(SELECTIONS))
        controls.number("Elite", "elite", 0, MOST_SIZE)
        controls.number("Random newcomers", "newcomers", 0, MOST_SIZE)
    with right:
        controls.pick("Crossover", "crossover", list(CROSSOVERS))
        controls.number("Crossover rate", "crossover_rate", 0.0, 1.0)
        st.multiselect(
            "Mutations",
            list(MUTATIONS),
            settings.mutations,
            wrap=True,
            **controls.bound("mutations"),
        )
        controls.number("Mutation rate", "mutation_rate", 0.0, 1.0)
        st.toggle("Shake the winner", settings.shake, **controls.bound("shake"))


def setup_controls(workspace: Workspace, with_preset: bool) -> None:
    controls = _Controls(workspace)
    if with_preset:
        preset = preset_of(controls.setup.settings)
        index = list(PRESETS).index(preset) if preset else None
        st.selectbox(
            "Preset",
            list(PRESETS),
            index,
            placeholder="your own",
            label_visibility="collapsed",
            width=190,
            **controls.bound("preset"),
        )
    start = list(_STARTS).index(controls.setup.start)
    st.selectbox(
        "Start",
        list(_STARTS),
        start,
        _STARTS.__getitem__,
        label_visibility="collapsed",
        width=240,
        **controls.bound("start"),
    )
    with st.popover("Settings"), st.container(width=900):
        _parts(controls)


def chosen_field(workspace: Workspace, setup: EvolveSetup) -> Strategy | None:
    """None stands for the archetypes. Stops the page while an equilibrium is being found."""
    if setup.field == "population":
        return mixture(workspace.step.strategies)
    if setup.field == "class":
        if workspace.tournament.game != workspace.game:
            raise BlottoError(
                "the tournament's class plays another game. On the Tournament page make it the "
                "GA's population, or choose another field under Settings."
            )
        return mixture(workspace.tournament.strategies)
    if setup.field == "equilibrium":
        found = solved_equilibrium(workspace.game, Objective(setup.settings.objective))
        return found.strategy if found else st.stop()
    return None
