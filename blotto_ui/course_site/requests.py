"""What the browser's Python does: take the page's events, and draw the panels of one view.

A view is a module in `views`. `PANELS` maps an element's id to the function that draws it.
"""

import json
import traceback
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from blotto_core.errors import BlottoError
from blotto_core.formats.course_file import parse_course
from blotto_ui.course_site.markup import paragraph
from blotto_ui.course_site.visit import Reply, Visit

_VIEWS = "blotto_ui.course_site.views"


def _message(error: Exception) -> str:
    """A fault of ours must not lose the other events. Its details go to the browser's console."""
    if isinstance(error, BlottoError):
        return str(error)
    traceback.print_exception(error)
    return (
        "Something went wrong here. Your work is kept. If your input is large, try a smaller one."
    )


class Site:
    def __init__(self, course_text: str, examples: dict[str, str]) -> None:
        self._visit = Visit(parse_course(course_text, "course.toml"), examples)

    def respond(self, view: str, fields: dict[str, str], events: Iterable[Any]) -> Reply:
        """An event is the view that it happened in, a control's name, and a value."""
        visit = self._visit
        try:
            visit.begin(fields)
        except BlottoError as error:
            return Reply(panels={"fault": paragraph(str(error), "error")})
        visit.reply.panels["fault"] = ""
        visit.describe_run(is_changed=False)
        for origin, name, value in events:
            # Imported only now, so that the first view is ready sooner.
            if handle := import_module(f"{_VIEWS}.{origin}").EVENTS.get(name):
                try:
                    handle(visit, value)
                except Exception as error:
                    visit.notify_error(_message(error))
        for name, draw in import_module(f"{_VIEWS}.{visit.reply.view or view}").PANELS.items():
            try:
                visit.reply.panels[name] = draw(visit)
            except Exception as error:
                visit.reply.panels[name] = paragraph(_message(error), "error")
        return visit.reply

    def respond_in_json(self, view: str, fields: dict[str, str], events: Iterable[Any]) -> str:
        """For worker.js."""
        return json.dumps(vars(self.respond(view, fields, events)))
