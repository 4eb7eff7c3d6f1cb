import streamlit as st

from blotto_core.course_ga.history import narrate
from blotto_ui.figures.tables import operation_strip
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stage import Panel, side_by_side
from blotto_ui.widgets.stepping import operation_remarks
from pages.views.step_through.controls import operation_controls, playback_controls
from pages.views.step_through.pictures import VIEWS, what_happened

tab = current_tab()

with st.container(horizontal=True, vertical_alignment="center", key="transport"):
    playback_controls(tab)
headline(f"Step {tab.step_number} of {tab.last_step}", narrate(tab.history, tab.step_number))
operation_remarks(tab)
heading = side_by_side(Panel("What happened", what_happened), VIEWS, "trend", tab)
heading.html(operation_strip(tab.history, tab.step_number, 2))
operation_controls(tab)
