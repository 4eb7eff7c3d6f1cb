import csv
import re
from dataclasses import replace
from itertools import islice

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from blotto_core import BlottoError, Game, Population, Strategy, crossover
from blotto_core.evolve import CROSSOVERS, MUTATIONS, PRESETS, evolve
from blotto_ui import notebook
from tests import naive, naive_rules
from tests.support import CASES, GAME, ROOT, A, B, case_run, naive_steps

PAIR = Population(GAME, [A, B])


def cells(html):
    return [re.findall(r"<t[dh]>(.*?)<", row) for row in html.split("<tr>")[1:]]


@pytest.mark.parametrize("name", ["canvas_one_question.csv", "hidden_sheet.xlsx"])
def test_a_classs_sheet_gives_its_known_standings(name):
    path = CASES / "class_exports" / name
    table = notebook.standings(notebook.load(path, values=[4, 3, 2, 1], repeats="latest"))
    assert table.name.tolist() == ["team c", "team d", "team a", "team b"]
    records = table[["wins", "losses", "ties"]].to_numpy().tolist()
    assert records == [[2, 0, 1], [1, 0, 2], [1, 2, 0], [0, 2, 1]]


def test_equal_names_are_told_apart_alike_in_every_table(tmp_path):
    (sheet := tmp_path / "class.csv").write_text("Ann,4,2,2,2\nAnn,5,5,0,0\n")
    players = notebook.load(sheet, values=[4, 3, 2, 1])
    assert notebook.standings(players).name.tolist() == ["Ann (2)", "Ann"]
    assert notebook.matrix(players).index.tolist() == ["Ann", "Ann (2)"]


def test_entries_that_cannot_play_are_reported(tmp_path, capsys):
    (tmp_path / "class.csv").write_text("ann,5,5,0,0\nbo,1,2,3,4\ncy,9,9,9,9\nann,0,0,5,5\n")
    entries = notebook.load(tmp_path / "class.csv", values=GAME.values)
    assert list(notebook.matrix(entries)) == ["ann", "bo", "ann (2)"]
    assert "'cy'" in capsys.readouterr().err


def test_a_history_follows_the_rules():
    run = case_run("handout_2")
    table = notebook.history(run, " ".join(map(str, run.operations)))
    for (_, rows), members in zip(table.groupby("step"), naive_steps(run), strict=True):
        assert [dict(each.rows) for each in rows.strategy] == members
        assert rows.fitness.tolist() == pytest.approx(naive.fitness(run.game.values, members))
    assert notebook.history(PAIR, "-x 2").parents.tolist()[-1] == ("0", "1")


def test_figures_hold_the_known_numbers():
    assert np.allclose(notebook.heatmap(PAIR).data[0].z, [[1 / 2, 7 / 12], [5 / 12, 1 / 2]])
    best = notebook.fitness_figure(PAIR, "-o " * 40).data[1]
    assert list(best.y) == pytest.approx([7 / 12] * 41)
    drawing = notebook.crossover_figure(A, B, ["<b>", "b"])._repr_html_()
    assert ("<b>" in drawing, drawing.count("[5 0 4 1]")) == (False, 2)


def test_a_strategy_displays_as_a_table():
    assert cells(A._repr_html_()) == [
        ["#1", "#2", "#3", "#4", "weight", "probability"],
        ["4", "2", "2", "2", "4", "66.7%"],
        ["5", "5", "0", "0", "2", "33.3%"],
    ]
    wide = Strategy(((n, 99 - n), n + 1) for n in range(100))._repr_html_()
    assert ("20 of 100 rows" in wide, cells(wide)[1][0]) == (True, "80")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: notebook.history(PAIR, "-o -d 2"), "operation 2"),
        (lambda: notebook.standings(PAIR, "points"), "wins, score"),
        (lambda: notebook.matrix(Population(GAME)), "empty"),
        (lambda: notebook.load("missing.in", values=[1]), "missing.in"),
        (lambda: notebook.load("a.in", values=[1], repeats="last"), "latest"),
        (lambda: notebook.crossover_figure(A, Strategy.pure([1, 2])), "expected 4"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(BlottoError, match=cause):
        call()


@pytest.mark.slow
def test_the_example_runs_and_breeds_an_entry_that_beats_the_classs_winner():
    example = nbformat.read(ROOT / "examples" / "class_to_operator.ipynb", 4)
    NotebookClient(example, timeout=120).execute(cwd=ROOT / "examples")
    shown = [out.data for cell in example.cells for out in cell.get("outputs", ()) if "data" in out]
    assert sum("application/vnd.plotly.v1+json" in each for each in shown) == 3
    with (ROOT / "sample_strategies" / "generated_class.csv").open() as sheet:
        entries = [tuple(map(int, row[1:])) for row in list(csv.reader(sheet))[2:]]

    def wins(allocation):
        return sum(naive.payoff(range(1, 11), allocation, other) for other in entries)

    bred = tuple(map(int, cells(shown[-1]["text/html"])[1][:10]))
    assert wins(bred) > max(map(wins, entries))


def test_compare_runs_named_algorithms_over_seeds_as_evolve_does():
    game, settings = Game([4, 3, 2, 1], 10), PRESETS["unbeatable"]
    algorithms = {
        "ours": settings,
        "by hook": {"settings": settings, "crossover": CROSSOVERS["uniform"]},
        "mine": {
            "settings": settings,
            "crossover": crossover,
            "mutation": lambda s, rng: MUTATIONS["add"](s, rng),
        },
    }
    table = notebook.compare(game, algorithms, seeds=3, generations=4).set_index(["name", "seed"])
    assert (len(table), table.loc["ours"].equals(table.loc["by hook"])) == (3 * 3 * 5, True)
    hooks = algorithms["mine"] | {"settings": replace(settings, seed=2)}
    bests = [each.best for each in islice(evolve(game, **hooks), 5)]
    exact = [naive.exploitability(game.values, naive.strategy(bests[n].rows)) for n in (0, 4)]
    assert table.loc["mine"].loc[2].exploitability.tolist()[::4] == pytest.approx(exact)
    line = next(t for t in notebook.compare_figure(table.reset_index()).data if t.name == "mine")
    assert list(line.y) == table.loc["mine"].groupby("generation").exploitability.median().tolist()
    with pytest.raises(BlottoError, match="expected one of settings, fitness"):
        notebook.compare(game, {"typo": {"crosover": crossover}})


def test_load_takes_a_rule():
    files = (CASES / "handout_1" / name for name in ("a.in", "b.in"))
    pair = notebook.load(*files, values=[4, 3, 2, 1], rule={"first_to": 4})
    exact = naive_rules.expected(
        [4, 3, 2, 1], *(naive.strategy(s.rows) for s in pair.strategies), {"first_to": 4}
    )
    assert notebook.matrix(pair).a.b == pytest.approx(1 - exact)
