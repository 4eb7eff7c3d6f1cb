"""Mistakes in reading, storing and printing a strategy."""

from blotto_check.mistakes import faulty_steps
from blotto_check.mistakes.entry import Form, Mistake
from blotto_check.mistakes.parts import Part

MISTAKES = (
    Mistake(
        "file-order",
        "Rows are kept in the order they were read, or compared only with the first row.",
        "The function that adds a row: it must walk on to the row's sorted place.",
        [
            Form(Part.READING, sort_file=faulty_steps.unsorted),
            Form(Part.READING, sort_file=faulty_steps.against_first_row),
            Form(Part.READING, sort_file=faulty_steps.unsorted, sort_child=faulty_steps.unsorted),
            Form(
                Part.READING,
                sort_file=faulty_steps.against_first_row,
                sort_child=faulty_steps.against_first_row,
            ),
        ],
        "1 1 a.in",
        ("1 1 0\n1 0 1\n",),
        faulty_steps.INSERTIONS,
    ),
    Mistake(
        "last-line-dropped",
        "A file's last line is lost, either always or when no newline follows it.",
        "The reading loop: test what fscanf or fgets returns, not feof.",
        [
            Form(Part.READING, loses_last_line=lambda entry: not entry.final_newline),
            Form(Part.READING, loses_last_line=lambda entry: True),
        ],
        "1 a.in",
        ("1 1",),
    ),
    Mistake(
        "last-line-doubled",
        "A file's last line is added twice, so its weight is doubled.",
        "The reading loop: feof turns true only after a read has failed, and by then the old "
        "row has been added again. Test what fscanf or fgets returns.",
        [
            Form(Part.READING, repeats_last_line=lambda entry: entry.final_newline),
            Form(Part.READING, repeats_last_line=lambda entry: True),
        ],
        "1 a.in",
        ("1 1\n",),
    ),
    Mistake(
        "first-row-only",
        "Only one row of each file is stored.",
        "The reading loop, and whether adding a row raises the strategy's size.",
        [Form(Part.READING, most_rows=1)],
        "1 1 a.in",
        ("1 0 1\n1 1 0\n",),
    ),
    Mistake(
        "integer-weights",
        "Weights lose their fractions, so 2.5 becomes 2.",
        "Every variable, parameter and format that holds a weight: each must be a double.",
        [
            Form(Part.READING, read_weights=faulty_steps.cut_to_whole),
            Form(Part.PRINTING, show_weights=faulty_steps.cut_to_whole),
            Form(Part.PRINTING, show_weights=faulty_steps.rounded_to_whole),
        ],
        "1 a.in",
        ("2.5 1\n",),
    ),
    Mistake(
        "weights-normalised",
        "Weights are turned into probabilities; they should be kept and printed as read.",
        "Wherever a weight is divided by the total: only expected wins may do that.",
        [
            Form(
                Part.READING,
                finish_file=faulty_steps.normalised,
                finish_child=faulty_steps.normalised,
            ),
            Form(Part.READING, finish_file=faulty_steps.normalised),
            Form(Part.CROSSOVER, finish_child=faulty_steps.normalised),
            Form(Part.PRINTING, show_scale=faulty_steps.normalised),
        ],
        "1 a.in",
        ("2 1\n",),
    ),
    Mistake(
        "weight-replaced",
        "A repeated allocation keeps only one of its weights; they should add.",
        "The function that adds a row: += where it has =, or does nothing.",
        [
            form
            for keep in (faulty_steps.overwritten, faulty_steps.first_kept)
            for form in (
                Form(Part.READING, merge_file=keep, merge_child=keep),
                Form(Part.CROSSOVER, merge_child=keep),
                Form(Part.READING, merge_file=keep),
            )
        ],
        "1 a.in",
        ("1 1\n1 1\n",),
        faulty_steps.INSERTIONS,
    ),
    Mistake(
        "text-order",
        "Rows are sorted as text, so 10 comes before 9.",
        "The comparison of two allocations: compare numbers, not strings.",
        [Form(Part.READING, row_order=lambda allocation: tuple(map(str, allocation)))],
        "1 1 a.in",
        ("1 2 8\n1 10 0\n",),
    ),
    Mistake(
        "descending-rows",
        "Rows are sorted from largest to smallest.",
        "The sign of the comparison of two allocations.",
        [Form(Part.READING, descending=True), Form(Part.PRINTING, show_step=-1)],
        "1 1 a.in",
        ("1 0 1\n1 1 0\n",),
    ),
)
