"""Choosing an evolution: a preset, and its parts folded away."""

from dataclasses import replace
from typing import Any

import streamlit as st

from blotto_core.errors import BlottoError
from blotto_core.evolve.fitness import Exploitability
from blotto_core.evolve.operators import CROSSOVERS, MUTATIONS, SELECTIONS
from blotto_core.evolve.settings import (
    FITNESSES,
    MOST_ROWS,
    MOST_SEED,
    MOST_SIZE,
    PRESETS,
    Settings,
)
from blotto_core.game import Objective
from blotto_core.strategy import Strategy, mixture
from blotto_core.workspace.document import Document, EvolveSetup
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import controlled
from blotto_ui.widgets.solving import nearness, solved_equilibrium

_SHARED_BY_PRESETS = ("start", "field", "objective", "seed")
_MAIN_PRESETS = ["unbeatable", "beat the field", "crossover alone"]
_LABELS = {
    "roulette": "by rank (roulette)",
    "field": "wins against the field",
    "round-robin": "wins against each other",
    "ladder": "wins against a ladder",
}
_STARTS = {"random": "From random strategies", "population": "From the current population"}
FIELDS = {
    "archetypes": "the archetypes",
    "population": "the current population",
    "class": "the tournament's class",
    "equilibrium": "the equilibrium",
}


def _setup_in(tab: Tab, document: Document) -> EvolveSetup:
    # In a large game, selecting for exploitability is possible only on points.
    can_win = Exploitability(document.run.game, Objective.WIN).is_quick
    improving = PRESETS["unbeatable" if can_win else "beat the field"]
    # Until the visitor chooses: a run that visibly improves, or a birth small enough to read.
    usual = PRESETS["classic"] if tab.chosen("evolve-view", "") == "one-birth" else improving
    setup = document.evolve or EvolveSetup(usual, objective_chosen=False)
    if setup.objective_chosen:
        return setup
    objective = "win" if can_win or setup.settings.fitness != "exploitability" else "score"
    return replace(setup, settings=replace(setup.settings, objective=objective))


def current_setup(tab: Tab) -> EvolveSetup:
    """The visitor's settings for Evolve, or the usual ones."""
    return _setup_in(tab, tab.document)


def preset_of(settings: Settings) -> str | None:
    """The preset's name, if these settings are one."""
    plain = replace(settings, objective="win", seed=0)
    return next((name for name, preset in PRESETS.items() if preset == plain), None)


def _changed(setup: EvolveSetup, name: str, value: Any) -> EvolveSetup:
    settings = setup.settings
    if name == "preset":
        preset = PRESETS.get(value, settings)
        return replace(
            setup, settings=replace(preset, objective=settings.objective, seed=settings.seed)
        )
    if name in ("start", "field"):
        return replace(setup, **{name: value})
    changes: dict[str, Any] = {name: tuple(value) if name == "mutations" else value}
    is_chosen = setup.objective_chosen or name == "objective"
    return replace(setup, settings=replace(settings, **changes), objective_chosen=is_chosen)


class _Controls:
    """Widgets that show the document's setup. A comparison disables what its presets decide."""

    def __init__(self, tab: Tab, comparing: bool) -> None:
        self.tab, self.setup, self.comparing = tab, current_setup(tab), comparing

    def controlled(self, name: str, key: str = "") -> dict[str, Any]:
        holder = self.setup if name in ("start", "field") else self.setup.settings
        shown: Any = preset_of(self.setup.settings) if name == "preset" else getattr(holder, name)

        def change(value: Any) -> None:
            self.tab.edit(
                lambda old: replace(old, evolve=_changed(_setup_in(self.tab, old), name, value))
            )

        binding = controlled(
            f"evolve-{key or name}", list(shown) if name == "mutations" else shown, change
        )
        return binding | {"disabled": self.comparing and name not in _SHARED_BY_PRESETS}

    def pick(self, label: str, name: str, options: list[str]) -> None:
        st.selectbox(
            label,
            options,
            options.index(getattr(self.setup.settings, name)),
            lambda option: _LABELS.get(option, option),
            **self.controlled(name),
        )

    def number(self, label: str, name: str, least: float, most: float) -> None:
        step = 0.05 if isinstance(most, float) else 1
        value = type(most)(getattr(self.setup.settings, name))
        st.number_input(label, least, most, value, step, **self.controlled(name))


def _parts(controls: _Controls) -> None:
    settings, (left, middle, right) = controls.setup.settings, st.columns(3)
    with left:
        controls.pick("Rank by", "fitness", list(FITNESSES))
        st.selectbox(
            "Field",
            list(FIELDS),
            list(FIELDS).index(controls.setup.field),
            FIELDS.__getitem__,
            help="The fixed opponents that strategies are measured against.",
            **controls.controlled("field"),
        )
        controls.pick("Objective", "objective", [each.value for each in Objective])
        controls.number("Seed", "seed", 0, MOST_SEED)
        controls.number("Restart if stuck N generations (0: never)", "restart_after", 0, 10**6)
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
            **controls.controlled("mutations"),
        )
        controls.number("Mutation rate", "mutation_rate", 0.0, 1.0)
        st.toggle("Shake the winner", settings.shake, **controls.controlled("shake"))


def setup_controls(tab: Tab, comparing: bool) -> None:
    """Three presets in sight, and the others folded away with the settings."""
    controls = _Controls(tab, comparing)
    preset = preset_of(controls.setup.settings)
    if not comparing:
        st.segmented_control(
            "Main presets",
            _MAIN_PRESETS,
            default=preset if preset in _MAIN_PRESETS else None,
            required=preset in _MAIN_PRESETS,
            label_visibility="collapsed",
            **controls.controlled("preset", "main-preset"),
        )
    with st.popover("Settings"), st.container(width=900):
        with st.container(horizontal=True):
            if comparing:
                st.caption(
                    "The grey settings are not used here, because each preset has its own values."
                )
            else:
                index = list(PRESETS).index(preset) if preset else None
                binding = controls.controlled("preset")
                st.selectbox("Preset", list(PRESETS), index, placeholder="your own", **binding)
            start = list(_STARTS).index(controls.setup.start)
            binding = controls.controlled("start")
            st.selectbox("Start", list(_STARTS), start, _STARTS.__getitem__, **binding)
        _parts(controls)


def _population(tab: Tab) -> tuple[Strategy, ...]:
    if not tab.members:
        raise BlottoError(
            "this game has no strategies yet; add some on Set up, or choose "
            "settings that do not use the current population"
        )
    return tuple(tab.step.strategies)


def chosen_start(tab: Tab, setup: EvolveSetup) -> tuple[Strategy, ...]:
    """The strategies that an evolution starts from. None at all means random ones."""
    return _population(tab) if setup.start == "population" else ()


def chosen_field(tab: Tab, setup: EvolveSetup) -> Strategy | None:
    """None stands for the archetypes. Stops the page while an equilibrium is being found."""
    if setup.field == "population":
        return mixture(_population(tab))
    if setup.field == "class":
        if tab.document.tournament is None:
            raise BlottoError("there is no class yet; import one on the Tournament page")
        if tab.tournament.game.unnamed != tab.game.unnamed:
            raise BlottoError(
                "the tournament's class plays another game. On the Tournament page make it the "
                "population to breed, or choose another field under Settings."
            )
        return mixture(tab.tournament.strategies)
    if setup.field == "equilibrium":
        found = solved_equilibrium(tab.game, Objective(setup.settings.objective))
        if found and not found.exact:
            st.caption(f"The field is the best that the solver has reached. {nearness(found)}")
        return found.strategy if found else st.stop()
    return None
