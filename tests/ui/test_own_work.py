"""A visitor's work is never lost, and nothing else is ever run in its place."""

import io
import zipfile
from dataclasses import replace

import pytest

from blotto_core import BlottoError, Game
from blotto_core.course_ga.engine import Run
from blotto_core.formats.exports import command_of, run_files, zipped
from blotto_core.roster import Entry, Roster
from blotto_core.workspace.document import Document, EntryAtPosition, Workspace
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from blotto_core.workspace.saved_file import (
    format_link,
    format_workspace,
    parse_link,
    parse_workspace,
)
from blotto_ui.samples import samples
from blotto_ui.state.tab import Tab
from tests.support import CASES, GAME, PAGES, A, B, case_output, case_run, labelled, page_text
from tests.ui.screen import click, everything_drawn, finished, send_files

HANDOUT = [(name, (CASES / "handout_1" / name).read_bytes()) for name in ("a.in", "b.in")]
MINE = [("a.in", b"1 10 0 0 0\n2 0 10 0 0\n"), ("b.in", b"1 0 0 0 10\n")]


def paste(test, command):
    labelled(test.text_input, "Paste a command").set_value(command)
    return click(test, "Load command")


def first_rows(tab):
    return [entry.rows[0][0] for entry in tab.run.entries]


def test_own_files_win_over_a_sample_that_has_the_same_names(app, tab):
    test = send_files(app("set_up"), MINE)
    labelled(test.selectbox, "Sample").set_value("handout_1").run()
    paste(test, "./BlottoGA 4 3 2 1 a.in b.in -x 2")
    assert "your a.in, b.in" in test.success[0].value
    assert first_rows(tab) == [(10, 0, 0, 0), (0, 0, 0, 10)]


def test_a_sample_never_fills_a_gap(app, tab):
    test = paste(app("set_up"), "4 3 2 1 a.in b.in")
    assert "a.in: not among your strategies" in test.error[0].value
    send_files(test, MINE[:1])
    assert "b.in: not among your strategies" in paste(test, "4 3 2 1 a.in b.in").error[0].value
    labelled(test.selectbox, "Sample").set_value("handout_1").run()
    assert "b.in: only the sample has" in paste(test, "4 3 2 1 a.in b.in").error[0].value
    assert tab.run == samples()["handout_1"].run


def test_a_command_opens_no_path(app):
    test = paste(app("set_up"), f"4 3 2 1 {CASES}/messy/accepted/crlf.in")
    assert "upload it first" in test.error[0].value


@pytest.mark.parametrize("hidden", [False, True])
def test_exports_own_command_names_the_strategies_on_screen(app, tab, hidden):
    entries = (
        Entry("team one", A.rows),
        Entry("team one", B.rows),
        Entry("x", B.rows, file="x.txt"),
    )
    tab.set_view(hide_names=hidden)
    test = app("set_up", Run(GAME, entries))
    paste(test, f"{command_of(tab.run)} -o")
    assert (tab.document.run.entries, tab.last_step) == (entries, 1)


def test_a_command_may_name_the_children_on_screen(app, tab):
    paste(app("set_up", case_run("all_parents"), 2), "4 3 2 1 child_1.in a.in")
    assert tab.run.entries[0].rows == (((4, 2, 2, 2), 4), ((5, 0, 4, 1), 3))


@pytest.mark.parametrize("page", ["set_up", "crossover", "tournament", "save"])
def test_exports_zip_loads_with_its_command(app, tab, page):
    files = run_files(case_run("handout_2"))
    send_files(app(page), [("run.zip", zipped(files))])
    assert (tab.run.game, tab.last_step) == (case_run("handout_2").game, 7)
    assert "your a.in" in paste(app("set_up"), files["command.txt"]).success[0].value
    assert app("save").code[1].value == case_output("handout_2").strip()


