"""One request from a student's page, with their work in it."""

import base64
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from blotto_core.course_ga.operations import format_operations
from blotto_core.errors import BlottoError
from blotto_core.rules import Course
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.saved_file import decode_workspace, encode_workspace
from blotto_ui.course_site.markup import button, paragraph
from blotto_ui.samples import opening_sample
from blotto_ui.state.cache import Cache
from blotto_ui.state.packing import DAMAGE
from blotto_ui.state.tab import Tab
from blotto_ui.state.visitor import View


@dataclass
class Reply:
    fields: dict[str, str] = field(default_factory=dict)
    """Those that changed, for the page to show and keep."""
    panels: dict[str, str] = field(default_factory=dict)
    """HTML, by the id of its element."""
    download: tuple[str, str] | None = None
    """A file's name, and its bytes in Base64."""
    view: str = ""
    """Another address to go to."""


class Visit(Tab):
    """The dashboard's tab with no store: the page keeps every field, and sends them each time."""

    def __init__(self, course: Course, examples: dict[str, str]) -> None:
        self.course, self.examples, self.cache, self._latest = course, examples, Cache(), None
        self.offers: list[Callable[[], object]] = []
        self._saved: str | None = None

    def begin(self, fields: dict[str, str]) -> None:
        """Take up the work as the page has it."""
        self.fields, self.reply = fields, Reply()
        self.view = View(step=max(self.number("step", 1), 0))
        if (saved := fields.get("workspace", "")) == self._saved:
            return
        try:
            document = decode_workspace(saved.encode()).document if saved else None
            self.document = (document or Document(opening_sample())).with_course(self.course)
        except DAMAGE as error:
            cause = f" ({error})" if isinstance(error, BlottoError) else ""
            raise BlottoError(
                f"the work that this browser kept does not fit this site any more{cause}. To "
                "start again, press Erase my work, at the bottom of the page"
            ) from None
        self._saved = saved

    def text(self, name: str) -> str:
        """A field, which is empty until something is typed or chosen."""
        return self.fields.get(name, "")

    def number(self, name: str, default: int) -> int:
        """A field that only the page's own controls set."""
        return int(text) if (text := self.text(name)).isdecimal() else default

    def keep(self, name: str, value: object) -> None:
        """Set a field."""
        self.fields[name] = self.reply.fields[name] = str(value)

    def notify(self, message: str, may_name: bool = False) -> None:
        """Add a line under the run's inputs. The site never hides names."""
        self._add_notice(paragraph(message, "note"))

    def notify_error(self, message: str, may_name: bool = False) -> None:
        self._add_notice(paragraph(message, "error"))

    def offer(self, label: str, action: Callable[[], object], may_name: bool = False) -> None:
        """Add a button there."""
        self._add_notice(button(label, "offer", len(self.offers)))
        self.offers.append(action)

    def _add_notice(self, html: str) -> None:
        self.reply.panels["notices"] = self.reply.panels.get("notices", "") + html

    def download(self, name: str, data: bytes) -> None:
        """Have the browser save a file."""
        self.reply.download = name, base64.b64encode(data).decode()

    @property
    def run_boxes(self) -> dict[str, str]:
        """The run's values and operations, as their boxes show them."""
        values = " ".join(map(str, self.game.values))
        return {"values": values, "operations": format_operations(self.run.operations)}

    def describe_run(self, is_changed: bool = True) -> None:
        """Fill the boxes for values and operations. A refused text stays until the run changes."""
        for name, text in self.run_boxes.items():
            if is_changed or name not in self.fields:
                self.keep(name, text)

    def catch_up(self) -> None:
        """`begin` has done it."""

    def edit(self, change: Callable[[Document], Document], step: int | None = None) -> None:
        changed = change(self.document)
        document = replace(changed, lesson=None).with_course(self.course)
        if document.run.entries:
            self._history_of(document.run)  # Refuses before anything is kept.
        if changed.course != self.course:
            self.notify("Your files have other rules. This site always uses its course's rules.")
        self.document, self._saved = document, encode_workspace(Workspace(document)).decode()
        self.keep("workspace", self._saved)
        self.describe_run()
        if step is not None:
            self.go_to(step)

    def set_view(self, **changes: Any) -> None:
        self.view = replace(self.view, step=changes.get("step", self.view.step))
        self.keep("step", self.view.step)
