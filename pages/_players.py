"""Who can be played against."""

from typing import NamedTuple

import streamlit as st

from blotto_core.arena.archetypes import archetypes
from blotto_core.arena.match import Adaptive, Player
from blotto_core.game import Game, Objective
from blotto_core.solve.equilibrium import likely_objective
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import select
from blotto_ui.widgets.solving import solved_equilibrium


class Option(NamedTuple):
    name: str
    player: Player | Objective
    """An objective stands for its equilibrium, which is found only if it is chosen."""
    kind: str
    """What to call it where there must be no student's name."""
    about: str = ""


def player_options(tab: Tab) -> dict[str, Option]:
    objective = likely_objective(tab.game)
    equilibrium = f"the equilibrium ({objective})"
    options = {"equilibrium": Option(equilibrium, objective, equilibrium)}
    for player, about in (
        (Adaptive.CHASER, ": answers the last move"),
        (Adaptive.LEARNER, ": answers all moves so far"),
    ):
        options[player.value] = Option(player.value, player, player.value, about)
    for member in tab.members:
        options[f"member {member.id}"] = Option(member.name, member.strategy, "a strategy of yours")
    for plan in archetypes(tab.game):
        name = f"{plan.name} (archetype)"
        options[name] = Option(name, plan.strategy, name)
    return options


def choose_player(label: str, options: dict[str, Option], default: str | None = None) -> Option:
    labels = {key: option.name + option.about for key, option in options.items()}
    return options[select(label, labels, f"player {label}", default, label_visibility="collapsed")]


def ready(game: Game, players: list[Player | Objective]) -> list[Player]:
    """The players with the equilibrium filled in. Stops the page while that is being found."""
    objective = next((each for each in players if isinstance(each, Objective)), None)
    if objective == Objective.SCORE:
        st.caption("This game is too large to solve for wins. Its equilibrium for points can lose.")
    found = solved_equilibrium(game, objective) if objective else None
    return [
        (found or st.stop()).strategy if isinstance(each, Objective) else each for each in players
    ]
