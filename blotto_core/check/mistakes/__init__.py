"""The catalogue of known mistakes. An entry lists the decisions of `Model` that go wrong."""

from dataclasses import dataclass
from typing import Any

from blotto_core.check.mistakes import slips
from blotto_core.check.model import unchanged
from blotto_core.formats.command import parse_command
from blotto_core.genetic.engine import pairs_in_order
from blotto_core.genetic.run import Run

Changes = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Mistake:
    id: str
    explanation: str
    where: str
    variants: list[Changes]
    """The forms that the mistake takes. The first is the usual one."""
    command: str
    files: tuple[str, ...]
    """With `command`, an input that exposes the first form and has nothing to spare."""

    @property
    def example(self) -> Run:
        command = parse_command(self.command.split())
        texts = dict(zip(command.files, self.files, strict=True))
        return command.load(lambda name: texts[name].encode())


def _in_any_order(*forms: Changes) -> list[Changes]:
    return [form | {"insertion": key} for form in forms for key in slips.INSERTIONS]


_TWO_ROWS = "1 0 2\n1 1 1\n"
_CROSS = "1 1 a.in b.in c.in -x 2"

MISTAKES = (
    Mistake(
        "copies-parents",
        "The children are copies of their parents: no rows change sides.",
        "The crossover loop: odd-numbered rows must go to the other child.",
        [{"deal": lambda first, second: (list(first), list(second))}],
        _CROSS,
        (_TWO_ROWS, "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "tail-not-crossed",
        "Rows beyond the shorter parent's length stay with their own parent's child.",
        "The loop that handles the leftover rows: they go by their own numbers too.",
        [{"deal": slips.tail_stays}],
        _CROSS,
        (_TWO_ROWS, "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "file-order",
        "Rows are kept in the order they were read, or compared only with the first row.",
        "The function that adds a row: it must walk on to the row's sorted place.",
        [
            {"sort_file": unchanged},
            {"sort_file": slips.against_first_row},
            *_in_any_order(
                {"sort_file": unchanged, "sort_child": unchanged},
                {"sort_file": slips.against_first_row, "sort_child": slips.against_first_row},
            ),
        ],
        "1 1 a.in",
        ("1 1 0\n1 0 1\n",),
    ),
    Mistake(
        "not-resorted",
        "A child's rows stay in the order they were dealt.",
        "Crossover: add a child's rows through the same sorted insert as a file's.",
        _in_any_order({"sort_child": unchanged}),
        _CROSS,
        ("1 2 0\n", _TWO_ROWS, "1 2 0\n"),
    ),
    Mistake(
        "not-merged",
        "Equal allocations are left as separate rows; their weights should add.",
        "The function that adds a row, and whether crossover calls it.",
        _in_any_order(
            {"merge_child": unchanged}, {"merge_child": unchanged, "merge_file": unchanged}
        ),
        _CROSS,
        (_TWO_ROWS, "1 1 1\n", "1 2 0\n"),
    ),
    Mistake(
        "stale-total",
        "A child keeps its parent's total weight, so it prints correctly but the next -o is wrong.",
        "Crossover: if a child starts as a copy, its total must be worked out again.",
        [{"child_total": lambda rows, parent: parent.total_weight}],
        "2 1 a.in b.in c.in -x 2 -o",
        ("3 0 1\n", "1 1 0\n2 0 1\n", "1 0 1\n"),
    ),
    Mistake(
        "last-line-dropped",
        "A last line with no newline after it is lost.",
        "The reading loop: test what fscanf or fgets returns, not feof.",
        [{"read": slips.without_unfinished_line}],
        "1 a.in",
        ("1 1",),
    ),
    Mistake(
        "first-row-only",
        "Only one row of each file is stored.",
        "The reading loop, and whether adding a row raises the strategy's size.",
        [{"read": lambda entry: entry.rows[:1]}],
        "1 1 a.in",
        ("1 0 1\n1 1 0\n",),
    ),
    Mistake(
        "children-swapped",
        "The two children come in the wrong order.",
        "Crossover: the first child gets the first parent's even rows, counting from 0.",
        [{"children_step": -1}],
        _CROSS,
        ("1 0 1\n", "1 1 0\n", "1 1 0\n"),
    ),
    Mistake(
        "tail-dropped",
        "Rows beyond the shorter parent's length are lost.",
        "The crossover loop's bound: it must run to the end of the longer parent.",
        [{"deal": slips.tail_lost}],
        _CROSS,
        (_TWO_ROWS, "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "halves",
        "Each parent is cut in the middle; its rows should alternate between the children.",
        "Crossover: choose the child by whether the row's number is even.",
        [{"deal": slips.cut_in_half(False)}, {"deal": slips.cut_in_half(True)}],
        _CROSS,
        ("1 0 2\n", "1 2 0\n", "1 2 0\n"),
    ),
    Mistake(
        "weights-normalised",
        "Weights are turned into probabilities; they should be kept and printed as read.",
        "Wherever a weight is divided by the total: only expected wins may do that.",
        [
            {"finish_file": slips.normalised, "finish_child": slips.normalised},
            {"finish_file": slips.normalised},
            {"finish_child": slips.normalised},
            {"show": slips.normalised},
        ],
        "1 a.in",
        ("2 1\n",),
    ),
    Mistake(
        "weight-replaced",
        "A repeated allocation overwrites the weight; it should add to it.",
        "The function that adds a row: += where it has =.",
        [
            *_in_any_order(
                {"merge_file": slips.overwritten, "merge_child": slips.overwritten},
                {"merge_child": slips.overwritten},
            ),
            {"merge_file": slips.overwritten},
        ],
        "1 a.in",
        ("1 1\n1 1\n",),
    ),
    Mistake(
        "text-order",
        "Rows are sorted as text, so 10 comes before 9.",
        "The comparison of two allocations: compare numbers, not strings.",
        [{"row_order": lambda allocation: tuple(map(str, allocation))}],
        "1 1 a.in",
        ("1 2 8\n1 10 0\n",),
    ),
    Mistake(
        "descending-rows",
        "Rows are sorted from largest to smallest.",
        "The sign of the comparison of two allocations.",
        [{"descending": True}, {"show": lambda rows: reversed(list(rows))}],
        "1 1 a.in",
        ("1 0 1\n1 1 0\n",),
    ),
    Mistake(
        "worst-first",
        "-o puts the worst strategy first.",
        "The sign of the comparison that -o sorts with.",
        [{"direction": -1}],
        "2 1 a.in b.in -o",
        ("1 0 1\n", "1 1 0\n"),
    ),
    Mistake(
        "draw-as-loss",
        "A drawn game counts for nothing; it is half a win.",
        "Expected wins: the case of equal points, and any integer division of 1 by 2.",
        [{"draw": 0.0}],
        "1 1 1 a.in b.in c.in -o",
        ("1 0 2 0\n", "1 1 0 1\n", "1 1 1 0\n"),
    ),
    Mistake(
        "split-ignored",
        "A battlefield with equal units is not split between the players.",
        "Scoring a game: equal units, 0 and 0 too, give each half the value.",
        [{"split": (0.0, 1.0)}, {"split": (1.0, 0.0)}],
        "1 2 2 a.in b.in -o",
        ("1 1 0 0\n", "1 0 0 1\n"),
    ),
    Mistake(
        "raw-weights",
        "Expected wins use the weights as if they were probabilities.",
        "Expected wins: divide each weight by its strategy's total.",
        [{"divisor": lambda held: 1.0}],
        "2 1 a.in b.in c.in -o",
        ("3 1 1\n", "3 0 2\n", "1 2 0\n"),
    ),
    Mistake(
        "by-score",
        "-o ranks by points scored; it should rank by games won.",
        "Expected wins: a game adds 1, 1/2 or 0, whatever its margin.",
        [{"by_points": True}],
        "1 3 2 a.in b.in -o",
        ("1 0 1 1\n", "2 0 2 0\n1 2 0 0\n"),
    ),
    Mistake(
        "pair-order",
        "-x takes the pairs in another order than (0,1), (0,2), ... (1,2), ...",
        "The two loops of -x: the outer is the lower index, and both count up.",
        [
            {"pairs": lambda n: [(i, j) for j in range(n) for i in range(j)]},
            {"pairs": lambda n: reversed(list(pairs_in_order(n)))},
            {"pairs": lambda n: [(i, j) for i in range(n) for j in range(n - 1, i, -1)]},
        ],
        "1 a.in b.in c.in d.in e.in -x 4",
        ("1 1\n", "2 1\n", "1 1\n", "1 1\n", "1 1\n"),
    ),
    Mistake(
        "drops-front",
        "-d removes strategies from the front; it should remove the last ones.",
        "-d: free the last N and leave the others where they are.",
        [{"survivors": lambda count: slice(count, None)}],
        "1 1 a.in b.in -d 1",
        ("1 0 1\n", "1 1 0\n"),
    ),
)
