"""Any sequence of what a student does, against a plain model of lists and dictionaries."""

import io
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from blotto_core import BlottoError
from blotto_core.course_ga.operations import format_operations, parse_operations
from blotto_core.formats.command import parse_typed_command
from blotto_core.workspace.document import EntryAtPosition
from blotto_ui.samples import samples
from blotto_ui.state.commands import load_command
from blotto_ui.state.store import Store
from blotto_ui.state.tab import Tab
from blotto_ui.state.uploads import add_uploads
from blotto_ui.state.visitor import Visitor
from tests import naive

FILES = st.sampled_from(["a.in", "b.in", "c.in", "my file.in"])
ROWS = st.lists(
    st.tuples(
        st.sampled_from(naive.all_allocations(4, 10)[::31]), st.sampled_from([0.5, 1.0, 3.0])
    ),
    min_size=1,
    max_size=3,
).map(tuple)
VALUES = st.sampled_from([(4, 3, 2, 1), (1, 1, 1, 9)])
OPERATIONS = st.sampled_from(["", "-o", "-x 2 -o -d 2"])
SAMPLE = "sample"


def text_of(rows):
    return "".join(f"{weight} {' '.join(map(str, counts))}\n" for counts, weight in rows).encode()


class Student(RuleBasedStateMachine):
    """The model is (run, spare, values, operations); a run is SAMPLE or a list of (file, rows)."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.tab = None
        self.restart()
        self.states = [(SAMPLE, {}, None, None)]

    def teardown(self):
        self.folder.cleanup()

    @property
    def run(self):
        return self.states[-1][0]

    @property
    def files(self):
        return self.states[-1][1] | ({} if self.run == SAMPLE else dict(self.run))

    def become(self, run, files, values, operations):
        used = {} if run == SAMPLE else dict(run)
        state = run, {file: files[file] for file in files if file not in used}, values, operations
        if state != self.states[-1]:
            self.states = [*self.states, state][-31:]

    @rule()
    def restart(self):
        visitor = Visitor(Store(Path(self.folder.name)), "cookie")
        self.tab = Tab(visitor, self.tab.id if self.tab else "")

    @rule()
    def refresh(self):
        self.tab = Tab(self.tab.visitor, self.tab.id)

    @rule(files=st.dictionaries(FILES, st.none() | ROWS, min_size=1), zipped=st.booleans())
    def upload(self, files, zipped):
        """None stands for a broken file."""
        sent = [(file, text_of(rows) if rows else b"1 5 5 O 0\n") for file, rows in files.items()]
        if zipped:
            with zipfile.ZipFile(archive := io.BytesIO(), "w") as writer:
                for file, data in sent:
                    writer.writestr(f"tests/{file}", data)
            sent = [("tests.zip", archive.getvalue())]
        errors = add_uploads(self.tab, sent).errors
        good = {file: rows for file, rows in files.items() if rows}
        assert len(errors) == len(files) - len(good)
        if good:
            run, _, values, operations = self.states[-1]
            if run == SAMPLE:
                run, values, operations = [], (4, 3, 2, 1), ""
            run = [(file, good.get(file, rows)) for file, rows in run]
            run += [(file, rows) for file, rows in good.items() if file not in dict(run)]
            self.become(run, self.files, values, operations)

    @rule(
        files=st.lists(FILES, min_size=2, max_size=3, unique=True),
        values=VALUES,
        operations=OPERATIONS,
    )
    def paste(self, files, values, operations):
        words = [*map(str, values), *(f'"./{file}"' for file in files), operations]
        command = parse_typed_command(f"./BlottoGA {' '.join(words)}")
        if set(files) <= set(self.files):
            load_command(self.tab, command)
            self.become([(f, self.files[f]) for f in files], self.files, values, operations)
        else:
            with pytest.raises(BlottoError, match="upload"):
                load_command(self.tab, command)

    @precondition(lambda self: self.files)
    @rule(values=VALUES)
    def paste_a_pattern(self, values):
        load_command(self.tab, parse_typed_command(f"{' '.join(map(str, values))} *.in -o"))
        self.become(sorted(self.files.items()), self.files, values, "-o")

    @precondition(lambda self: self.run and self.run != SAMPLE)
    @rule(rows=st.none() | ROWS, place=st.integers(0, 3))
    def edit_or_remove_with_a_double_click(self, rows, place):
        run, spare, values, operations = self.states[-1]
        place %= len(run)
        target = EntryAtPosition(place, self.tab.document.run.entries[place])
        new = [replace(target.entry, rows=rows)] if rows else []
        self.tab.edit(lambda document: document.replacing(target, *new))
        if new != [target.entry]:
            with pytest.raises(BlottoError, match="nothing was done"):
                self.tab.edit(lambda document: document.replacing(target, *new))
        edited = [(run[place][0], rows)] if rows else []
        self.become([*run[:place], *edited, *run[place + 1 :]], spare, values, operations)

    @precondition(lambda self: self.run != SAMPLE)
    @rule(values=VALUES, operations=OPERATIONS)
    def type_values_and_operations(self, values, operations):
        self.tab.edit(lambda document: document.with_values(values))
        self.become(self.run, self.files, values, self.states[-1][3])
        self.tab.set_operations(lambda _: parse_operations(operations.split()))
        self.become(self.run, self.files, values, operations)

    @rule()
    def load_the_sample(self):
        self.tab.edit(lambda document: document.with_run(samples()["handout_2"].run))
        self.become(SAMPLE, self.files, None, None)

    @rule()
    def undo(self):
        self.tab.undo(self.tab.revision)
        self.states = self.states[:-1] or self.states

    @invariant()
    def shows_the_model(self):
        run, spare, values, operations = self.states[-1]
        shown = self.tab.run
        assert {entry.file: entry.rows for entry in self.tab.document.spare} == spare
        assert self.tab.can_undo == (len(self.states) > 1)
        if run == SAMPLE:
            assert shown == samples()["handout_2"].run
            return
        assert [(entry.file, entry.rows) for entry in shown.entries] == run
        assert (shown.game.values, format_operations(shown.operations)) == (values, operations)
        if len(run) > 1:
            start = [naive.strategy(rows) for _, rows in run]
            steps = [(each.kind.value, each.count) for each in shown.operations]
            ours = self.tab.history.steps[-1].strategies
            assert [naive.strategy(each.rows) for each in ours] == naive.run(values, start, steps)


TestStudent = Student.TestCase
TestStudent.settings = settings(max_examples=60, stateful_step_count=25)
