"""From a BlottoGA's test runs to the result of each part. One fault fails only one part."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from blotto_check.mistakes import BY_ID, Mistake
from blotto_check.mistakes.course import published_decimals, reworded
from blotto_check.mistakes.hypothesis import Hypothesis
from blotto_check.mistakes.model import Part, total_of
from blotto_check.output.random_runs import has_ties
from blotto_check.program.assignments import (
    OUT_OF_TIME,
    STARTER_CODE,
    cause_of,
    starter_code_message,
)
from blotto_check.program.ga.robustness import (
    bad_input_result,
    is_invalid,
    memory_remarks,
    memory_result,
)
from blotto_check.program.ga.search import Fit, MistakeSearch, ObservedRun
from blotto_check.program.ga.signs import allocations_of
from blotto_check.program.runs import REMARK, Rerun, TestRun
from blotto_check.report.model import (
    Example,
    NamedMistake,
    PartResult,
    PartStatus,
    ProgramReport,
    Verdict,
)
from blotto_core.course_ga.history import History
from blotto_core.errors import BlottoError, counted, listed
from blotto_core.formats.transcript import PUBLISHED_DECIMALS
from blotto_core.roster import Entry
from blotto_core.rules import Course

_OPERATIONS = (Part.DROP, Part.CROSSOVER, Part.ORDER)
_REPLACED = BY_ID["weight-replaced"]
_UNWRITTEN = {"drop-ignored", "cross-ignored", "order-ignored"}
# A part is hidden if even this, the most visible mistake in it, would not have shown.
_MOST_VISIBLE = {
    Part.DROP: "drops-front",
    Part.CROSSOVER: "copies-parents",
    Part.ORDER: "worst-first",
}


_PLAIN_NAMES: dict[str, str] = {
    Part.DROP: "-d",
    Part.CROSSOVER: "-x",
    Part.ORDER: "-o",
    Part.MEMORY: "memory use",
}


def _plain_names(parts: Sequence[str]) -> str:
    return listed([_PLAIN_NAMES.get(part, part) for part in parts])


def _blocked(part: Part, failed: Sequence[str], right: int = 0, tried: int = 0) -> PartResult:
    names, verb = _plain_names(failed), "is" if len(failed) == 1 else "are"
    what = "We could not test this"
    if 0 < right < tried:
        what = f"Right on {right} of {tried} inputs. We could not judge the others"
    detail = f"{what}, because {names} {verb} wrong. Fix {names} and check again."
    return PartResult(part.value, PartStatus.BLOCKED, detail)


def _example_of(observed: ObservedRun) -> Example:
    failure = observed.test_run.outcome.failure
    note = f"Your program {failure}." if failure else ""
    return Example(observed.test_run, note, observed.expected)


def _is_plain(entry: Entry) -> bool:
    whole = all(weight.is_integer() for _, weight in entry.rows)
    return whole and entry.final_newline and entry.rows == entry.strategy.rows


def _differs_only_in_merged_rows(observed: ObservedRun, hypothesis: Hypothesis) -> bool:
    """Whether all is right but the weights of rows that were made by adding two together."""
    adding = hypothesis.without(_REPLACED)
    replacing = adding.adding(_REPLACED, _REPLACED.variants[0], {})
    printed, ours = observed.transcript.individuals, observed.predicted(adding) or []
    if observed.test_run.outcome.died or allocations_of(printed) != allocations_of(ours):
        return False
    rows = zip(
        *map(chain.from_iterable, (printed, ours, observed.predicted(replacing) or [])),
        strict=False,
    )
    return all(
        right != replaced or observed.transcript.same_weight(right[1], theirs[1])
        for theirs, right, replaced in rows
    )


def _may_merge_rows(observed: ObservedRun) -> bool:
    """Whether a run merges rows at any step. With ties, another order might."""
    run = observed.run
    steps = History.start(run).replayed(run.operations).steps
    children = {each for step in steps for each in step.members if each.parents}
    dealt = sum(len(parent.strategy) for each in children for parent in each.parents) / 2
    return (
        sum(len(each.strategy) for each in children) < dealt
        or any(len(entry.rows) > len(entry.strategy) for entry in run.entries)
        or has_ties(observed.prepared)
    )


class _PartResults:
    """Decides which part each wrong output counts against."""

    def __init__(self, search: MistakeSearch, observed_runs: Sequence[ObservedRun]) -> None:
        self.merges_wrongly = any(
            each.part == Part.READING
            and each.is_wrong
            and each.fit(search.hypothesis) is Fit.NO
            and _differs_only_in_merged_rows(each, search.hypothesis)
            for each in observed_runs
        )
        """Whether a file's repeated rows get a wrong weight, in a way that we do not know."""
        replaced = dict(search.hypothesis.variants).get(_REPLACED)
        if self.merges_wrongly and replaced and replaced.part == Part.CROSSOVER:
            search.withdraw(_REPLACED)
        self.search, self.hypothesis, self.observed_runs = search, search.hypothesis, observed_runs
        self.unexplained = [
            each for each in observed_runs if each.is_wrong and each.fit(self.hypothesis) is Fit.NO
        ]
        self.misread = [
            each
            for each in self._unexplained_in(Part.READING)
            if all(map(_is_plain, each.run.entries))
            and not any("." in text for _, text in each.test_run.input.files)
        ]
        """Files of the kind that the other parts are given, which come out wrong on their own."""
        self.misplaces_rows = any(
            each.run.game.units < 10 and self._is_only_rearranged(each)
            for each in self._unexplained_in(Part.READING)
        )
        """Whether adding a row goes wrong, with counts as small as the other parts are given."""

    def _is_only_rearranged(self, observed: ObservedRun) -> bool:
        """Whether each individual got the right rows, and only sorted or merged them wrongly."""
        printed, ours = observed.transcript.individuals, observed.predicted(self.hypothesis) or []
        return len(printed) == len(ours) and all(
            dict(theirs).keys() <= dict(rows).keys()
            and observed.transcript.same_weight(total_of(rows), total_of(theirs))
            for theirs, rows in zip(printed, ours, strict=True)
        )

    def _is_only_merged_wrongly(self, observed: ObservedRun) -> bool:
        """Whether the way that the program merges a file's rows accounts for this output."""
        if not self.merges_wrongly or observed.test_run.outcome.died:
            return False
        if observed.part != Part.SEQUENCE:
            return _differs_only_in_merged_rows(observed, self.hypothesis)
        # A wrong weight changes the next order, and then anything may follow.
        earlier = self._unexplained_in(Part.READING, *_OPERATIONS)
        return all(map(self._is_only_merged_wrongly, earlier)) and _may_merge_rows(observed)

    @property
    def does_no_work(self) -> bool:
        return {mistake.id for mistake in self.hypothesis.mistakes} >= _UNWRITTEN

    def _unexplained_in(self, *parts: Part) -> list[ObservedRun]:
        return [each for each in self.unexplained if each.part in parts]

    def _may_be_an_earlier_fault(self, each: ObservedRun) -> bool:
        """Whether an earlier part's fault could be why this output is unexplained."""
        if each.part == Part.READING:
            return False
        if self._is_only_merged_wrongly(each):
            return True
        if each.part == Part.PRINTING:
            return bool(self._unexplained_in(Part.READING))
        if each.part == Part.SEQUENCE:
            affected = each.predicted(self.hypothesis) != each.predicted(Hypothesis())
            earlier = self.misread or self.misplaces_rows or self._unexplained_in(*_OPERATIONS)
            return affected or bool(earlier)
        # A child's rows are added by the same code as a file's.
        if each.part == Part.CROSSOVER and self.misplaces_rows and self._is_only_rearranged(each):
            return True
        if not each.has_rows:
            return any(not other.has_rows for other in self.misread)
        return bool(self.misread) and not each.inputs_survive(self.hypothesis)

    def _is_hidden(self, part: Part, own: Sequence[ObservedRun]) -> bool:
        if part == Part.SEQUENCE:
            wrong = [each for each in own if each.is_wrong]
            fits = {
                each.fit(self.hypothesis)
                for each in wrong
                if not self._is_only_merged_wrongly(each)
            }
            is_right_once = any(each.explained_by(self.hypothesis) for each in own)
            return Fit.NO in fits or self.does_no_work or (bool(wrong) and not is_right_once)
        if part not in _MOST_VISIBLE or not any(each.is_wrong for each in own):
            return False
        mistake = BY_ID[_MOST_VISIBLE[part]]
        worse = self.hypothesis.adding(mistake, mistake.variants[0], {})
        return not any(
            each.explained_by(self.hypothesis) and each.fit(worse) is Fit.NO for each in own
        )

    def _named(self, mistake: Mistake) -> NamedMistake:
        example = _example_of(shown := self.search.smallest_showing(mistake))
        if not shown.explained_by(self.hypothesis):
            example = replace(example, note="Another fault, which we do not know, shows here too.")
        mistake = reworded(mistake, self.search.course)
        return NamedMistake(mistake.id, mistake.explanation, mistake.where, example)

    def _either(self, mistake: Mistake) -> str:
        alternatives = [
            alternative
            for alternative in self.search.alternatives
            if mistake not in alternative.mistakes
        ]
        names = [mistake.id, *(alternative.variants[-1][0].id for alternative in alternatives)]
        return (
            "Your program has one of these known mistakes, but our inputs could not show which: "
            f"{' or '.join(names)}. The Check page explains each of them."
        )

    def result(self, part: Part, earlier: Sequence[PartResult]) -> PartResult:
        own = [each for each in self.observed_runs if each.part == part]
        mistakes = [
            mistake for mistake, variant in self.hypothesis.variants if variant.part == part
        ]
        unexplained = [
            each for each in self._unexplained_in(part) if not self._may_be_an_earlier_fault(each)
        ]
        wrong = sum(each.is_wrong for each in own)
        if mistakes or unexplained:
            return self._failed(part, mistakes, unexplained, f"{wrong} of {len(own)}")
        failed = [each.name for each in earlier if each.status == PartStatus.FAIL] or ["printing"]
        right = sum(each.explained_by(self.hypothesis) for each in own)
        if self._is_hidden(part, own):
            return _blocked(part, failed, right if part == Part.SEQUENCE else 0, len(own))
        allowing = f", apart from what is wrong in {_plain_names(failed)}" if wrong else ""
        return PartResult(
            part.value, PartStatus.PASS, f"Right on {counted(right, 'input')}{allowing}."
        )

    def _failed(
        self, part: Part, mistakes: list[Mistake], unexplained: list[ObservedRun], share: str
    ) -> PartResult:
        named = tuple(self._named(each) for each in mistakes if self.search.is_certain(each))
        doubtful = [each for each in mistakes if not self.search.is_certain(each)]
        facts = [self._either(each) for each in doubtful]
        example = _example_of(self.search.smallest_showing(doubtful[0])) if doubtful else None
        if unexplained:
            example = _example_of(self.search.smallest_unexplained(unexplained))
            facts.append(
                "We could not name the mistake behind "
                f"{counted(len(unexplained), 'wrong output')}. Start with the input below."
            )
            cases = dict.fromkeys(each.test_run.input.about for each in unexplained)
            # An input with no description is an ordinary one, so nothing special is needed.
            if all(cases) and len(cases) <= 4:
                facts.append(f"Your program goes wrong with {listed(list(cases))}.")
        detail = f"Wrong on {share} inputs."
        causes = {cause_of(each.test_run) for each in unexplained} | {"unknown" for _ in doubtful}
        return PartResult(
            part.value,
            PartStatus.FAIL,
            detail,
            named,
            tuple(facts),
            example,
            causes=(*sorted(causes),),
        )


