from blotto_ui.widgets.session import current_tab
from pages.views.lessons.editor import lesson_editor
from pages.views.lessons.practice import PRACTISING, show_practice
from pages.views.lessons.slides import lesson_list, slide_show

tab = current_tab()

if tab.lesson:
    slide_show(tab, tab.lesson)
elif tab.edited_lesson:
    lesson_editor(tab, tab.edited_lesson)
elif tab.chosen(PRACTISING, False):
    show_practice(tab)
else:
    lesson_list(tab)
