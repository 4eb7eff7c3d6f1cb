import streamlit as st

from blotto_ui import session
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.operations import undo_button
from blotto_ui.widgets.transport import back_and_next
from pages._slides import lesson_list, slide_picture

workspace = session.current()
lesson = workspace.saved.lesson

if lesson is None:
    with st.container(horizontal=True, vertical_alignment="center"):
        headline("Lessons", "Each is a few slides, a sentence at a time. Pick one to begin.")
        undo_button(workspace)
    lesson_list(workspace)
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        back_and_next(workspace.turn_slides)
        st.text(f"{lesson.slide + 1} of {len(lesson.slides)}", width="stretch")
        st.button("All lessons", on_click=workspace.leave_lesson)
    headline(lesson.title, lesson.slides[lesson.slide].sentence)
    slide_picture(workspace.history, lesson.slides[lesson.slide])
