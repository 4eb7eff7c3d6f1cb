"""Where things are, and the inputs that many tests share."""

import subprocess
import sys
import tempfile
from pathlib import Path

from blotto_core import Game, Strategy
from blotto_core.course_ga.operations import format_operations
from blotto_core.formats.command import parse_command
from blotto_core.formats.exports import entry_files
from blotto_core.roster import Entry, Roster
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.saved_file import format_link
from tests import forked, naive
from tests.student import Student

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
RIDDLER = ROOT.parent / "shared" / "data" / "riddler"
RUN_CASES = sorted(path.parent.name for path in CASES.glob("*/args"))
OLD_ADDRESSES = {"export": "save", "archetypes": "tournament"}
PAGES = sorted({path.stem for path in (ROOT / "pages").glob("[a-z]*.py")} - set(OLD_ADDRESSES))

GAME = Game([4, 3, 2, 1], 10)
A = Strategy([((4, 2, 2, 2), 4), ((5, 5, 0, 0), 2)])
B = Strategy([((1, 2, 4, 3), 3), ((5, 0, 4, 1), 3)])

HOSTILE_NAMES = [
    "**bold** `code` :red[x] $x$",
    "![image](missing.png)",
    "<img src=x onerror=document.title='ran'>",
    "</script><b>tag</b> %{x}",
    "=1+1",
    "../../up",
    "-o; echo $HOME",
]


def roster(game, names, strategies):
    pairs = zip(names, strategies, strict=True)
    return Roster(game, tuple(Entry(name, strategy.rows) for name, strategy in pairs))


def case_arguments(name):
    return (CASES / name / "args").read_text().split()


def case_run(name):
    return parse_command(case_arguments(name)).load(lambda f: (CASES / name / f).read_bytes())


def case_output(name):
    return (CASES / name / "expected").read_text()


def script(name):
    return str(Path(sys.executable).parent / name)


def command(name, *arguments, cwd=None, stdin=b"", start=forked.start):
    """Run one of our commands to its end. With `start=subprocess.Popen`, it starts from nothing."""
    words = [script(name), *map(str, arguments)]
    with tempfile.TemporaryDirectory() as folder:
        given, printed, errors = (Path(folder, each) for each in ("in", "out", "errors"))
        given.write_bytes(stdin)
        with given.open() as source, printed.open("w") as out, errors.open("w") as said:
            process = start(words, cwd=cwd, stdin=source, stdout=out, stderr=said)
        try:
            status = process.wait(120)
        finally:
            process.kill()
        return subprocess.CompletedProcess(words, status, printed.read_bytes(), errors.read_bytes())


def naive_steps(run):
    start = [naive.strategy(entry.rows) for entry in run.entries]
    operations = [(each.kind.value, each.count) for each in run.operations]
    return [naive.run(run.game.values, start, operations[:n]) for n in range(len(operations) + 1)]


def link_to(address, run, step=0, **parts):
    return format_link(address, Workspace(Document(run, **parts), step))


def in_process(main, capsys, *arguments):
    """A command's status, stdout and stderr, without the cost of a process."""
    return main(list(map(str, arguments))), *capsys.readouterr()


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def page_text(test):
    assert not test.exception
    bodies = (element.proto.body for element in test.main.get("html"))
    return " ".join(body for body in bodies if not body.startswith("<style>"))


def student_output(run, *bugs):
    texts = entry_files(run.entries).values()
    return Student(run.game.values, bugs).run(texts, format_operations(run.operations).split())