def test_files_that_only_their_folders_tell_apart(app, tab):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writer:
        for folder, (_, data) in zip(("ann", "bo"), MINE, strict=True):
            writer.writestr(f"{folder}/a.in", data)
    test = send_files(app("set_up"), [("class.zip", archive.getvalue())])
    assert "could be any of ann/a.in, bo/a.in" in paste(test, "4 3 2 1 a.in").error[0].value
    paste(test, "4 3 2 1 bo/a.in ./ann/a.in")
    assert first_rows(tab) == [(0, 0, 0, 10), (10, 0, 0, 0)]


def test_uploads_add_up_even_when_they_equal_a_sample(app, tab):
    test = app("set_up")
    for file in (*HANDOUT, ("c.in", MINE[1][1])):
        send_files(test, [file])
    assert (tab.run.names, tab.last_step) == (["a", "b", "c"], 0)


@pytest.mark.parametrize("broken", [b"1 5 5 O 0\n", b"1 5 5 0 1\n", b""])
def test_a_broken_file_leaves_the_good_one_and_a_mended_one_replaces_it(app, tab, broken):
    test = send_files(app("set_up"), [("bob.in", MINE[1][1]), MINE[0]])
    assert "bob.in" in send_files(test, [("bob.in", broken)]).error[0].value
    paste(test, "4 3 2 1 bob.in a.in")
    assert first_rows(tab) == [(0, 0, 0, 10), (10, 0, 0, 0)]
    send_files(test, [("bob.in", b"1 5 5 0 0\n")])
    assert (tab.run.names, first_rows(tab)[0]) == (["bob", "a"], (5, 5, 0, 0))


def test_files_for_another_game_are_one_click_from_a_run(app, tab):
    test = send_files(send_files(app("set_up"), MINE), [("x.in", b"1 2 2 2\n")])
    assert (tab.run.names, "x.in" in test.error[0].value) == (["a", "b"], True)
    click(test, "Start a new game with the upload")
    assert (tab.run.names, tab.game) == (["x"], Game([3, 2, 1], 6))
    paste(test, "4 3 2 1 b.in a.in")
    assert first_rows(tab) == [(0, 0, 0, 10), (10, 0, 0, 0)]


def test_values_first_and_then_files(app, tab):
    test = app("set_up")
    labelled(test.text_input, "Battlefield values").set_value("1 1 2 9").run()
    send_files(test, MINE)
    assert (tab.game.unnamed, tab.run.names, tab.last_step) == (
        Game([1, 1, 2, 9], 10),
        ["a", "b"],
        0,
    )


def test_a_new_game_is_empty(app, tab):
    click(app("set_up"), "Start")
    assert tab.run == Run(Game([1, 2, 3, 4], 10), ())
    assert "has no strategies yet" in page_text(app("step_through"))


def test_refused_operations_stay_marked_until_they_are_mended(app, tab, handout):
    test = app("step_through")
    labelled(test.text_input, "All operations").set_value("-o -x -d 2").run()
    for page in (click(test, "Next"), app("step_through")):
        assert labelled(page.text_input, "All operations").value == "-o -x -d 2"
        assert "Not applied: operation 2" in page.error[0].value
        assert "Step 2 of 7" in page_text(page)
    labelled(test.text_input, "All operations").set_value("-o -x 2").run()
    assert (len(test.error), tab.last_step) == (0, 2)


def test_undo_after_a_lesson_and_a_refresh(app, tab):
    click(app("lessons", case_run("tied_cycle")), "Why 7/12")
    again = Tab(tab.visitor, tab.id)
    again.undo(again.revision)
    assert again.document == Document(case_run("tied_cycle"))


