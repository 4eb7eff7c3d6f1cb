"""blotto-lab evolve: run the full genetic algorithm, safe to kill and resume."""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from blotto_cli.console import DONE, progress_line, warn
from blotto_cli.options import add_game_options, load_files, positive_number
from blotto_core.errors import BlottoError
from blotto_core.evolve.loop import Evolution, Generation
from blotto_core.evolve.settings import FITNESSES, PRESET_FOR_FITNESS, PRESETS
from blotto_core.formats.checkpoint import Checkpoint, format_checkpoint, parse_checkpoint
from blotto_core.formats.exports import write_atomically
from blotto_core.formats.strategy_file import format_strategy
from blotto_core.formats.text import parse_values, read_file
from blotto_core.game import Game, Objective
from blotto_core.strategy import Strategy, mixture

_DEFAULT_GENERATIONS = 500
_SECONDS_BETWEEN_WRITES = 0.5


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser, required=False)
    add = parser.add_argument
    add("--fitness", choices=FITNESSES, help="default: field with --field, else round-robin")
    add("--field", metavar="FILE", help="opponents for field or ladder; default: the archetypes")
    add("--objective", choices=[each.value for each in Objective], help="default: win")
    add("--seed", type=int, metavar="S", help="default: 0")
    length = parser.add_mutually_exclusive_group().add_argument
    length("--generations", type=int, metavar="N", help=f"in all; default: {_DEFAULT_GENERATIONS}")
    length("--seconds", type=positive_number, metavar="T", help="stop after this long")
    add("--best-out", type=Path, metavar="FILE", help="save the best strategy here, as a .in file")
    add("--checkpoint", type=Path, metavar="FILE", help="save the run here, for --resume")
    add("--resume", type=Path, metavar="FILE", help="continue from a checkpoint, and update it")


def _field(options: argparse.Namespace) -> Strategy | None:
    return mixture(load_files([options.field], options).strategies) if options.field else None


def _started(options: argparse.Namespace) -> Checkpoint:
    if options.values is None or (options.units is None and not options.field):
        raise BlottoError(
            "the game is not given. Give --values and either --units or --field, "
            "or continue an earlier run with --resume"
        )
    fitness = options.fitness or ("field" if options.field else "round-robin")
    if options.field and fitness not in ("field", "ladder"):
        raise BlottoError(
            f"--fitness {fitness} does not use --field. "
            "Leave out --field, or choose --fitness field or --fitness ladder"
        )
    field = _field(options)
    game = Game(
        parse_values(options.values), field.units if field else options.units, course=options.course
    )
    preset = PRESETS[PRESET_FOR_FITNESS[fitness]]
    settings = replace(preset, objective=options.objective or "win", seed=options.seed or 0)
    with progress_line("ranking the first generation"):
        return Checkpoint(game, settings, field, None, Evolution(game, settings, field).first())


def _resumed(options: argparse.Namespace) -> Checkpoint:
    if options.values and not options.resume.exists():
        # A run killed before its first checkpoint resumes by starting again.
        warn(f"note: {options.resume} does not exist yet, so the run starts from generation 0")
        return _started(options)
    state = parse_checkpoint(read_file(options.resume), str(options.resume))
    given = {
        "values": (options.values and parse_values(options.values), state.game.values),
        "units": (options.units, state.game.units),
        **{
            name: (getattr(options, name), getattr(state.settings, name))
            for name in ("fitness", "objective", "seed")
        },
    }
    for name, (asked, kept) in given.items():
        if asked is not None and asked != kept:
            raise BlottoError(
                f"--{name} is {asked}, but {options.resume} was made with {kept}. "
                f"Leave out --{name} to continue that run"
            )
    if options.course_file and options.course != state.game.course:
        raise BlottoError(
            f"{options.resume} was made under other rules. Leave out --course to continue that run"
        )
    options.values = ",".join(map(str, state.game.values))
    if options.field and _field(options) != state.field:
        raise BlottoError(
            f"{options.resume} was made with another --field. "
            "Leave out --field to continue that run"
        )
    return state


def _last_generation(options: argparse.Namespace, state: Checkpoint) -> int | None:
    if options.seconds:
        return None
    reached: int = state.generation.number
    if options.generations is not None:
        if options.generations < reached:
            raise BlottoError(
                f"--generations is {options.generations}; expected {reached} or more, because it "
                f"counts from the start of the run, which is at generation {reached}"
            )
        return int(options.generations)
    return (
        reached + _DEFAULT_GENERATIONS if state.last_generation is None else state.last_generation
    )


def _save(options: argparse.Namespace, state: Checkpoint) -> None:
    if options.best_out:
        write_atomically(options.best_out, format_strategy(state.generation.best).encode())
    if path := options.checkpoint or options.resume:
        write_atomically(path, format_checkpoint(state))


def _stage(now: Generation, last: int | None) -> str:
    total = "" if last is None else f" of {last:,}"
    return f"generation {now.number:,}{total}, {now.measure} {now.best_result:.4g}"


def main(options: argparse.Namespace) -> int:
    began = time.monotonic()
    if options.best_out and options.best_out in (options.checkpoint, options.resume):
        raise BlottoError("--best-out is the same file as the checkpoint. Give it another name")
    state = _resumed(options) if options.resume else _started(options)
    last = _last_generation(options, state)
    state = replace(state, last_generation=last)
    evolution = Evolution(state.game, state.settings, state.field)
    if options.checkpoint and not options.resume and options.checkpoint.is_file():
        earlier = options.checkpoint.replace(f"{options.checkpoint}.previous")
        warn(f"note: without --resume, this is a new run. The old checkpoint is now {earlier}")
    _save(options, state)
    saved, now = began, state.generation
    with progress_line(_stage(now, last), at_once=True) as report:
        while (time.monotonic() < began + options.seconds) if last is None else now.number < last:
            now = evolution.after(now)
            report(_stage(now, last))
            if time.monotonic() - saved > _SECONDS_BETWEEN_WRITES:
                _save(options, replace(state, generation=now))
                saved = time.monotonic()
    _save(options, replace(state, generation=now))
    print(f"# best after {now.number} generations: {now.measure} {now.best_result:.6g}")
    print(format_strategy(now.best), end="")
    return DONE
