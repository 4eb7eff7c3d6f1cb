"""Finding any number of mistakes: the smallest hypothesis that reproduces the most outputs.

A local search takes the parts in order. In each, it makes the change that explains the most further
outputs and loses none from an earlier part, until all are explained or no change helps. If the
program can be run again, more inputs decide between equal hypotheses and make examples smaller.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import combinations, islice

from blotto_check.mistakes import Mistake
from blotto_check.mistakes.course import known_variants
from blotto_check.mistakes.hypothesis import Hypothesis, model_of
from blotto_check.mistakes.model import Decisions, Model, Part
from blotto_check.output.check import TIE_BUDGET, compare_outcome, with_diagnosis, with_origins
from blotto_check.output.diagnosis import budget_for, population_of, printed_by, replayed
from blotto_check.output.examples import shrink
from blotto_check.output.random_runs import RandomRuns
from blotto_check.output.replay import OutputToMatch, PreparedRun, WorkBudget
from blotto_check.program.ga.inputs import input_of
from blotto_check.program.ga.signs import RANKING_VIEWS, ROW_VIEWS, allocations_of, sign_of_mistake
from blotto_check.program.runs import Ending, Outcome, Rerun, TestInput, TestRun
from blotto_check.report.model import OutputReport
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import OperationKind, plan_sizes
from blotto_core.errors import BlottoError
from blotto_core.formats.command import parse_command
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.formats.transcript import Transcript, parse_transcript
from blotto_core.game import Game
from blotto_core.limits import Limit
from blotto_core.rules import PUBLISHED, Course
from blotto_core.strategy import Rows

# Inputs come back in a results file, so they are held to the size of ours.
_CHARACTERS = Limit(2_000, "characters in the files of an input of a kit")
_PLACES = Limit(300, "individuals, summed over its steps, in an input of a kit")


class Fit(Enum):
    YES = auto()
    NO = auto()
    UNKNOWN = auto()
    """The hypothesis does not say what would be printed: the run may rightly be refused, say."""


@lru_cache(maxsize=1024)
def prepared_run(test_input: TestInput, course: Course = PUBLISHED) -> PreparedRun:
    """The run that a valid input's command and files describe."""
    command, texts = parse_command(test_input.arguments), dict(test_input.files)
    _PLACES.check(sum(plan_sizes(len(command.files), command.operations, course.ga)))
    characters = sum(len(texts.get(file, "")) for file in command.files)
    # Only a course's rules can ask for many battlefields.
    _CHARACTERS.check(characters if course == PUBLISHED else characters // len(command.values))
    entries = tuple(
        parse_entry(texts.get(file, ""), file, len(command.values)) for file in command.files
    )
    game = Game(command.values, entries[0].strategy.units, course=course)
    for entry in entries:
        game.check(entry.rows[0][0])
    return PreparedRun(Run(game, entries, command.operations))


def example_report(test_run: TestRun, course: Course, mistake_id: str = "") -> OutputReport:
    """The report on the output of one valid input. Of the known mistakes, only this is tried."""
    prepared = prepared_run(test_run.input, course)
    report = compare_outcome(prepared, test_run.outcome)
    if not report.can_be_diagnosed or report.failure:
        return report
    variants = (each for each in known_variants(course) if each[0].id == mistake_id)
    tried = Hypothesis().extensions(variants, prepared.kinds)
    if hypothesis := next(filter(ObservedRun(test_run, course).explained_by, tried), None):
        return with_diagnosis(prepared, report, [hypothesis], complete=True)
    return with_origins(prepared.run, report)


def _transcript_of(output: str, run: Run) -> Transcript:
    try:
        return parse_transcript(
            output, "output", run.game.battlefields, run.game.course.ga.decimals
        )
    except BlottoError:
        return Transcript(())


class ObservedRun:
    """A test run on valid input, and which hypotheses explain its output."""

    def __init__(self, test_run: TestRun, course: Course, ending_counts: bool = True) -> None:
        """`ending_counts` is off for a program that ends badly after any output, right or wrong."""
        self.test_run, self.part, self.ending_counts = test_run, test_run.input.part, ending_counts
        self.prepared = prepared_run(test_run.input, course)
        self.run, self.course = self.prepared.run, course
        self._fits: dict[Decisions, Fit] = {}
        self._predictions: dict[Decisions, list[Rows] | None] = {}

    @cached_property
    def transcript(self) -> Transcript:
        return _transcript_of(self.test_run.outcome.output, self.run)

    @cached_property
    def _target(self) -> OutputToMatch:
        return OutputToMatch(self.transcript)

    @cached_property
    def has_rows(self) -> bool:
        return any(self.transcript.individuals)

    @property
    def size(self) -> tuple[int, int]:
        return len(self.run.operations), self.run.row_count

    @property
    def expected(self) -> str:
        return printed_by(self.prepared, self.prepared.correct) or ""

    def predicted(self, hypothesis: Hypothesis) -> list[Rows] | None:
        decisions = hypothesis.decisions(self.prepared.kinds)
        if decisions not in self._predictions:
            self._predictions[decisions] = population_of(
                self.prepared, model_of(decisions, self.course)
            )
        return self._predictions[decisions]

    def _inputs_shown(self, hypothesis: Hypothesis) -> list[Rows]:
        model = hypothesis.model(self.course)
        return list(map(model.show, self.prepared.loaded(model)))

    def inputs_survive(self, hypothesis: Hypothesis) -> bool:
        """One operation leaves its inputs as they were, so its output shows how they were read."""
        inputs, target = self._inputs_shown(hypothesis), self._target
        found = [[target.accepts(n, rows) for rows in inputs] for n in range(target.end)]
        return bool(found) and (all(map(any, found)) or all(map(any, zip(*found, strict=True))))

    def sign(self, hypothesis: Hypothesis, without: Hypothesis) -> int | None:
        """Above 0 if the output leans to the first hypothesis. None if it cannot tell."""
        printed, ours, other = (
            self.transcript.individuals,
            *map(self.predicted, (hypothesis, without)),
        )
        if not (self.has_rows and ours and other):
            return None
        held, inputs = allocations_of(printed), allocations_of(self._inputs_shown(hypothesis))
        # A misread parent has other row numbers, which can look like any mistake of crossover.
        if self.part == Part.CROSSOVER and held[: len(inputs)] != inputs:
            return None
        if self.part in (Part.DROP, Part.ORDER) and not set(held) <= set(inputs):
            return None
        views = RANKING_VIEWS if self.part == Part.ORDER else ROW_VIEWS
        return sign_of_mistake(printed, ours, other, views)

    def _makes_input_invalid(self, model: Model) -> bool:
        """Whether these mistakes turn the input into one that a program may refuse."""
        key = "emptied", model.load_decisions
        emptied = self.prepared.remembered(key, 1, lambda: model.loses_file_or_weight(self.run))
        # The assignment wants N below the size in -x too.
        sizes = zip(self.run.operations, model.sizes(self.run), strict=False)
        return emptied or any(operation.count >= size for operation, size in sizes)

    def _fit(self, model: Model) -> Fit:
        if self.prepared.is_refused_by(model):
            return Fit.NO if self.has_rows or self.test_run.outcome.died else Fit.YES
        if not (self.ending_counts and self.test_run.outcome.failure):
            budget = budget_for(self.prepared) if model.decisions else WorkBudget(TIE_BUDGET)
            result = replayed((self.prepared, self._target), model, budget)
            if result.found or result.budget_spent:
                return Fit.YES if result.found else Fit.UNKNOWN
        return Fit.UNKNOWN if self._makes_input_invalid(model) else Fit.NO

    def fit(self, hypothesis: Hypothesis) -> Fit:
        decisions = hypothesis.decisions(self.prepared.kinds)
        if (fit := self._fits.get(decisions)) is None:
            fit = self._fits[decisions] = self._fit(model_of(decisions, self.course))
        return fit

    def explained_by(self, hypothesis: Hypothesis) -> bool:
        return self.fit(hypothesis) is Fit.YES

    @property
    def is_wrong(self) -> bool:
        return self.fit(Hypothesis()) is Fit.NO


_STAGES = (
    (Part.READING, Part.PRINTING),
    (Part.DROP,),
    (Part.CROSSOVER,),
    (Part.ORDER,),
    (Part.SEQUENCE,),
)
_RESTARTS = 3
_SAMPLED_OUTPUTS = 3
_SUPPORT_PER_DOUBT = 10
_EXACT_SHARE = 0.7


def _complexity(hypothesis: Hypothesis) -> tuple[int, int]:
    """A narrow variant is preferred, as a later part can widen it in one step."""
    return len(hypothesis.variants), sum(len(variant.changes) for _, variant in hypothesis.variants)


class _SearchStage:
    def __init__(self, own: Sequence[ObservedRun], settled: Sequence[ObservedRun]) -> None:
        self.own, self.settled = own, settled
        self.variants = known_variants(own[0].course) if own else ()
        self.kinds = frozenset().union(*(each.prepared.kinds for each in own))

    def _keeps_settled(self, hypothesis: Hypothesis) -> bool:
        return all(each.explained_by(hypothesis) for each in self.settled)

    def _steps(self, hypothesis: Hypothesis) -> list[Hypothesis]:
        return list(filter(self._keeps_settled, hypothesis.extensions(self.variants, self.kinds)))

    def _swaps(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        for mistake in hypothesis.mistakes:
            yield from self._steps(hypothesis.without(mistake))

    def _double_steps(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        """Two changes at once, for mistakes that never show apart. Tried on a few outputs first."""
        telling = [each for each in self._missed(hypothesis) if each.has_rows]
        sample = telling[:: max(1, len(telling) // _SAMPLED_OUTPUTS)][:_SAMPLED_OUTPUTS]
        for first, second in combinations(self._steps(hypothesis), 2) if sample else ():
            both = first.adding(
                *second.variants[-1], dict(second.harmless_choices - hypothesis.harmless_choices)
            )
            if any(each.explained_by(both) for each in sample):
                yield both

    def _cost(self, hypothesis: Hypothesis) -> tuple[int, tuple[int, int]]:
        """Outputs unexplained, and then how much is claimed."""
        return sum(not each.explained_by(hypothesis) for each in self.own), _complexity(hypothesis)

    def _missed(self, hypothesis: Hypothesis) -> list[ObservedRun]:
        return [each for each in self.own if each.fit(hypothesis) is Fit.NO]

    def _best(self, hypothesis: Hypothesis, candidates: Iterable[Hypothesis]) -> Hypothesis:
        hardest_first = sorted(self.own, key=lambda each: each.explained_by(hypothesis))
        best = self._cost(hypothesis)
        for candidate in candidates:
            misses, size = 0, _complexity(candidate)
            for each in hardest_first:
                misses += not each.explained_by(candidate)
                if (misses, size) >= best:
                    break
            else:
                if self._keeps_settled(candidate):
                    hypothesis, best = candidate, (misses, size)
        return hypothesis

    def _descend(
        self, hypothesis: Hypothesis, *moves: Callable[[Hypothesis], Iterable[Hypothesis]]
    ) -> Hypothesis:
        while True:
            better = self._best(hypothesis, map(hypothesis.without, hypothesis.mistakes))
            for move in moves:
                if better is hypothesis and self._missed(hypothesis):
                    better = self._best(hypothesis, move(hypothesis))
            if better is hypothesis:
                return hypothesis
            hypothesis = better

    def improve(self, start: Hypothesis) -> Hypothesis:
        hypothesis = self._descend(start, self._steps, self._swaps)
        if not self._missed(hypothesis):
            return hypothesis
        # The best first step can lead astray, so try the runners-up.
        firsts: dict[tuple[Mistake, ...], Hypothesis] = {}
        for step in sorted(self._steps(start), key=self._cost):
            if self._cost(step) < self._cost(start):
                firsts.setdefault(step.mistakes, step)
        for first in list(firsts.values())[1 : 1 + _RESTARTS]:
            if self._missed(hypothesis):
                hypothesis = min(hypothesis, self._descend(first, self._steps), key=self._cost)
        return self._descend(hypothesis, self._steps, self._swaps, self._double_steps)


def _outputs_needing(
    hypothesis: Hypothesis, mistake: Mistake, observed_runs: Iterable[ObservedRun]
) -> list[ObservedRun]:
    """The wrong outputs that the hypothesis explains only with this mistake."""
    without = hypothesis.without(mistake)
    return [
        each
        for each in observed_runs
        if each.is_wrong and each.explained_by(hypothesis) and not each.explained_by(without)
    ]


def _is_supported(
    hypothesis: Hypothesis, mistake: Mistake, stages: Sequence[Sequence[ObservedRun]]
) -> bool:
    """A fault that we do not know can mimic a known one here and there, but not throughout."""
    without = hypothesis.without(mistake)
    for stage in stages:
        if support := len(_outputs_needing(hypothesis, mistake, stage)):
            missed = [each for each in stage if each.fit(hypothesis) is Fit.NO and each.has_rows]
            doubts = sum(
                each.predicted(hypothesis) != each.predicted(without)
                for each in missed
                # A misread file changes an order, whatever -o does.
                if each.part != Part.ORDER or each.inputs_survive(hypothesis)
            )
            return not missed or support >= max(2, _SUPPORT_PER_DOUBT * doubts)
    return False


def _best_hypothesis(observed_runs: Sequence[ObservedRun]) -> Hypothesis:
    stages = [[each for each in observed_runs if each.part in parts] for parts in _STAGES]
    hypothesis, seen = Hypothesis(), list[ObservedRun]()
    for stage in stages:
        hypothesis = _SearchStage(
            stage, [each for each in seen if each.explained_by(hypothesis)]
        ).improve(hypothesis)
        seen += stage
        while doubtful := [
            m for m in hypothesis.mistakes if not _is_supported(hypothesis, m, stages)
        ]:
            hypothesis = hypothesis.without(doubtful[0])
    return hypothesis


def _strength(hypothesis: Hypothesis, without: Hypothesis, stage: Sequence[ObservedRun]) -> int:
    """How clearly a stage's outputs show what one more mistake predicts. 0 unless throughout."""
    mistake, variant = hypothesis.variants[-1]
    is_order = variant.part == Part.ORDER
    # An order agrees with a wrong guess by chance far more often than rows do.
    least, per_doubt = (6, 5) if is_order else (3, _SUPPORT_PER_DOUBT)
    signs, doubts = [], 0
    for each in stage:
        if (sign := each.sign(hypothesis, without)) is not None:
            signs.append(sign)
            if (doubts := doubts + (sign <= 0)) * per_doubt > len(stage):
                return 0
    # Any fault of fitness leans like some other. Only a reversed order is unlike them all.
    needs_exact = (
        _EXACT_SHARE * len(signs) if is_order and "direction" not in variant.changes else 0
    )
    if len(_outputs_needing(hypothesis, mistake, stage)) < needs_exact:
        return 0
    return sum(signs) if len(signs) - doubts >= max(least, per_doubt * doubts) else 0


def _with_overshadowed(hypothesis: Hypothesis, observed_runs: Sequence[ObservedRun]) -> Hypothesis:
    """With the known mistakes that show in outputs that an unknown fault spoils too."""
    for parts in _STAGES[:-1]:
        stage = [each for each in observed_runs if each.part in parts]
        while any(each.fit(hypothesis) is Fit.NO for each in stage):
            others = hypothesis.other_variants(stage[0].course)
            strengths = {
                step: _strength(step, hypothesis, stage)
                for step in hypothesis.extensions(others, stage[0].prepared.kinds)
                if step.variants[-1][1].part in parts and step.variants[:-1] == hypothesis.variants
            }
            if max(strengths.values(), default=0) <= 0:
                break
            hypothesis = max(strengths, key=strengths.__getitem__)
    return hypothesis


def _alternatives(
    hypothesis: Hypothesis, doubted: Iterable[Mistake], observed_runs: Sequence[ObservedRun]
) -> list[Hypothesis]:
    """Hypotheses with another mistake in the place of one, that account for just as much."""
    others = hypothesis.other_variants(observed_runs[0].course)
    found: dict[tuple[Mistake, ...], Hypothesis] = {}
    for mistake in doubted:
        hardest_first = [*_outputs_needing(hypothesis, mistake, observed_runs), *observed_runs]
        for alternative in hypothesis.without(mistake).extensions(others, frozenset(OperationKind)):
            if all(
                each.fit(alternative) in (Fit.YES, each.fit(hypothesis))
                for each in hardest_first
                if each.fit(hypothesis) is not Fit.NO
            ):
                found.setdefault(alternative.mistakes, alternative)
    return list(found.values())


_RUNS_SEARCHED = 150
_MOST_TIE_BREAKS = 6
_MOST_SHRINKING_RUNS = 40


def _deciding_run(hypothesis: Hypothesis, alternative: Hypothesis, runs: RandomRuns) -> Run | None:
    """A run on which each hypothesis's output would rule the other out."""
    course = runs.course
    for run in islice(runs.of_every_kind(), _RUNS_SEARCHED):
        prepared = PreparedRun(run)
        outputs = [printed_by(prepared, each.model(course)) for each in (hypothesis, alternative)]
        if outputs[0] != outputs[1] and all(
            text
            and ObservedRun(TestRun(input_of(run), Outcome(Ending.EXITED, 0, text)), course).fit(
                other
            )
            is Fit.NO
            for text, other in zip(outputs, (alternative, hypothesis), strict=True)
        ):
            return run
    return None


class MistakeSearch:
    """The best hypothesis about a program. Without `rerun`, only the outputs in hand count."""

    def __init__(self, observed_runs: Sequence[ObservedRun], rerun: Rerun | None) -> None:
        self.observed_runs, self._rerun = list(observed_runs), rerun
        self._ending_counts = all(each.ending_counts for each in observed_runs)
        self.course = observed_runs[0].course
        runs = RandomRuns(random.Random(0), self.course)
        for _ in range(_MOST_TIE_BREAKS):
            exact = _best_hypothesis(self.observed_runs)
            self.hypothesis = _with_overshadowed(exact, self.observed_runs)
            self.alternatives = _alternatives(self.hypothesis, exact.mistakes, self.observed_runs)
            telling = (
                _deciding_run(self.hypothesis, alternative, runs)
                for alternative in self.alternatives
                if rerun
            )
            run = next(filter(None, telling), None)
            if not run or not (observed := self._observe(run)):
                break
            self.observed_runs.append(observed)

    def _observe(self, run: Run) -> ObservedRun | None:
        test_run = self._rerun(input_of(run)) if self._rerun else None
        return (
            ObservedRun(test_run, self.course, self._ending_counts)
            if test_run and test_run.outcome.ran
            else None
        )

    def is_certain(self, mistake: Mistake) -> bool:
        return all(mistake in alternative.mistakes for alternative in self.alternatives)

    def rules_out(self, other: Hypothesis) -> bool:
        """Whether the program printed something that it could not with these mistakes too."""
        both, choices = self.hypothesis, other.harmless_choices
        for mistake, variant in other.variants:
            if mistake not in self.hypothesis.mistakes:
                both = both.adding(mistake, variant, dict(choices) | dict(both.harmless_choices))
        return any(
            each.explained_by(self.hypothesis) and each.fit(both) is Fit.NO
            for each in self.observed_runs
        )

    def withdraw(self, mistake: Mistake) -> None:
        """Give up a mistake whose outputs have another explanation."""
        self.hypothesis = self.hypothesis.without(mistake)
        self.alternatives = [
            each.without(mistake) for each in self.alternatives if mistake in each.mistakes
        ]

    def _shrunk(
        self,
        start: ObservedRun,
        shows: Callable[[ObservedRun], bool],
        is_promising: Callable[[PreparedRun], bool],
    ) -> ObservedRun:
        smallest, runs_left = start, _MOST_SHRINKING_RUNS if self._rerun else 0

        def fails(run: Run) -> bool:
            nonlocal smallest, runs_left
            if runs_left <= 0 or not is_promising(PreparedRun(run)):
                return False
            runs_left -= 1
            if (observed := self._observe(run)) and shows(observed):
                smallest = observed
            return smallest is observed

        shrink(start.run, fails)
        return smallest

    def smallest_showing(self, mistake: Mistake) -> ObservedRun:
        """A small input that needs this mistake, and as few of the others as possible."""
        hypothesis = self.hypothesis
        models = [each.model(self.course) for each in (hypothesis, hypothesis.without(mistake))]

        def needed(each: ObservedRun) -> int:
            return sum(
                not each.explained_by(hypothesis.without(other)) for other in hypothesis.mistakes
            )

        if not (showing := _outputs_needing(hypothesis, mistake, self.observed_runs)):
            # An unknown fault spoils every output that shows it.
            part, without = dict(hypothesis.variants)[mistake].part, hypothesis.without(mistake)
            return min(
                (each for each in self.observed_runs if each.is_wrong),
                key=lambda each: (
                    (each.sign(hypothesis, without) or 0) <= 0,
                    each.part != part,
                    each.size,
                ),
            )
        start = min(showing, key=lambda each: (needed(each), each.size))
        return self._shrunk(
            start,
            lambda each: (
                bool(_outputs_needing(hypothesis, mistake, [each]))
                and needed(each) <= needed(start)
            ),
            lambda prepared: len({printed_by(prepared, model) for model in models}) > 1,
        )

    def smallest_unexplained(self, unexplained: Sequence[ObservedRun]) -> ObservedRun:
        """A crash comes first, as it is the surest lead."""
        start = min(unexplained, key=lambda each: (not each.test_run.outcome.died, each.size))
        ending = start.test_run.outcome
        return self._shrunk(
            start,
            lambda each: (
                each.is_wrong
                and each.fit(self.hypothesis) is Fit.NO
                and (each.test_run.outcome.ending, each.test_run.outcome.status)
                == (ending.ending, ending.status)
            ),
            lambda prepared: prepared.kinds == start.prepared.kinds and not ending.stopped,
        )
