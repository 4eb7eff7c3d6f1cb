"""Who can be played against."""

from typing import NamedTuple

import streamlit as st

from blotto_core.game import Game, Objective
from blotto_core.solve.response import format_gain
from blotto_core.solve.solution import describe_nearness
from blotto_core.tournament.archetypes import archetypes
from blotto_core.tournament.match import Adaptive, Player
from blotto_core.two_sided import TwoSidedGame
from blotto_ui.figures.charts.units import spread_figure
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.solving import Solving
from blotto_ui.widgets.controls import select
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.solving import solved_equilibrium


class Option(NamedTuple):
    name: str
    player: Player | Objective
    """An objective stands for its equilibrium, which is found only if it is chosen."""
    kind: str
    """What to call it where there must be no student's name."""
    about: str = ""


def player_options(tab: Tab, game: Game) -> dict[str, Option]:
    """Who can play with that game's units."""
    options = {"equilibrium": Option("the equilibrium", Objective.WIN, "the equilibrium")}
    for player, about in (
        (Adaptive.CHASER, ": answers the last move"),
        (Adaptive.LEARNER, ": answers all moves so far"),
    ):
        options[player.value] = Option(player.value, player, player.value, about)
    for member in tab.members if game.units == tab.game.units else ():
        options[f"member {member.id}"] = Option(member.name, member.strategy, "a strategy of yours")
    for plan in archetypes(game):
        name = f"{plan.name} (archetype)"
        options[name] = Option(name, plan.strategy, name)
    return options


def choose_player(label: str, options: dict[str, Option], default: str | None = None) -> Option:
    labels = {key: option.name + option.about for key, option in options.items()}
    return options[select(label, labels, f"player {label}", default, label_visibility="collapsed")]


class Seated(NamedTuple):
    players: list[Player]
    remark: str
    """What the equilibrium's solution says about the match, if it plays."""


def seated(both: TwoSidedGame, players: list[Player | Objective]) -> Seated:
    """The last player is the opponent. Stops the page while an equilibrium is being found."""
    objective = next((each for each in players if isinstance(each, Objective)), None)
    if not objective:
        return Seated([each for each in players if not isinstance(each, Objective)], "")

    def draw(solving: Solving) -> None:
        if so_far := solving.solution(both.game.even_result(objective)):
            sentence = (
                f"The equilibrium is being worked out: exploitability at least "
                f"{format_gain(solving.gaps[-1], 2)} so far. Press Cancel to play against this."
            )
            habits = spread_figure(both.opponent, [("its habits", so_far.opponent)])
            picture(habits, "habits-so-far", 400, sentence)

    found = solved_equilibrium(both.game, objective, draw, both.opponent_units)
    found = found or st.stop()
    sides = (found.strategy, found.opponent)[-len(players) :]
    near = f"The equilibrium is not exact: exploitability {describe_nearness(found)}."
    remarks = [] if found.exact else [near]
    if both.opponent_units != both.game.units:
        about = "" if found.exact else "about "
        remarks.insert(0, f"At best play the first side wins {about}{found.value:.0%}.")
    pairs = zip(players, sides, strict=True)
    ready = [side if isinstance(each, Objective) else each for each, side in pairs]
    return Seated(ready, " ".join(remarks))
