"""The two halves of the Equilibrium page."""

import streamlit as st

from blotto_core import limits
from blotto_core.errors import counted
from blotto_core.formats.equilibrium_csv import format_equilibrium
from blotto_core.formats.nfg import format_nfg
from blotto_core.formats.strategy_file import format_strategy
from blotto_core.game import Objective
from blotto_core.solve.equilibrium import DEFAULT_TOLERANCE, is_quick
from blotto_core.solve.response import describe_exploitability, format_gain
from blotto_core.solve.verification import verify
from blotto_core.strategy import Strategy
from blotto_ui.figures.tables import strategy_table
from blotto_ui.figures.units import TRIANGLE_STEPS, spread_figure, triangle
from blotto_ui.widgets.background import in_background
from blotto_ui.widgets.display import chart, download, title
from blotto_ui.widgets.solving import add_button, solved_equilibrium
from blotto_ui.worker import once
from blotto_ui.workspace import Workspace

_PICTURE_HEIGHT = 460
_QUICK_ROWS = 2_000


def show_equilibrium(
    workspace: Workspace, objective: Objective, name: str, other: Strategy
) -> None:
    game = workspace.game
    if not (found := solved_equilibrium(game, objective, show_gap=True)):
        return
    picture, details = st.columns([3, 2], gap="medium")
    with picture:
        chart(
            spread_figure(game, [(name, other), ("equilibrium", found.strategy)]),
            "spread",
            _PICTURE_HEIGHT,
        )
        st.caption("The longer a bar, the more often that battlefield gets that many units.")
    with details:
        size, gap = counted(len(found.strategy), "allocation"), format_gain(found.exploitability, 2)
        title(f"{size}, exploitability {gap}")
        st.html(strategy_table(game, found.strategy, 9, weights=False))
        add_button(workspace, "Add to the population", f"equilibrium ({objective})", found.strategy)
        with st.container(horizontal=True):
            download("CSV", lambda: format_equilibrium(found.strategy), "equilibrium.csv")
            download(".in", lambda: format_strategy(found.strategy), "equilibrium.in")
            if game.allocation_count <= limits.NFG_ALLOCATIONS.most:
                download("Game (.nfg)", lambda: format_nfg(game, objective), "blotto.nfg")


def show_verification(
    workspace: Workspace, objective: Objective, name: str, strategy: Strategy
) -> None:
    game = workspace.game
    task = once, (verify, game, strategy, objective, DEFAULT_TOLERANCE)
    if not (
        results := in_background(
            "verify", task, is_quick(game, objective) and len(strategy) <= _QUICK_ROWS
        )
    ):
        return
    check = results[0]
    response = check.response
    picture, details = st.columns([3, 2], gap="medium")
    with details:
        (st.success if check.passed else st.warning)(check.reason)
        st.text(f"Exploitability: {describe_exploitability(response)}")
        if not check.passed:
            label = "Add this response to the population"
            add_button(workspace, label, f"beats {name}", Strategy.pure(response.allocation))
        if game.battlefields != 3:
            st.html(strategy_table(game, strategy, 6, weights=False))
    marked = {} if check.passed else {"beats it": response.allocation}
    if game.battlefields == 3:
        with picture:
            chart(triangle(game, strategy, objective), "triangle", _PICTURE_HEIGHT)
            shown = "Every allocation" if game.units <= TRIANGLE_STEPS else "An even sample"
            st.caption(
                f"{shown}, coloured by its result against the chosen strategy. Blue beats it."
            )
    with details if game.battlefields == 3 else picture:
        chart(
            spread_figure(game, [(name, strategy)], marked),
            "beaten",
            280 if game.battlefields == 3 else _PICTURE_HEIGHT,
        )
