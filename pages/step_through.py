import streamlit as st

from blotto_core.course_ga.history import narrate
from blotto_ui.figures.tables import operation_strip
from blotto_ui.widgets.controls import choice, select
from blotto_ui.widgets.display import headline, presenting
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stage import on_stage
from blotto_ui.widgets.stepping import back_and_next, operation_remarks
from pages.views.step_through.controls import operation_controls, transport
from pages.views.step_through.pictures import VIEWS, what_happened

tab = current_tab()
history, now = tab.history, tab.step_number
title = f"Step {now} of {tab.last_step}"

if presenting():
    back_and_next(tab.move)
    headline(title, narrate(history, now))
    views = {"What happened": what_happened} | VIEWS
    with on_stage():
        labels = {name: name for name in views}
        view = select("View", labels, "presented-view", label_visibility="collapsed", width=250)
        st.html(operation_strip(history, now, 3))
    views[view](tab)
else:
    with st.container(horizontal=True, vertical_alignment="center", key="transport"):
        transport(tab)
    headline(title, narrate(history, now))
    operation_remarks(tab)
    happened, beside = st.columns([5, 6], gap="medium")
    with happened:
        st.html(operation_strip(history, now, 2))
        what_happened(tab)
    with beside:
        VIEWS[choice("View", list(VIEWS), "trend")](tab)
    operation_controls(tab)
