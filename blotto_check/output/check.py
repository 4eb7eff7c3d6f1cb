"""Checking one output of one run: its verdict, its first difference and its first wrong birth.

After a later -o and -d, the first line that differs is often a right individual that a wrong child
has pushed out of place. The wrong child may even be gone. So the output is traced back to a birth.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from blotto_check.mistakes.course import reworded
from blotto_check.mistakes.hypothesis import Hypothesis
from blotto_check.mistakes.model import Model
from blotto_check.output.diagnosis import (
    budget_for,
    fitting_hypotheses,
    mistaken_outputs,
    replayed,
)
from blotto_check.output.examples import diagnosis_of
from blotto_check.output.marks import mark_children, mark_rows
from blotto_check.output.origins import Origins, label
from blotto_check.output.replay import (
    Order,
    OutputToMatch,
    PreparedRun,
    Replay,
    TieSearchResult,
    WorkBudget,
    search_ties,
)
from blotto_check.program.runs import Outcome
from blotto_check.report.model import Difference, OutputReport, Verdict, WrongBirth, birth_of
from blotto_core.course_ga.engine import Engine, Run, run_operations
from blotto_core.course_ga.history import History, Individual
from blotto_core.course_ga.operations import Operation, OperationKind, plan_sizes
from blotto_core.errors import BlottoError, counted, listed
from blotto_core.formats.command import parse_typed_command
from blotto_core.formats.transcript import Transcript, parse_transcript
from blotto_core.game import format_allocation
from blotto_core.strategy import Strategy

_MOST_IDENTIFIED = 4


def _final_position(
    position: int, size: int, later: Sequence[Operation], orders: Sequence[Order], model: Model
) -> int | None:
    """Where an individual ends up, unless it is dropped."""
    remaining = iter(orders)
    engine = Engine[bool](
        lambda _: next(remaining), lambda *_: (False, False), model.pairs, model.survivors
    )
    is_it = tuple(each == position for each in range(size))
    for operation in later:
        is_it = engine.apply(operation, is_it)
    return is_it.index(True) if any(is_it) else None


def _replayed_birth(
    prepared: PreparedRun, transcript: Transcript, hypothesis: Hypothesis
) -> WrongBirth | None:
    """Follow a hypothesis that reproduces the output, if its first wrong step is a birth."""
    run, model = prepared.run, hypothesis.model(prepared.course)
    rules = prepared.course.ga
    orders = replayed((prepared, OutputToMatch(transcript)), model, budget_for(prepared)).orders
    replay = Replay(prepared, model, WorkBudget(100 * budget_for(prepared).left))
    history, members, remaining = History.start(run), replay.start(), iter(orders)
    for number, operation in enumerate(run.operations, 1):
        before = history.steps[-1].members
        if [replay.shown(each) for each in members] != [each.strategy.rows for each in before]:
            return None
        if operation.kind == OperationKind.ORDER:
            order = next(remaining)
            members = replay.ordered(members, order)
            history = history.replayed(run.operations[:number], [order])
            continue
        members = replay.apply([operation], members)
        history = history.replayed(run.operations[:number])
        if operation.kind == OperationKind.DROP:
            continue
        if history.skipped or [*model.pairs(operation.count)] != [
            *rules.pairs_among(operation.count)
        ]:
            return None
        ours = history.steps[-1].members
        for at in range(len(before), len(ours), 2):
            theirs = tuple(map(replay.shown, members[at : at + 2]))
            marked = mark_children(
                birth_of(ours[at], rules), replace(transcript, individuals=theirs)
            )
            if any(each.faults for each in marked):
                rest = len(ours), run.operations[number:], list(remaining), model
                positions = tuple(
                    _final_position(at + side, *rest) if each.faults else None
                    for side, each in enumerate(marked)
                )
                mistakes = tuple(reworded(each, prepared.course) for each in hypothesis.mistakes)
                return WrongBirth((ours[at], ours[at + 1]), marked, positions, rules, mistakes)
    return None


def _identified_birth(
    origins: Origins, child: Individual, meant: dict[Individual, int], transcript: Transcript
) -> WrongBirth:
    first, second = (origins.everyone[child.id - child.sibling + side] for side in (0, 1))
    positions = meant.get(first), meant.get(second)
    theirs = tuple(() if at is None else transcript.individuals[at] for at in positions)
    rules = origins.history.game.course.ga
    marked = mark_children(birth_of(child, rules), replace(transcript, individuals=theirs))
    known = tuple(None if at is None else each for at, each in zip(positions, marked, strict=True))
    return WrongBirth((first, second), known, positions, rules)


def _with_birth(report: OutputReport, birth: WrongBirth) -> OutputReport:
    lasting = (
        Difference(position, marked, child)
        for position, marked, child in zip(
            birth.positions, birth.marked, birth.children, strict=True
        )
        if position is not None and marked
    )
    return replace(report, birth=birth, difference=next(lasting, report.difference))


def with_origins(run: Run, report: OutputReport) -> OutputReport:
    """With no known mistake to replay: compare a wrong individual with the one it stands for."""
    history, transcript = (
        History.start(run).replayed(run.operations, report.orders),
        report.transcript,
    )
    if history.skipped:
        return report
    origins = Origins(history, transcript)
    if not origins.wrong and (found := origins.wrong_pair()):
        position, parents, ordered = found
        fact = (
            f"Individual {position} is a right child of {parents}, but this run should not cross "
            f"those two. The -o at operation {ordered} decides who is crossed. Check the same "
            "command up to that -o."
        )
        return replace(report, certain=(*report.certain, fact), difference=None)
    if not origins.wrong:
        return replace(report, certain=(*report.certain, *_lost_children_warning(run)))
    if meant := origins.meant():
        ours = min(meant, key=lambda each: each.id)
        if ours.parents:
            birth = _identified_birth(origins, ours, meant, transcript)
            others = [
                f"Individual {at} is wrong too. Its rows show that it is {label(each)}."
                for each, at in meant.items()
                if at not in birth.positions
            ]
            certain = (*report.certain, *others[:_MOST_IDENTIFIED])
            return _with_birth(replace(report, certain=certain), birth)
        marked = mark_rows(ours.strategy, transcript, meant[ours])
        return replace(report, difference=Difference(meant[ours], marked, ours))
    if origins.is_in_place:
        return report
    position = origins.wrong[0]
    fact = f"Individual {position} is not one of the inputs, and no right crossover gives it."
    if names := origins.sources(position):
        fact += f" It has rows that are in {listed(names)}."
    fact += " Check the same command with fewer operations, to see where it goes wrong."
    return replace(report, certain=(*report.certain, fact), difference=None)


def _lost_children_warning(run: Run) -> Iterator[str]:
    kinds = iter(operation.kind for operation in run.operations)
    if all(
        kind in kinds for kind in (OperationKind.CROSS, OperationKind.ORDER, OperationKind.DROP)
    ):
        yield (
            "Each individual that you printed has the right rows. The fault may still be in -x, "
            "because a wrong child changes the order before -d removes it. Check the same command "
            "up to its first -x."
        )


TIE_BUDGET = 1_500_000
# When the output is wrong under any order of ties, the search only picks what to show beside it.
_SHOWING_BUDGET = 50_000
_MOST_EARLIER_STEPS = 12


def _row_faults(prepared: PreparedRun, transcript: Transcript) -> Iterator[tuple[str, str]]:
    for position, rows in enumerate(transcript.individuals):
        name = f"Individual {position}"
        for allocation, _ in rows:
            if allocation not in prepared.pool.index:
                yield (
                    "new",
                    f"{name} has the row {format_allocation(allocation)}, which is not in any "
                    "input file.",
                )
        for (above, _), (below, _) in pairwise(rows):
            if above == below:
                yield (
                    "twice",
                    f"{name} has the row {format_allocation(above)} twice. Merge the two, and add "
                    "their weights.",
                )
            elif above > below:
                pair = f"{format_allocation(above)} before {format_allocation(below)}"
                yield "order", f"{name} has {pair}. Rows should be sorted, smallest first."
        if not rows and position < len(transcript.individuals) - 1:
            yield "empty", f"{name} has no rows."


def _newline_advice(run: Run, transcript: Transcript) -> list[str]:
    """For a program that prints nothing. Many faults do that, so this names no mistake."""
    names = [entry.name for entry in run.entries if not entry.final_newline]
    if any(transcript.individuals) or not names:
        return []
    return [f"The input {names[0]} has no newline at its end. Check that your program allows that."]


def _search(prepared: PreparedRun, target: OutputToMatch, budget: int) -> TieSearchResult:
    return search_ties(
        Replay(prepared, prepared.correct, WorkBudget(budget + 4 * prepared.cost)), target
    )


def _misplacement(history: History, position: int, transcript: Transcript) -> str | None:
    """Says who is printed at a position, if it is right in itself but does not belong there."""
    if position >= len(transcript.individuals):
        return None
    origins, target = Origins(history, transcript), OutputToMatch(transcript)
    step = history.steps[-1]
    places = [n for n, each in enumerate(step.strategies) if target.accepts(position, each.rows)]
    if (other := next((n for n in places if n > position), None)) is not None:
        remark = (
            f"What you printed here is {label(step.members[other])}. It belongs further down, as "
            f"individual {other}."
        )
        if step.kind == OperationKind.ORDER:
            remark += (
                f" Its fitness is {step.fitness[other]:.6g}, and the expected individual has "
                f"{step.fitness[position]:.6g}."
            )
        return remark
    if not (name := origins.name_of(position)):
        return None
    if places:
        return f"What you printed here is {name}, which you have already printed."
    if any(target.accepts(position, each.strategy.rows) for each in origins.everyone.values()):
        return f"What you printed here is {name}, which -d should have removed."
    return f"What you printed here is {name}. This run should not cross those two."


def _first_difference(
    run: Run, ours: tuple[Strategy, ...], transcript: Transcript, result: TieSearchResult
) -> Difference | None:
    position = result.agreeing
    if not 0 <= position < len(ours):
        return None
    history = History.start(run)
    history = history.replayed(run.operations, result.orders)
    individual = None if history.skipped else history.steps[-1].members[position]
    strategy = individual.strategy if individual else ours[position]
    remark = _misplacement(history, position, transcript) if individual else None
    return Difference(position, mark_rows(strategy, transcript, position), individual, remark)


def compare_output(
    prepared: PreparedRun, transcript: Transcript, budget: int = TIE_BUDGET
) -> OutputReport:
    """The verdict and the first difference, without a diagnosis."""
    run = prepared.run
    ours = run_operations(run.population, run.operations)
    faults: dict[str, str] = {}
    for kind, fault in _row_faults(prepared, transcript):
        faults.setdefault(kind, fault)
    printed = len(transcript.individuals)
    may_be_cut = not faults and 0 < printed <= len(ours)
    if printed != len(ours):
        faults["count"] = (
            f"Your output has {counted(printed, 'individual')}. It should have {len(ours)}."
        )

    result = _search(prepared, OutputToMatch(transcript), _SHOWING_BUDGET if faults else budget)
    if result.found:
        verdict = Verdict.FORMAT if transcript.format_differences else Verdict.MATCH
        return OutputReport(verdict, transcript, by_ties=result.by_ties)
    if result.budget_spent and not faults:
        return OutputReport(Verdict.UNDECIDED, transcript)
    truncated = bool(transcript.cut_line)
    if may_be_cut:
        truncated |= _search(prepared, OutputToMatch(transcript, may_be_cut=True), budget).found
    return OutputReport(
        Verdict.MISMATCH,
        transcript,
        truncated=truncated,
        certain=(*faults.values(), *_newline_advice(run, transcript)),
        difference=_first_difference(run, ours, transcript, result),
        orders=result.orders,
    )


def _other_runs(run: Run, transcript: Transcript) -> Iterator[str]:
    """Signs that the output is of another command."""
    for number, text in transcript.set_aside:
        with suppress(BlottoError):
            command = parse_typed_command(text) if "BlottoGA" in text else None
            ours = run.game.values, len(run.entries), run.operations
            if command and (command.values, len(command.files), command.operations) != ours:
                yield (
                    f"Line {number} of your output shows a different command from the one that we "
                    "are checking. Make sure that the output and the command belong together."
                )
                break
    sizes = plan_sizes(len(run.entries), run.operations, run.game.course.ga)[:-1][
        :_MOST_EARLIER_STEPS
    ]
    for step, size in enumerate(sizes):
        if size == len(transcript.individuals) and transcript.individuals[-1]:
            shorter = PreparedRun(replace(run, operations=run.operations[:step]))
            if _search(shorter, OutputToMatch(transcript), 0).found:
                yield (
                    "Your output would be right if the run stopped after "
                    f"{counted(step, 'operation')}. Check that you ran the whole command."
                )
                return


def with_diagnosis(
    prepared: PreparedRun, report: OutputReport, hypotheses: Sequence[Hypothesis], complete: bool
) -> OutputReport:
    """A mismatch with the hypotheses that reproduce it, and the birth that caused it if one did."""
    if report.truncated and not hypotheses:
        return report
    diagnosis = diagnosis_of(hypotheses, complete, prepared.course)
    # A mistake that loses rows can look like a cut.
    report = replace(report, diagnosis=diagnosis, truncated=False)
    if not hypotheses:
        return with_origins(prepared.run, report)
    crossing = hypotheses if OperationKind.CROSS in prepared.kinds else ()
    births = (_replayed_birth(prepared, report.transcript, hypothesis) for hypothesis in crossing)
    birth = next(filter(None, births), None)
    return _with_birth(report, birth) if birth else report


def check_output(run: Run, transcript: Transcript, diagnose: bool = True) -> OutputReport:
    """The report on a pasted output. Looking for known mistakes is slow, and can be left out."""
    prepared, transcript = PreparedRun(run), transcript.under(run.game)
    report = compare_output(prepared, transcript)
    if report.verdict == Verdict.MATCH:
        unseen = (mistake for mistake, text in mistaken_outputs(prepared).items() if text is None)
        return replace(report, blind_spots=tuple(unseen))
    if report.verdict == Verdict.MISMATCH:
        report = replace(report, certain=(*_other_runs(run, transcript), *report.certain))
    if not (diagnose and report.can_be_diagnosed):
        return report
    evidence = [(prepared, OutputToMatch(transcript))]
    return with_diagnosis(prepared, report, *fitting_hypotheses(evidence))


def compare_outcome(prepared: PreparedRun, outcome: Outcome) -> OutputReport:
    """As `compare_output`, for a run that we made ourselves, so that we know how it ended."""
    run, failure = prepared.run, outcome.failure
    try:
        transcript = parse_transcript(
            outcome.output, "output", run.game.battlefields, prepared.course.ga.decimals
        )
    except BlottoError as error:
        transcript, failure = (
            Transcript(()),
            failure or f"printed text that we cannot read ({error})",
        )
    if failure := failure or (None if outcome.output.strip() else "printed nothing"):
        # The assignment lets a program refuse what we accept with a note.
        verdict = Verdict.UNDECIDED if outcome.refused and run.notes else Verdict.MISMATCH
        advice = tuple(_newline_advice(run, transcript))
        return OutputReport(verdict, transcript, certain=advice, failure=failure)
    # It ran to its end, so whatever is missing was not cut off.
    return replace(compare_output(prepared, transcript), truncated=False)
