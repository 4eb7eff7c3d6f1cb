"""The room against an opponent, and two players against each other."""

from typing import Any

import streamlit as st

from blotto_core.arena.archetypes import archetypes
from blotto_core.arena.match import Adaptive, Match, Player, duel, habits
from blotto_core.errors import BlottoError
from blotto_core.formats.text import parse_allocation, parse_whole, split_numbers
from blotto_core.game import Game, Objective, format_allocation, share_out
from blotto_core.solve.equilibrium import likely_objective
from blotto_core.solve.response import best_response, describe_exploitability
from blotto_core.strategy import Strategy
from blotto_ui.figures.ratings import running_average
from blotto_ui.figures.tables import battle_table
from blotto_ui.figures.units import spread_figure
from blotto_ui.session import remembered
from blotto_ui.widgets.background import in_background
from blotto_ui.widgets.display import chart, title
from blotto_ui.widgets.notices import show_error
from blotto_ui.widgets.solving import solved_equilibrium
from blotto_ui.worker import once
from blotto_ui.workspace import Workspace

_MOST_BOXES = 12
_OUTCOMES = {0: "the room loses", 0.5: "a draw", 1: "the room wins"}


def player_options(workspace: Workspace) -> list[tuple[str, Player | Objective]]:
    """An objective stands for its equilibrium, which is found only if it is chosen."""
    objective = likely_objective(workspace.game)
    return [
        (f"the equilibrium ({objective})", objective),
        ("the chaser: answers the last move", Adaptive.CHASER),
        ("the learner: answers all moves so far", Adaptive.LEARNER),
        *zip(workspace.step.names, workspace.step.strategies, strict=True),
        *((f"{plan.name} (archetype)", plan.strategy) for plan in archetypes(workspace.game)),
    ]


def choose_player(
    label: str, options: list[tuple[str, Player | Objective]], default: int = 0
) -> tuple[str, Player | Objective]:
    chosen = st.selectbox(
        label,
        range(len(options)),
        default,
        lambda n: options[n][0],
        key=f"player-{label}",
        persist_state="session",
        label_visibility="collapsed",
    )
    name, player = options[chosen]
    return player.value if isinstance(player, Adaptive) else name, player


def ready(game: Game, players: list[Player | Objective]) -> list[Player]:
    """The players with the equilibrium filled in. Stops the page while that is being found."""
    objective = next((each for each in players if isinstance(each, Objective)), None)
    if objective == Objective.SCORE:
        st.caption("This game is too large to solve for wins. Its equilibrium for points can lose.")
    found = solved_equilibrium(game, objective) if objective else None
    return [
        (found or st.stop()).strategy if isinstance(each, Objective) else each for each in players
    ]


def _typed_move(game: Game) -> str:
    opening, key = share_out(game.units, game.values), f"move-{hash(game)}"
    if game.battlefields > _MOST_BOXES:
        return st.text_input(
            "Your units", " ".join(map(str, opening)), key=key, persist_state="session"
        )
    counts = [
        # Unbounded, as a box that refuses a number goes on showing it while the old one is played.
        st.number_input(
            f"#{battlefield + 1} worth {value:,}",
            value=count,
            key=f"{key}-{battlefield}",
            persist_state="session",
            width=86 if game.battlefields > 5 else 140,
        )
        for battlefield, (value, count) in enumerate(zip(game.values, opening, strict=True))
    ]
    return " ".join(map(str, counts))


def _afterwards(match: Match) -> None:
    play = habits(match.moves)
    if results := in_background(
        "room", (once, (best_response, match.game, play)), quick=match.game.allocation_count < 10**5
    ):
        response = results[0]
        st.text(
            f"{format_allocation(response.allocation)} would have won {response.payoff:.0%} "
            f"against your moves.\nExploitability: {describe_exploitability(response)}"
        )
        chart(
            spread_figure(match.game, [("the room", play)], {"beats it": response.allocation}),
            "room",
            190,
        )


def room_match(game: Game, name: str, opponent: Player, seed: int) -> None:
    match = remembered("match", (game, opponent, seed), lambda: Match(game, opponent, seed))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        move = _typed_move(game)
        pressed = st.button("Play the round", type="primary")
        left = game.units - sum(map(parse_whole, split_numbers(move)))
        st.metric("Units left", f"{left:,}", width="content")
    if pressed:
        try:
            match.play(parse_allocation(move, game))
        except BlottoError as error:
            show_error(error)
    if not match.rounds:
        title("The opponent has made its choice. Spend your units and play.")
        if isinstance(opponent, Strategy):
            chart(spread_figure(game, [("its habits", opponent)]), "habits", 350)
        return
    battle, score = st.columns([3, 2], gap="medium")
    with score:
        played, won = len(match.rounds), float(sum(each.battle.result for each in match.rounds))
        due = sum(each.expected for each in match.rounds)
        title(f"Score {won:g} to {played - won:g}; expected {due:.2f} to {played - due:.2f}")
        chart(running_average(match.rounds, settled=False), "score", 350)
    with battle:
        last = match.rounds[-1].battle
        outcome = _OUTCOMES[float(last.result)]
        title(f"Round {played}: {outcome}. The opponent has chosen its next move.")
        st.html(f'<div class="large">{battle_table(last, ("the room", name))}</div>')
        with st.container(horizontal=True, vertical_alignment="center"):
            review = st.toggle("How exploitable were we?")
            st.button("New match", on_click=match.restart)
        if review:
            _afterwards(match)


def machine_match(game: Game, players: list[Player], rounds: int, seed: int) -> None:
    settled = all(isinstance(each, Strategy) for each in players)

    def draw(played: list[Any]) -> None:
        chart(running_average(played, settled), "duel", 460)

    if results := in_background(
        "duel", (duel, (game, *players, rounds, seed)), settled and rounds <= 500, draw
    ):
        draw(results)
        st.caption("The first player's share of the wins, a draw counting half.")
