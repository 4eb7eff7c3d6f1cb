"""Finding an equilibrium, and verifying a strategy."""

import streamlit as st

from blotto_core import limits
from blotto_core.errors import counted
from blotto_core.formats.equilibrium_csv import format_equilibrium
from blotto_core.formats.nfg import format_nfg
from blotto_core.formats.strategy_file import format_strategy
from blotto_core.game import Game, Objective
from blotto_core.roster import Entry
from blotto_core.solve.response import describe_exploitability, format_gain
from blotto_core.strategy import Strategy
from blotto_ui.figures.charts.solutions import gap_figure
from blotto_ui.figures.charts.units import SPREAD_SENTENCE, TRIANGLE_STEPS, spread_figure, triangle
from blotto_ui.figures.tables import strategy_table
from blotto_ui.tasks.solving import Solving, Verify
from blotto_ui.widgets.display import download, title
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.solving import add_to_population, nearness, solved_equilibrium

_PICTURE_HEIGHT = 460


def _add_button(label: str, name: str, strategy: Strategy) -> None:
    entries = [Entry(name, strategy.rows)]
    st.button(
        label, icon=":material/add:", on_click=guarded_callback(add_to_population), args=(entries,)
    )


def draw_gaps(solving: Solving) -> None:
    gain = format_gain(solving.gaps[-1], 2)
    sentence = f"Still solving. Exploitability so far: at least {gain}. Cancel keeps the best."
    picture(gap_figure(solving.gaps), "gap", 400, sentence)


def show_equilibrium(game: Game, objective: Objective, beside: list[tuple[str, Strategy]]) -> None:
    shown = st.container()
    if not (found := solved_equilibrium(game, objective, draw_gaps)):
        return
    chart, details = shown.columns([3, 2], gap="medium")
    kind = found.kind
    with chart:
        picture(
            spread_figure(game, [*beside, (kind, found.strategy)]),
            "spread",
            _PICTURE_HEIGHT if found.exact else _PICTURE_HEIGHT - 60,
            f"{'A' if kind.startswith('near') else 'An'} {kind} for {objective}. "
            + (nearness(found) or SPREAD_SENTENCE),
        )
    with details:
        size, gap = counted(len(found.strategy), "allocation"), format_gain(found.exploitability, 2)
        title(f"{size}, exploitability {gap if found.exact else f'at least {gap}'}")
        st.html(strategy_table(game, found.strategy, 9 if found.exact else 7, weights=False))
        with st.container(horizontal=True):
            _add_button("Add to the population", f"{kind} ({objective})", found.strategy)
            download("CSV", lambda: format_equilibrium(found.strategy), f"{kind}.csv")
            download(".in", lambda: format_strategy(found.strategy), f"{kind}.in")
            if game.allocation_count <= limits.NFG_ALLOCATIONS.most:
                download("Game (.nfg)", lambda: format_nfg(game, objective), "blotto.nfg")


def show_verification(game: Game, objective: Objective, name: str, strategy: Strategy) -> None:
    if not (check := result_of(Verify(game.unnamed, strategy, objective))):
        return
    response = check.response
    shown, details = st.columns([3, 2], gap="medium")
    with details:
        (st.success if check.passed else st.warning)(check.reason)
        st.text(f"Exploitability: {describe_exploitability(response)}")
        if not check.passed:
            label = "Add this response to the population"
            _add_button(label, "best response", Strategy.pure(response.allocation))
        if game.battlefields != 3:
            st.html(strategy_table(game, strategy, 6, weights=False))
    marked = {} if check.passed else {"beats it": response.allocation}
    if game.battlefields == 3:
        with shown:
            which = "Every allocation" if game.units <= TRIANGLE_STEPS else "An even sample"
            sentence = f"{which}, coloured by its result against {name}. Blue beats it."
            picture(triangle(game, strategy, objective), "triangle", _PICTURE_HEIGHT, sentence)
    with details if game.battlefields == 3 else shown:
        picture(
            spread_figure(game, [(name, strategy)], marked),
            "beaten",
            280 if game.battlefields == 3 else _PICTURE_HEIGHT,
            check.reason,
            caption="",
        )
