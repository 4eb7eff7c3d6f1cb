"""The run's inputs, which #run and #check share: files, a command, values and operations."""

from collections.abc import Callable, Iterable
from typing import Any

from blotto_core.course_ga.operations import operation_label, parse_operations
from blotto_core.errors import BlottoError
from blotto_core.formats.command import typed_words
from blotto_core.formats.exports import command_of
from blotto_core.formats.text import decode, parse_values
from blotto_core.workspace.saved_file import decode_workspace
from blotto_ui.course_site.markup import listing, paragraph
from blotto_ui.course_site.visit import Visit
from blotto_ui.state.commands import load_command, parse_run_command
from blotto_ui.state.uploads import (
    Files,
    course_files,
    is_kit_results,
    load_run,
    open_whole,
    take_uploads,
)

_MOST_SKIPPED_SHOWN = 3


def _take_results(visit: Visit, name: str, data: bytes) -> None:
    from blotto_check.program.kit import parse_results  # Slow to import.

    parse_results(data, name)  # A wrong file must not replace a good one.
    visit.keep("results", decode(data, name))
    visit.keep("mode", "program")
    visit.reply.view = "check"


def take_files(
    visit: Visit, sent: Iterable[Any], sift: Callable[[Visit, Files], Files] | None = None
) -> None:
    """Each goes where it belongs. `sift` takes any that the view has a use for."""
    files = [(name, bytes(data)) for name, data in sent]
    visit.keep("cancelled", "")
    for file in [file for file in files if is_kit_results(*file)]:
        files.remove(file)
        _take_results(visit, *file)
    if open_whole(visit, files):
        visit.notify("Loaded the run, with its values, files and operations.")
        return
    for file in course_files(files):
        files.remove(file)
        visit.notify(f"We did not read {file[0]}. This site always uses its course's rules.")
    if files := sift(visit, files) if sift else files:
        try:
            take_uploads(visit, visit, files)
        except OSError:
            # Workbooks are read by a child process, which a browser cannot start.
            raise BlottoError("this site cannot read Excel files; save the sheet as CSV") from None


def _take_offer(visit: Visit, number: str) -> None:
    offers, visit.offers = visit.offers, []
    if int(number) >= len(offers):
        raise BlottoError("that choice is no longer open; add the files again")
    offers[int(number)]()


def _load_command(visit: Visit, text: str) -> None:
    if text.strip():
        visit.notify(load_command(visit, *parse_run_command(text)))


def _open_example(visit: Visit, title: str) -> None:
    if title in visit.examples:
        load_run(visit, decode_workspace(visit.examples[title].encode()).document.run)
        visit.keep("example", "")
        if visit.document.spare:
            visit.notify("Your own files are kept. To use them again, paste a command.")


def _set_values(visit: Visit, text: str) -> None:
    visit.edit(lambda document: document.with_values(parse_values(text)))


def _set_operations(visit: Visit, text: str) -> None:
    visit.set_operations(lambda _: parse_operations(typed_words(text)))


def with_new_notices(handle: Callable[[Visit, Any], None]) -> Callable[[Visit, Any], None]:
    """The handler, which now also clears what was said about earlier input."""

    def clear_and_handle(visit: Visit, value: Any) -> None:
        visit.reply.panels.setdefault("notices", "")
        handle(visit, value)

    return clear_and_handle


def _command_in_force(visit: Visit) -> str:
    if not visit.members:
        return paragraph("This game has no strategies yet. Add your .in files.", "note")
    about = "This is an example. Add your own files to replace it."
    parts = [listing(str(command_of(visit.run_to(visit.last_step))))]
    if not visit.document.own_entries:
        parts.append(paragraph(about, "muted"))
    for name, text in visit.run_boxes.items():
        # What was typed there was refused, or cancelled.
        if visit.text(name) != text:
            unused = f"This command does not use the {name} that you typed."
            parts.append(paragraph(f"{unused} To try again, press Enter in that box.", "muted"))
    for number in visit.history.skipped[:_MOST_SKIPPED_SHOWN]:
        label = operation_label(number, visit.run.operations[number - 1])
        skipped = f"We skipped {label}, because {visit.history.steps[number].refusal}."
        parts.append(paragraph(skipped, "error"))
    return "".join(parts)


PANELS = {"command_in_force": _command_in_force}
EVENTS = {
    "files": with_new_notices(take_files),
    "offer": with_new_notices(_take_offer),
    "command": with_new_notices(_load_command),
    "example": with_new_notices(_open_example),
    "values": with_new_notices(_set_values),
    "operations": with_new_notices(_set_operations),
}
