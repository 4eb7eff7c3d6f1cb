"""How the shares of the population or the class move when winners spread."""

import random
from functools import partial
from typing import NamedTuple

import streamlit as st

from blotto_core.dynamics.leading_shares import HEAD_START, LeadingShares, moran_size
from blotto_core.game import Game, format_allocation, random_allocation
from blotto_core.strategy import Strategy
from blotto_core.tournament.standings import find_cycles
from blotto_ui.figures.charts.dynamics import orbit_figure, shares_figure
from blotto_ui.figures.style import clipped
from blotto_ui.state.tab import Tab
from blotto_ui.streamlit_compat import Container
from blotto_ui.tasks.solving import FollowShares
from blotto_ui.widgets.controls import choice, select, switch, whole_number
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.stage import on_stage

_HEIGHT = 390
_SOURCE = "dynamics-source"
_TRIED_FOR_A_CYCLE, _MOST_ROWS_SEARCHED = 100, 2_000
_LONGEST_TIME = 2_000
_EQUAL = -1
_LABELS = {"replicator": "Replicator", "moran": "Moran", "fictitious-play": "Fictitious play"}
_MODELS = {
    "replicator": "Replicator dynamics: a share grows while it wins more than half",
    "moran": "A Moran process: {size:,} individuals, whose births follow wins and luck",
    "fictitious play": "Fictitious play: each round answers all the play so far",
}


class _Players(NamedTuple):
    game: Game
    names: list[str]
    strategies: tuple[Strategy, ...]


def _first_cycle(tab: Tab, players: _Players) -> _Players | None:
    game, names, strategies = players
    cycles = tab.cache.get("a cycle", (game, strategies), lambda: find_cycles(game, strategies))
    if not cycles.examples:
        return None
    three = cycles.examples[0]
    return _Players(game, [names[n] for n in three], tuple(strategies[n] for n in three))


def _example_cycle(tab: Tab) -> _Players | None:
    """Three allocations of this game, out of a few random ones."""
    rng = random.Random(0)
    plays = dict.fromkeys(random_allocation(tab.game, rng) for _ in range(_TRIED_FOR_A_CYCLE))
    found = _first_cycle(tab, _Players(tab.game, [""] * len(plays), (*map(Strategy.pure, plays),)))
    return found and found._replace(names=["rock", "scissors", "paper"])


def _offer_cycle(tab: Tab, players: _Players) -> None:
    rows = sum(map(len, players.strategies))
    if rows <= _MOST_ROWS_SEARCHED and not (rows and _first_cycle(tab, players)):
        with st.container(horizontal=True, vertical_alignment="center"):
            choose = guarded_callback(partial(tab.choose, _SOURCE, "cycle"))
            st.button("Show a cycle", on_click=choose)
            st.caption("No three strategies here beat each other in a circle.")


def _chosen_players(tab: Tab, remarks: Container) -> _Players | str:
    sources = {"population": "the population"}
    sources |= {"class": "the class"} if tab.document.tournament else {}
    sources["cycle"] = "an example cycle"
    source = select("Who", sources, _SOURCE, label_visibility="collapsed", width=180)
    if source == "cycle":
        if not (players := _example_cycle(tab)):
            return "We found no cycle in this game. The lesson Why a cycle circles has one."
        rock, scissors, paper = (format_allocation(s.allocations[0]) for s in players.strategies)
        remarks.caption(
            f"Rock {rock} beats scissors {scissors}, which beats paper {paper}. Paper beats rock."
        )
        return players
    if source == "class":
        players = _Players(tab.tournament.game, tab.tournament.names, tab.tournament.strategies)
    else:
        members = tab.members
        players = _Players(tab.game, [m.name for m in members], tuple(m.strategy for m in members))
    with remarks:
        _offer_cycle(tab, players)
    return players if players.names else "This game has no strategies yet. Add some under Set up."


def dynamics_task(tab: Tab, remarks: Container) -> tuple[FollowShares, list[str]] | str:
    """Draws the controls. Returns the task and its members' names, or why there is none."""
    with on_stage(width="content"):
        model = choice("Model", _LABELS, "dynamics-model")
    if isinstance(players := _chosen_players(tab, remarks), str):
        return players
    with st.popover("Options"):
        if len(players.names) > 3 and switch("Only three that form a cycle", "dynamics-cycle"):
            if not (three := _first_cycle(tab, players)):
                return "There is no such cycle here. Switch that off under Options."
            players = three
        starts = {_EQUAL: "equal shares"} | {
            n: f"{HEAD_START} times the share for {name}" for n, name in enumerate(players.names)
        }
        # From equal shares, an even cycle would stand still.
        leader = select("Start", starts, "dynamics-start", 0 if len(starts) == 4 else _EQUAL)
        until = whole_number("Time", "dynamics-time", 100, min_value=1, max_value=_LONGEST_TIME)
        seed = 0
        if model == "moran":
            seed = whole_number("Seed", "dynamics-seed", 0, min_value=0, max_value=10**9)
    start = None if leader == _EQUAL else leader
    task = FollowShares(
        players.game.unnamed, players.strategies, model.replace("-", " "), until, start, seed
    )
    return task, players.names


def _ending(found: LeadingShares, names: list[str]) -> str:
    last = found.shares[-1]
    name = clipped(names[found.members[int(last.argmax())]], 30)
    return f"At time {found.times[-1]:,.0f}, {name} has {last.max():.0%}."


def show_dynamics(task: FollowShares, names: list[str]) -> None:
    if not (found := result_of(task)):
        return
    model = _MODELS[task.model].format(size=moran_size(len(names)))
    over_time = st.container()
    if len(names) == 3:
        triangle, over_time = st.columns([2, 3], gap="medium")
        with triangle:
            sentence = f"{model}. The nearer a corner, the larger that share."
            picture(orbit_figure(found, names), "orbit", _HEIGHT, sentence)
    with over_time:
        sentence = _ending(found, names) if len(names) == 3 else f"{model}. {_ending(found, names)}"
        picture(shares_figure(found, names), "shares", _HEIGHT, sentence)