def test_typed_text_outlasts_the_page(app):
    test = app("equilibrium", case_run("handout_1"), choices={"equilibrium-task": "verify"})
    labelled(test.selectbox, "Strategy").set_value(-1).run()
    test.text_area[0].set_value("0 0 0 10").run()
    click(app("tournament"), "Try a generated")
    test = app("tournament", choices={"tournament-view": "challenge"})
    labelled(test.text_input, "**Try mine").set_value("10 " * 10).run()
    assert "gains 0.5" in app("equilibrium").warning[0].value
    assert labelled(app("tournament").text_input, "**Try mine").value == "10 " * 10


def test_the_objective_is_win_until_another_is_chosen(app, tab, handout):
    def set_game(case):
        tab.edit(lambda document: document.with_run(case_run(case)))

    assert "on games won" in page_text(app("equilibrium"))
    assert labelled(app("evolve").selectbox, "Objective").value == "win"
    test = labelled(app("evolve").selectbox, "Preset").set_value("unbeatable").run()
    assert "count points" in test.caption[0].value
    set_game("handout_1")
    assert "on games won" in page_text(app("equilibrium"))
    assert labelled(app("evolve").selectbox, "Objective").value == "win"
    labelled(app("equilibrium").button_group, "Objective").set_value("lottery").run()
    for case in ("handout_2", "handout_1"):
        set_game(case)
        assert "on lottery points" in page_text(app("equilibrium"))


def test_a_comparison_disables_the_settings_that_it_ignores(app):
    test = app("evolve", choices={"evolve-view": "compare-presets", "presets": []})
    widgets = [*test.selectbox, *test.number_input, *test.multiselect, *test.toggle]
    usable = {each.label for each in widgets if not each.disabled}
    others = {"Presets", "Units", "Hide names", "Present"}
    assert usable - others == {"Start", "Field", "Objective", "Seed"}


@pytest.mark.slow
def test_an_evolution_outlasts_other_settings_and_its_own_hand_over(app, tab):
    test = app("evolve", case_run("handout_1"))
    labelled(test.selectbox, "Start").set_value("population").run()
    click(finished(test), "One generation")
    status = page_text(finished(test))
    assert "Generation 51." in status
    for seed in (1, 2, 3, 4, 0):
        labelled(test.number_input, "Seed").set_value(seed).run()
    assert page_text(test) == status
    test.slider[0].set_value(7).run()
    click(finished(test), "Send to Step through")
    assert tab.run.names[0] == "g7 #0"
    test = finished(app("evolve"))
    assert ("Generation 7." in page_text(test), test.slider[0].max) == (True, 51)


def test_hidden_names_reach_no_page(app, tab):
    plays = [(5, 5, 0, 0), (4, 2, 2, 2), (1, 2, 4, 3), (5, 0, 4, 1)]
    entries = tuple(Entry(f"Zoe{n}", ((a, 1.0),), file=f"Zoe{n}.in") for n, a in enumerate(plays))
    run = replace(case_run("all_parents"), entries=entries[:3])
    document = Document(run, entries[3:], Roster(GAME, entries), ("row 2 ('Zoe9'): over budget",))
    tab.edit(lambda document: document.with_tournament(Roster(GAME, entries)))
    test = click(app("tournament"), "Make this")
    labelled(test.toggle, "Hide names").set_value(True).run()
    test = app("save")
    test.file_uploader[0].set_value(("Zoe.json", format_workspace(Workspace(document, 2)), "x/y"))
    drawn = [everything_drawn(test.run().main), *(everything_drawn(app(p).main) for p in PAGES)]
    for view in ("units", "matchups", "challenge", "cycles", "nash", "import"):
        test = app("tournament", choices={"tournament-view": view})
        drawn.append(everything_drawn(test.main))
    sheet = b"Zoe5,5,5,0,0\nZoe6,4,2,2,2\nZoe7,1,2,4,3\nZoe8,1,2,4,4\n"
    drawn.append(everything_drawn(send_files(test, [("Zoe.csv", sheet)]).main))
    test = send_files(app("set_up"), [("Zoe1.in", b"1 x\n"), ("Zoe2.in", MINE[1][1])])
    drawn.append(everything_drawn(test.main))
    assert ["Zoe" in each for each in drawn] == [False] * len(drawn)
    assert "entry 1" in drawn[-1]

    labelled(test.toggle, "Hide names").set_value(False).run()
    assert ("Zoe1.in, line 1" in test.error[0].value, "Zoe0" in page_text(test)) == (True, True)


