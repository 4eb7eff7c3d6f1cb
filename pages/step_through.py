import streamlit as st

from blotto_core.genetic.history import ancestry
from blotto_core.genetic.narration import narrate
from blotto_ui.figures.family import MOST_RELATIVES, family_tree
from blotto_ui.figures.heatmap import MOST_CLICKABLE, step_heatmap
from blotto_ui.figures.movement import step_picture
from blotto_ui.figures.tables import operation_strip
from blotto_ui.figures.timeline import fitness_lines, variety
from blotto_ui.widgets.controls import (
    choice,
)
from blotto_ui.widgets.display import chart, headline, presenting, title
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stepping import operation_remarks
from pages._exploitability import exploitability_view
from pages._operations import operation_controls
from pages._transport import transport

tab = current_tab()
history, now, step = tab.history, tab.step_number, tab.step

with st.container(horizontal=True, vertical_alignment="center", key="transport"):
    transport(tab)
    if presenting():
        with st.popover("Operations"):
            operation_controls(tab)

headline(f"Step {now} of {tab.last_step}", narrate(history, now))
with st.container(horizontal=True, vertical_alignment="center"):
    st.html(operation_strip(history, now), width="content")
    operation_remarks(tab)

height = 430 if presenting() else 380
happened, matchups, trend = st.columns([4, 4, 5], vertical_alignment="bottom")
with happened:
    title("What happened" if step.kind else "The population")
    chart(step_picture(history.steps[max(now - 1, 0)], step), "movement", height)
with matchups:
    binned = len(step.members) > MOST_CLICKABLE
    title("Expected wins, in blocks" if binned else "Expected wins, row against column")
    chart(step_heatmap(step), "heatmap", height)
with trend:
    view = choice("View", ["Fitness", "Variety", "Family", "Exploitability"], "trend")
    if view == "Fitness":
        chart(fitness_lines(history, now), "fitness", height - 10)
    elif view == "Variety":
        chart(variety(history, now), "variety", height - 10)
    elif view == "Exploitability":
        exploitability_view(tab)
    else:
        best = [step.members[position] for position in step.ranking[: MOST_RELATIVES // 2]]
        meaning = "alive" if len(best) == len(step.members) else f"the top {len(best)}"
        chart(family_tree(ancestry(best, MOST_RELATIVES), best, meaning), "family", height - 10)

if not presenting():
    operation_controls(tab)