VALID_PARTS = (Part.READING, Part.PRINTING, Part.DROP, Part.CROSSOVER, Part.ORDER, Part.SEQUENCE)


# In a class, most outputs are also another student's, and have been tried against many hypotheses.
_observed_once = lru_cache(maxsize=512)(ObservedRun)


def observe(test_runs: Sequence[TestRun], course: Course) -> list[ObservedRun]:
    """The runs on valid input. If even the simplest all end badly, endings are not counted."""
    valid = [
        _observed_once(t, course)
        for t in test_runs
        if t.input.part in VALID_PARTS and t.outcome.ran
    ]
    if not valid:
        raise BlottoError("the program was not run on any valid input. Run the check again")
    printing = [each for each in valid if each.has_rows and not each.run.operations]
    if printing and all(each.test_run.outcome.failure for each in printing):
        return [ObservedRun(each.test_run, course, ending_counts=False) for each in valid]
    return valid


def _first_fault(
    first: ObservedRun, watched: Sequence[TestRun], starter_code: str | None
) -> PartResult:
    """Why a program never prints a population. `watched` are its runs under valgrind."""
    if not first.test_run.outcome.died:
        detail = starter_code or (
            "Your program never prints a population. It should print INDIVIDUAL 0, and then "
            f"rows such as [4, 2, 2, 2] {4:.{first.course.ga.decimals}f}."
        )
        causes = ("starter-code" if starter_code else "format",)
        return PartResult(
            Part.PRINTING.value, PartStatus.FAIL, detail, example=_example_of(first), causes=causes
        )
    memory = memory_result(watched, dies_elsewhere=True)
    watched = [each for each in watched if not is_invalid(each.input)]
    # Valgrind survives a bad free, so the output appears that the crash would have swallowed.
    if memory.status == PartStatus.FAIL and any(
        ObservedRun(each, first.course).has_rows for each in watched
    ):
        detail = (
            "Your program crashes because of a memory error, and the crash loses what it had "
            "printed."
        )
        return replace(memory, detail=detail)
    detail = "Your program crashes or hangs on the simplest input, and prints nothing."
    example, causes = _example_of(first), (cause_of(first.test_run),)
    return PartResult(
        Part.READING.value, PartStatus.FAIL, detail, (), memory.facts, example, causes=causes
    )