@pytest.mark.parametrize("command", ["4 3 2 1 a.in b.in", "4 3 2 1 a.in"])
def test_a_new_name_cannot_take_another_strategys_file(app, tab, command):
    paste(send_files(app("set_up"), MINE), command)
    document, target = tab.document, EntryAtPosition(0, tab.document.run.entries[0])
    for place in (target, None):
        with pytest.raises(BlottoError, match="has that name"):
            document.authoring(Entry("b", A.rows, file="b.in"), place)
    assert document.authoring(Entry("a", A.rows, file="a.in"), target).run.entries[0].rows == A.rows


SHEET = b"name,A,B,C,D\nann,5,5,0,0\nbo,4,2,2,2\ncy,1,2,4,3\ndi,5,0,4,1\ned,0,0,5,5\n"
SLIDES = Lesson("Theirs", (Slide("One.", Snapshot("drawing", "<svg/>")),))


def aside(test):
    return [each.value for each in test.text if ", in " in each.value or ".in" in each.value]


def open_link(app, workspace):
    test = app("set_up")
    test.query_params["w"] = format_link("", workspace).partition("=")[2]
    return test.run()


def test_the_rest_of_a_sheet_stays_listed_when_one_is_put_in(app, tab):
    test = send_files(app("set_up"), [("class.csv", SHEET)])
    labelled(test.selectbox, "Sample").set_value("handout_1").run()
    assert aside(click(test, "Put in")) == [f"{n}, in class.csv" for n in ("bo", "cy", "di", "ed")]
    assert tab.run.names == ["a", "b", "ann"]


def test_a_strategy_of_another_game_is_put_in_and_nothing_is_lost(app, tab):
    test = send_files(app("set_up"), [("x.in", b"1 4 4 4"), ("y.in", b"1 12 0 0")])
    labelled(test.selectbox, "Sample").set_value("handout_1").run()
    send_files(test, MINE)
    assert "12 units on values 3 2 1" in click(test, "Put in").success[0].value
    assert not click(test, "Put in").success
    assert (tab.run.names, tab.game) == (["x", "y"], Game([3, 2, 1], 12))
    assert [entry.file for entry in tab.document.spare] == ["a.in", "b.in"]


def test_a_command_that_names_two_of_three_keeps_the_third(app, tab):
    printed = b"".join(b"INDIVIDUAL %d\n[%d, %d, 0, 0] 1.000\n" % (n, n, 10 - n) for n in range(3))
    test = send_files(app("set_up"), [("out.txt", printed)])
    paste(test, "4 3 2 1 " + " ".join(command_of(tab.run).files[::2]))
    assert [each.rows[0][0] for each in tab.document.spare] == [(1, 9, 0, 0)]


def test_two_files_with_one_name_are_both_kept(app, tab):
    test = send_files(app("set_up"), [MINE[0], ("a.in", MINE[1][1]), MINE[0]])
    assert "one is now a (2).in" in test.success[0].value
    assert (aside(paste(test, "4 3 2 1 a.in")), first_rows(tab)) == (["a (2).in"], [(10, 0, 0, 0)])


def test_a_link_neither_takes_nor_passes_for_your_files(app, tab):
    send_files(app("set_up"), MINE[:1])
    test = open_link(app, Workspace(Document(case_run("handout_1"))))
    assert (tab.run.strategies, aside(test)) == ((A, B), ["a.in"])
    assert "your a.in and the link's b.in" in paste(test, "4 3 2 1 a.in b.in").success[0].value
    assert (first_rows(tab), aside(test)) == ([(10, 0, 0, 0), (1, 2, 4, 3)], ["a.in, from a link"])


