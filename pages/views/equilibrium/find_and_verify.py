"""Finding an equilibrium, and verifying a strategy."""

from functools import partial

import streamlit as st

from blotto_core import limits
from blotto_core.errors import counted
from blotto_core.formats.equilibrium_csv import format_equilibrium
from blotto_core.formats.nfg import format_nfg
from blotto_core.formats.strategy_file import format_strategy
from blotto_core.game import Game, Objective
from blotto_core.roster import Entry
from blotto_core.solve.response import describe_exploitability, format_gain
from blotto_core.solve.small_program import SHOWN_ALLOCATIONS, is_small, small_program
from blotto_core.strategy import Strategy
from blotto_ui.figures.charts.solutions import earnings_figure, gap_figure
from blotto_ui.figures.charts.units import SPREAD_SENTENCE, TRIANGLE_STEPS, spread_figure, triangle
from blotto_ui.figures.drawings.linear_program import PROGRAM_STEPS
from blotto_ui.figures.tables import strategy_table
from blotto_ui.tasks.solving import Solving, Verify
from blotto_ui.widgets.display import download, title
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.solving import SolutionSoFar, add_to_population, nearness, solved_equilibrium
from blotto_ui.widgets.stage import Panel, panels_on_show

GOALS = {Objective.WIN: "games won", Objective.SCORE: "points", Objective.LOTTERY: "lottery points"}
_COLUMNS = "Each column is a battlefield, with a bar for each number of units."
_PICTURE_HEIGHT = 420


def _add_button(label: str, name: str, strategy: Strategy) -> None:
    entries = [Entry(name, strategy.rows)]
    st.button(
        label, icon=":material/add:", on_click=guarded_callback(add_to_population), args=(entries,)
    )


def draw_gaps(solving: Solving) -> None:
    gain = format_gain(solving.gaps[-1], 2)
    sentence = f"Still solving. Exploitability so far: at least {gain}. Cancel keeps the best."
    picture(gap_figure(solving.gaps), "gap", 400, sentence)


def _downloads(game: Game, objective: Objective, found: SolutionSoFar) -> None:
    with st.popover("Download"):
        download("CSV", lambda: format_equilibrium(found.strategy), f"{found.kind}.csv")
        download("Strategy (.in)", lambda: format_strategy(found.strategy), f"{found.kind}.in")
        if game.allocation_count <= limits.NFG_ALLOCATIONS.most:
            download("Game (.nfg)", lambda: format_nfg(game, objective), "blotto.nfg")


def _result(game: Game, objective: Objective, beside: list[tuple[str, Strategy]]) -> str:
    """Draws the solve, and returns what may be claimed of it."""
    shown, goal = st.container(), GOALS[objective]
    if not (found := solved_equilibrium(game, objective, draw_gaps)):
        return f"We are looking for the safest mixture of allocations on {goal}."
    chart, details = shown.columns([3, 2], gap="medium")
    kind = found.kind
    with chart:
        picture(
            spread_figure(game, [*beside, (kind, found.strategy)]),
            "spread",
            _PICTURE_HEIGHT if found.exact else _PICTURE_HEIGHT - 70,
            f"{'A' if kind.startswith('near') else 'An'} {kind} for {objective}. "
            + f"{nearness(found) or _COLUMNS} {SPREAD_SENTENCE}",
        )
    with details:
        size, gap = counted(len(found.strategy), "allocation"), format_gain(found.exploitability, 2)
        if not found.exact:
            gap = f"at least {gap}"
        elif 0 < found.exploitability < 5e-7:
            gap = "0, to six decimals"
        title(f"{size}, exploitability {gap}")
        st.caption("Exploitability is what the best response gains above an even result.")
        st.html(strategy_table(game, found.strategy, 7 if found.exact else 6, weights=False))
        with st.container(horizontal=True):
            _add_button("Add to the population", f"{kind} ({objective})", found.strategy)
            _downloads(game, objective, found)
    if found.exact:
        return f"Even an opponent who knows this mixture cannot beat it on {goal}."
    return f"The safest mixture that we found on {goal}. It is not an exact equilibrium."


def show_equilibrium(game: Game, objective: Objective, beside: list[tuple[str, Strategy]]) -> str:
    """The result or, for a small game, a step of its linear program. Returns the headline."""
    claims = [f"How a linear program finds the safest mixture on {GOALS[objective]}."]

    def draw_step(name: str) -> None:
        step = PROGRAM_STEPS[name]
        picture(step.draw(small_program(game, objective)), name, _PICTURE_HEIGHT, step.sentence)

    if not is_small(game):
        claim = _result(game, objective, beside)
        st.caption(
            f"For a game of up to {SHOWN_ALLOCATIONS.most} allocations, such as 2 units on values "
            "4 3 2, this page also shows the linear program step by step."
        )
        return claim
    panels = {"result": Panel("Result", lambda: claims.append(_result(game, objective, beside)))}
    panels |= {key: Panel(s.label, partial(draw_step, key)) for key, s in PROGRAM_STEPS.items()}
    for panel in panels_on_show("Steps", panels, "program-step"):
        panel.draw()
    return claims[-1]


def show_verification(game: Game, objective: Objective, name: str, strategy: Strategy) -> None:
    if not (check := result_of(Verify(game.unnamed, strategy, objective))):
        return
    response, height = check.response, _PICTURE_HEIGHT - 40
    shown, details = st.columns([3, 2], gap="medium")
    with details:
        (st.success if check.passed else st.warning)(check.reason)
        st.text(f"Exploitability: {describe_exploitability(response)}")
        if not check.passed:
            label = "Add this response to the population"
            _add_button(label, "best response", Strategy.pure(response.allocation))
        st.html(strategy_table(game, strategy, 6, weights=False))

    def earnings() -> None:
        inputs = game, strategy, objective, response.allocation
        chart = current_tab().cache.get("earnings", inputs, lambda: earnings_figure(*inputs))
        sentence = (
            f"Each bar is what one allocation earns against {name}. Against an equilibrium, no bar "
            "is above the line."
        )
        picture(chart, "earnings", height, sentence)

    def units() -> None:
        label = "best found" if check.passed is None else "beats it"
        marked = {} if check.passed else {label: response.allocation}
        chart = spread_figure(game, [(name, strategy)], marked)
        picture(chart, "beaten", height, check.reason, caption=SPREAD_SENTENCE)

    def corners() -> None:
        which = "Every allocation" if game.units <= TRIANGLE_STEPS else "An even sample"
        sentence = f"{which}, coloured by its result against {name}. The blue ones beat it."
        picture(triangle(game, strategy, objective), "triangle", height, sentence)

    panels = {"earnings": Panel("Earnings", earnings), "units": Panel("Units", units)}
    if game.battlefields == 3:
        panels["triangle"] = Panel("Triangle", corners)
    with shown:
        for panel in panels_on_show("Picture", panels, "verify-picture"):
            panel.draw()
