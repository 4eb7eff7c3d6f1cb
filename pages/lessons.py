from dataclasses import replace

import streamlit as st

from blotto_ui.widgets.display import headline
from blotto_ui.widgets.notices import intent
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stepping import back_and_next
from pages._slides import lesson_list, slide_picture

tab = current_tab()
lesson = tab.document.lesson

if lesson is None:
    headline("Lessons", "Each is a few slides, a sentence at a time. Pick one to begin.")
    lesson_list(tab)
else:
    slide = lesson.slides[tab.slide_number]
    with st.container(horizontal=True, vertical_alignment="center"):
        back_and_next(tab.turn_slides)
        st.text(f"{tab.slide_number + 1} of {len(lesson.slides)}", width="stretch")
        st.button(
            "All lessons",
            on_click=intent(tab.edit),
            args=(lambda document: replace(document, lesson=None),),
        )
    headline(lesson.title, slide.sentence)
    slide_picture(tab.history, slide)