def test_a_link_of_slides_leaves_the_rest(app, tab):
    send_files(app("set_up"), MINE)
    click(app("tournament"), "Try a generated")
    before = tab.document
    open_link(app, Workspace(Document(Run(Game([1], 1), ()), lesson=SLIDES)))
    assert tab.document == replace(before, lesson=SLIDES)


@pytest.mark.parametrize("page", ["set_up", "crossover", "tournament"])
def test_any_uploader_opens_a_saved_workspace(app, tab, page):
    saved = format_workspace(Workspace(Document(case_run("all_parents")), 2))
    send_files(app(page), [("mine.json", saved.decode().encode("utf-16"))])
    assert (tab.run, tab.step_number) == (case_run("all_parents"), 2)


def test_an_export_of_this_run_is_not_merged_in_unasked(app, tab):
    run, export = case_run("all_parents"), [("out.txt", case_output("all_parents").encode())]
    test, size = send_files(app("set_up", run), export), export[0][1].count(b"INDIVIDUAL")
    assert tab.run == run
    click(test, "Replace the run")
    assert (len(tab.run.entries), tab.document.spare) == (size, run.entries)
    click(send_files(click(test, "Undo"), export), "Add it")
    assert len(tab.run.entries) == len(run.entries) + size


def test_undo_brings_back_a_match_and_present_plays_the_typed_move(app, tab):
    test = app("play", case_run("handout_1"))
    for box, count in zip(("#1", "#2", "#3", "#4"), (0, 0, 0, 10), strict=True):
        next(each for each in test.number_input if box in each.label).set_value(count)
    labelled(test.run().toggle, "Present").set_value(True).run()
    labelled(click(test, "Play the round").toggle, "Present").set_value(False).run()
    assert "Round 1" not in page_text(click(test, "New match"))
    click(test, "Undo")
    rounds = app("play", choices={"match-view": "rounds"}).text
    assert any(each.value.startswith("1. [0, 0, 0, 10] against") for each in rounds)
    assert tab.run == case_run("handout_1")


def test_undo_goes_back_to_the_step_and_forgets_refused_text(app, tab):
    test = app("step_through", case_run("handout_2"), 6)
    for typed in ("-q", "-o"):
        labelled(test.text_input, "All operations").set_value(typed).run()
    labelled(test.text_input, "All operations").set_value("-q").run()
    assert ("Step 6 of 7" in page_text(click(test, "Undo")), len(test.error)) == (True, 0)


def test_a_link_says_what_it_leaves_out_and_obeys_hide_names(app, tab):
    entries = tuple(Entry(f"Zoe{n}", A.rows, file=f"Zoe{n}.in") for n in range(3))
    named = Slide("Zoe0 leads.", Snapshot("drawing", "<svg>Zoe0</svg>", True))
    lesson = SLIDES.adding([named])
    document = Document(Run(GAME, entries[:2]), entries[2:], Roster(GAME, entries), ("Zoe9",))
    tab.edit(lambda _: replace(document, lesson=lesson, own_lesson=lesson))

    def linked(test):
        link = next(each.value for each in test.code if "?w=" in each.value)
        return parse_link(link.partition("?w=")[2]), " ".join(c.value for c in test.caption)

    shared, said = linked(app("save"))
    assert shared.document.run.names == ["Zoe0", "Zoe1"]
    assert "Not in the link: your 1 lesson and the 1 strategy kept aside." in said
    tab.set_view(hide_names=True)
    for page in ("save", "lessons"):
        shared, said = linked(app(page))
        assert (b"Zoe" in format_workspace(shared), shared.hide_names) == (False, True)
        assert (shared.document.lesson, "the 1 slide with students' names" in said) == (
            SLIDES,
            True,
        )
    assert parse_workspace(format_workspace(tab.workspace), "backup").document == tab.document