def _without_population(
    observed_runs: Sequence[ObservedRun], watched: Sequence[TestRun], starter_code: str | None
) -> ProgramReport:
    """One part fails, and hides all the others."""
    fault = _first_fault(observed_runs[0], watched, starter_code)

    parts = tuple(fault if part == fault.name else _blocked(part, [fault.name]) for part in Part)
    starter_code = starter_code if fault.name == Part.PRINTING else None
    count = len(observed_runs)
    return ProgramReport(
        "ga",
        Verdict.MISMATCH,
        parts,
        count,
        count,
        count,
        starter_code=starter_code,
        course=observed_runs[0].course,
    )


def _with_format(printing: PartResult, observed_runs: Sequence[ObservedRun]) -> PartResult:
    """Printing also answers for the look of every output, and for how a good run ends."""
    found: dict[str, tuple[str, ObservedRun]] = {}
    for each in sorted(observed_runs, key=lambda each: each.size):
        failure = each.test_run.outcome.failure
        if failure and each.has_rows and not each.ending_counts:
            fact = f"After printing, your program {failure}. It should end with exit status 0."
            found.setdefault("ending", (fact, each))
        for difference in () if each.test_run.outcome.died else each.transcript.format_differences:
            found.setdefault(difference.partition(":")[0], (f"Wrong {difference}.", each))
    if not found:
        return printing
    detail = (
        printing.detail
        if printing.status == PartStatus.FAIL
        else "Your program does not print, or does not end, as required."
    )
    printing = replace(printing, status=PartStatus.FAIL, detail=detail)
    if PUBLISHED_DECIMALS in found:
        _, shown = found.pop(PUBLISHED_DECIMALS)
        text = published_decimals(shown.course)
        named = NamedMistake(text.id, text.explanation, text.where, _example_of(shown))
        printing = replace(printing, mistakes=(*printing.mistakes, named))
        if not found:
            return printing
    facts, shown_by = zip(*found.values(), strict=True)
    example = printing.example or Example(shown_by[0].test_run, facts[0], shown_by[0].expected)
    facts = (*printing.facts, *facts)
    causes = [*printing.causes, *(["format"] if found.keys() - {"ending"} else [])]
    if "ending" in found:
        ended = found["ending"][1].test_run
        causes.append(cause_of(ended) if ended.outcome.died else "exit-status")
    return replace(printing, facts=facts, example=example, causes=tuple(dict.fromkeys(causes)))


