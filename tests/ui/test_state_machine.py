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

from blotto_core import BlottoError, Game, Strategy, format_population
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import format_operations, parse_operations
from blotto_core.formats.command import parse_typed_command
from blotto_core.game import Objective, TwoSidedGame
from blotto_core.roster import Entry, Roster
from blotto_core.workspace.document import Document, EntryAtPosition, Workspace
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from blotto_core.workspace.saved_file import format_workspace
from blotto_ui.samples import samples
from blotto_ui.state.activities import task_name
from blotto_ui.state.commands import load_command
from blotto_ui.state.store import Store
from blotto_ui.state.tab import Tab
from blotto_ui.state.uploads import add_uploads
from blotto_ui.state.visitor import Visitor
from blotto_ui.tasks.jobs import JOBS
from blotto_ui.tasks.solving import FindEquilibrium, Solving
from blotto_ui.tasks.task import TaskStatus
from tests import naive
from tests.support import GAME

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
        self.tab.edit(lambda document: document.with_run(samples()["first_run"].run))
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
            assert shown == samples()["first_run"].run
            return
        assert [(entry.file, entry.rows) for entry in shown.entries] == run
        assert (shown.game.values, format_operations(shown.operations)) == (values, operations)
        if len(run) > 1:
            start = [naive.strategy(rows) for _, rows in run]
            steps = [(each.kind.value, each.count) for each in shown.operations]
            ours = self.tab.history.steps[-1].strategies
            assert [naive.strategy(each.rows) for each in ours] == naive.run(values, start, steps)


TestStudent = Student.TestCase
TestStudent.settings = settings(max_examples=40, stateful_step_count=25)


PEOPLE = st.sampled_from(["Zoe Ames", "Zoe Best", "Zoe Cole"])
SOLVES = [
    FindEquilibrium(TwoSidedGame(Game([1, 2, 3, 4, 5], n)), Objective.WIN) for n in (20, 21, 22)
]


class Promises(RuleBasedStateMachine):
    """What the pages promise, whatever is done. The model is a set of (file, rows) a change."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.tab = Tab(Visitor(Store(Path(self.folder.name)), "cookie"))
        self.bystander = Tab(Visitor(self.tab.visitor.store, "other"))
        self.bystander.edit(
            lambda document: document.with_values([9] * document.run.game.battlefields)
        )
        self.owed, self.stopped = {0: frozenset()}, set()
        # No process is started, so each solve stays in the state that it was put in.
        self.patch = pytest.MonkeyPatch()
        self.patch.setattr(JOBS, "listen", lambda *_: None)

    def teardown(self):
        self.patch.undo()
        self.folder.cleanup()

    def change(self, action, gains=(), asked_to_go=lambda file, rows: False):
        before = self.owed.get(self.tab.revision, self.owed[0])
        action()
        self.owed[self.tab.revision] = {e for e in before if not asked_to_go(*e)} | set(gains)

    @rule(
        file=st.sampled_from(["Zoe.txt", "Zoe 2.txt"]), plays=st.lists(ROWS, min_size=1, max_size=3)
    )
    def upload_a_population(self, file, plays):
        strategies = [Strategy(rows) for rows in plays]
        sent = [(file, format_population(strategies).encode())]
        gains = [(file, each.rows) for each in strategies]
        self.change(
            lambda: add_uploads(self.tab, sent, merge=True), gains, lambda old, _: old == file
        )

    @rule(
        rows=ROWS,
        name=PEOPLE,
        has_run=st.booleans(),
        has_class=st.booleans(),
        step=st.integers(0, 2),
    )
    def open_a_link(self, rows, name, has_run, has_class, step):
        entries = (Entry(name, rows, file="Zoe.txt"),)
        lesson = Lesson("Theirs", (Slide(name, Snapshot("drawing", "<svg/>", True), step),))
        roster = Roster(GAME, entries) if has_class else None
        other = Document(Run(GAME, entries * has_run), tournament=roster, lesson=lesson)
        self.change(lambda: self.tab.open(Workspace(other), is_link=True))

    @rule(run=st.sampled_from([Run(GAME, ()), samples()["handout_1"].run]))
    def start_afresh(self, run):
        self.change(lambda: self.tab.edit(lambda document: document.with_run(run)))

    @precondition(lambda self: self.tab.document.spare and self.tab.game == GAME)
    @rule(data=st.data())
    def put_one_in(self, data):
        entry = data.draw(st.sampled_from(self.tab.document.spare))
        self.change(lambda: self.tab.edit(lambda document: document.adding([entry])))

    @rule()
    def undo(self):
        self.tab.undo(self.tab.revision)

    @precondition(lambda self: self.tab.can_undo)
    @rule()
    def damage_the_latest_change_and_restart(self):
        damage = "UPDATE documents SET data = x'00' WHERE revision = ?"
        self.tab.visitor.store.change(damage, self.tab.revision)
        self.tab = Tab(Visitor(Store(Path(self.folder.name)), "cookie"))
        assert len(self.tab.visitor.unreported_damage()) == 1

    @rule(task=st.sampled_from(SOLVES), act=st.sampled_from(["look", "cancel", "continue"]))
    def solve(self, task, act):
        activities = self.tab.activities
        activities.follow(task)
        if act == "cancel":
            activities.stop(task_name(task))
            self.stopped.add(task)
        elif act == "continue":
            assert activities.resume(task).status == TaskStatus.RUNNING
            self.stopped.discard(task)

    @invariant()
    def nothing_has_gone_unasked(self):
        document = self.tab.document
        held = {
            (e.file, e.rows) for e in (*document.run.entries, *document.spare) if not e.is_from_link
        }
        assert self.owed.get(self.tab.revision, set()) <= held

    @invariant()
    def a_copy_without_names_has_none(self):
        assert b"Zoe" not in format_workspace(self.tab.workspace.anonymous())

    @invariant()
    def nobody_else_is_touched(self):
        other = Tab(self.bystander.visitor)
        assert (other.document, other.visitor.unreported_damage()) == (self.bystander.document, [])
        assert self.tab.visitor.store.is_on_disk

    @invariant()
    def only_its_owner_stops_a_solve(self):
        states = {task: self.tab.activities.progress(task_name(task), Solving) for task in SOLVES}
        stopped = {task for task, now in states.items() if now and now.status == TaskStatus.STOPPED}
        assert stopped == self.stopped


TestPromises = Promises.TestCase
TestPromises.settings = settings(max_examples=30, stateful_step_count=20)
