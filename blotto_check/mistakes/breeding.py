"""Mistakes in -x."""

from itertools import permutations

from blotto_check.mistakes import faulty_steps
from blotto_check.mistakes.entry import Form, Mistake
from blotto_check.mistakes.model import Tail, unchanged
from blotto_check.mistakes.parts import Part
from blotto_core.course_ga.engine import pairs_in_order

_TWO_ROWS = "1 0 2\n1 1 1\n"
_CROSS = "1 1 a.in b.in c.in -x 2"

MISTAKES = (
    Mistake(
        "copies-parents",
        "The children are copies of their parents: no rows change sides.",
        "The crossover loop: odd-numbered rows must go to the other child.",
        [Form(Part.CROSSOVER, changes_side=lambda row, length: False)],
        _CROSS,
        (_TWO_ROWS, "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "tail-not-crossed",
        "Rows beyond the shorter parent's length stay with their own parent's child. This is "
        "common: two of the three real solutions that we have seen do it. It passes the course's "
        "own unit test, which crosses 3 rows with 2, because the one row left over is row 2, and "
        "even rows stay anyway. The rule sends every row by its own number, so that each child "
        "gets half of each parent, however long the other parent is.",
        "The loop that handles the leftover rows: they go by their own numbers too.",
        [Form(Part.CROSSOVER, tail=Tail.STAYS)],
        _CROSS,
        (_TWO_ROWS, "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "tail-dropped",
        "Rows beyond the shorter parent's length are lost.",
        "The crossover loop's bound: it must run to the end of the longer parent.",
        [Form(Part.CROSSOVER, tail=Tail.LOST)],
        _CROSS,
        (_TWO_ROWS, "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "halves",
        "Each parent is cut in the middle; its rows should alternate between the children.",
        "Crossover: choose the child by whether the row's number is even.",
        [
            Form(Part.CROSSOVER, changes_side=lambda row, length: row >= length // 2),
            Form(Part.CROSSOVER, changes_side=lambda row, length: row >= (length + 1) // 2),
        ],
        _CROSS,
        ("1 0 2\n", "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "children-swapped",
        "The two children come in the wrong order.",
        "Crossover: the first child gets the first parent's even rows, counting from 0.",
        [Form(Part.CROSSOVER, children_step=-1)],
        _CROSS,
        ("1 0 1\n", "1 1 0\n", "1 1 0\n"),
    ),
    Mistake(
        "not-resorted",
        "A child's rows stay in the order they were dealt.",
        "Crossover: add a child's rows through the same sorted insert as a file's.",
        [Form(Part.CROSSOVER, sort_child=faulty_steps.unsorted)],
        _CROSS,
        ("1 2 0\n", _TWO_ROWS, "1 2 0\n"),
        faulty_steps.INSERTIONS,
    ),
    Mistake(
        "not-merged",
        "Equal allocations are left as separate rows; their weights should add.",
        "The function that adds a row, and whether crossover calls it.",
        [
            Form(Part.CROSSOVER, merge_child=unchanged),
            Form(Part.READING, merge_child=unchanged, merge_file=unchanged),
            Form(Part.READING, merge_file=unchanged),
        ],
        _CROSS,
        (_TWO_ROWS, "1 1 1\n", "1 2 0\n"),
        faulty_steps.INSERTIONS,
    ),
    Mistake(
        "stale-total",
        "A child keeps its parent's total weight, so it prints correctly but the next -o is wrong.",
        "Crossover: if a child starts as a copy, its total must be worked out again.",
        [Form(Part.SEQUENCE, child_total=lambda rows, parent: parent.total_weight)],
        "2 1 a.in b.in c.in -x 2 -o",
        ("3 0 1\n", "1 1 0\n2 0 1\n", "1 0 1\n"),
        faulty_steps.SUMMINGS,
    ),
    Mistake(
        "pair-order",
        "-x takes the pairs in another order than (0,1), (0,2), ... (1,2), ...",
        "The two loops of -x: the outer is the lower index, and both count up.",
        [
            Form(Part.CROSSOVER, pair_order=lambda pair: (pair[1], pair[0])),
            Form(Part.CROSSOVER, pair_order=lambda pair: (-pair[0], -pair[1])),
            Form(Part.CROSSOVER, pair_order=lambda pair: (pair[0], -pair[1])),
        ],
        "1 a.in b.in c.in d.in e.in -x 4",
        ("1 1\n", "2 1\n", "1 1\n", "1 1\n", "1 1\n"),
    ),
    Mistake(
        "adjacent-pairs",
        "-x crosses only neighbours; it should cross every pair among the first N.",
        "-x needs two loops: i over the first N, and j over those after i.",
        [
            Form(Part.CROSSOVER, pair_up=lambda n: [(i, i + 1) for i in range(n - 1)]),
            Form(Part.CROSSOVER, pair_up=lambda n: [(i, i + 1) for i in range(0, n - 1, 2)]),
        ],
        "1 a.in b.in c.in d.in -x 3",
        ("1 1\n",) * 4,
    ),
    Mistake(
        "both-way-pairs",
        "-x crosses each pair twice, once each way round, and so adds twice as many children.",
        "The inner loop of -x: j starts at i + 1, not at 0.",
        [
            Form(Part.CROSSOVER, pair_up=lambda n: permutations(range(n), 2)),
            Form(
                Part.CROSSOVER,
                pair_up=lambda n: [way for i, j in pairs_in_order(n) for way in ((i, j), (j, i))],
            ),
        ],
        "1 a.in b.in c.in -x 2",
        ("1 1\n",) * 3,
    ),
    Mistake(
        "cross-ignored",
        "-x adds no children.",
        "Whether -x is written yet, and whether it appends the children that it makes.",
        [Form(Part.CROSSOVER, pair_up=lambda n: ())],
        "1 a.in b.in c.in -x 2",
        ("1 1\n",) * 3,
    ),
)