def _verdict(observed_runs: Sequence[ObservedRun], all_ran: bool) -> Verdict:
    if any(each.is_wrong or each.test_run.outcome.failure for each in observed_runs):
        return Verdict.MISMATCH
    if any(each.transcript.format_differences for each in observed_runs):
        return Verdict.FORMAT
    decided = all_ran and all(each.explained_by(Hypothesis()) for each in observed_runs)
    return Verdict.MATCH if decided else Verdict.UNDECIDED


def _remarks(test_runs: Sequence[TestRun], results: _PartResults) -> Iterator[str]:
    counts, course = results.observed_runs[0].ending_counts, results.search.course
    for test_run in test_runs if not results.misread else ():
        if (
            test_run.outcome.ran
            and ObservedRun(test_run, course, counts).fit(results.hypothesis) is Fit.NO
        ):
            yield (
                f"Your program goes wrong with {test_run.input.about}. The assignment does not "
                "require this to work."
            )
    if any(each.transcript.set_aside for each in results.observed_runs if not each.is_wrong):
        yield (
            "Your program prints other lines among its output. We ignored them, but you should "
            "print them to stderr."
        )


def make_report(test_runs: Sequence[TestRun], rerun: Rerun | None, course: Course) -> ProgramReport:
    """A BlottoGA's report. With `rerun`, more inputs are tried where they would help."""

    def of(part: str) -> list[TestRun]:
        return [test_run for test_run in test_runs if test_run.input.part == part]

    def all_ran(part: str) -> bool:
        return bool(of(part)) and all(test_run.outcome.ran for test_run in of(part))

    observed_runs = observe(test_runs, course)
    valid = [each.test_run for each in observed_runs]
    starter_code = starter_code_message(valid)
    if starter_code or not any(each.has_rows for each in observed_runs):
        if not starter_code and any(each.transcript.individuals for each in observed_runs):
            starter_code = f"Your program prints headings but no rows. {STARTER_CODE}"
        return _without_population(observed_runs, of(Part.MEMORY), starter_code)

    search = MistakeSearch(observed_runs, rerun)
    results = _PartResults(search, observed_runs)
    parts: list[PartResult] = []
    for part in VALID_PARTS:
        result = results.result(part, parts)
        if result.status == PartStatus.PASS and not all_ran(part):
            result = PartResult(part.value, PartStatus.BLOCKED, OUT_OF_TIME)
        parts.append(_with_format(result, observed_runs) if part == Part.PRINTING else result)
    parts.append(bad_input_result(of(Part.BAD_INPUT), valid))
    parts.append(memory_result(of(Part.MEMORY), any(test_run.outcome.crash for test_run in valid)))

    hypotheses = [search.hypothesis, *search.alternatives] if search.hypothesis.variants else []
    unwritten = results.does_no_work
    return ProgramReport(
        "ga",
        _verdict(observed_runs, all(map(all_ran, VALID_PARTS))),
        tuple(parts),
        outputs=len(observed_runs),
        wrong=sum(each.is_wrong for each in observed_runs),
        unexplained=len(results.unexplained),
        explanations=tuple(tuple(mistake.id for mistake in each.mistakes) for each in hypotheses),
        starter_code=f"Your program ignores -o, -d and -x. {STARTER_CODE}" if unwritten else None,
        remarks=(*_remarks(of(REMARK), results), *memory_remarks(of(Part.MEMORY))),
        course=course,
    )
