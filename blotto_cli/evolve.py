"""blotto-lab evolve: run the full genetic algorithm, safe to kill and resume."""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from blotto_cli.console import DONE, progress_line, warn
from blotto_cli.options import add_game_options, load_files, positive_number
from blotto_core.errors import BlottoError
from blotto_core.evolve.loop import Evolution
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
    add("--best-out", type=Path, metavar="FILE", help="keep the best so far here, as a .in file")
    add("--checkpoint", type=Path, metavar="FILE", help="keep the run's state here")
    add("--resume", type=Path, metavar="FILE", help="go on from a checkpoint, and keep it current")


def _field(options: argparse.Namespace) -> Strategy | None:
    return mixture(load_files([options.field], options).strategies) if options.field else None


def _started(options: argparse.Namespace) -> Checkpoint:
    if options.values is None or (options.units is None and not options.field):
        raise BlottoError("no game; expected --values with --units or --field, or else --resume")
    fitness = options.fitness or ("field" if options.field else "round-robin")
    if options.field and fitness not in ("field", "ladder"):
        raise BlottoError(f"--field has no use with --fitness {fitness}; expected field or ladder")
    field = _field(options)
    game = Game(parse_values(options.values), field.units if field else options.units)
    preset = PRESETS[PRESET_FOR_FITNESS[fitness]]
    settings = replace(preset, objective=options.objective or "win", seed=options.seed or 0)
    with progress_line("judging the first generation"):
        return Checkpoint(game, settings, field, None, Evolution(game, settings, field).first())


def _resumed(options: argparse.Namespace) -> Checkpoint:
    if options.values and not options.resume.exists():
        # A run killed before its first checkpoint resumes by starting again.
        warn(f"note: {options.resume} is not there yet, so this starts from generation 0")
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
            raise BlottoError(f"--{name} is {asked}, but {options.resume} was made with {kept}")
    options.values = ",".join(map(str, state.game.values))
    if options.field and _field(options) != state.field:
        raise BlottoError(f"--field is not the field that {options.resume} was made with")
    return state


def _last_generation(options: argparse.Namespace, state: Checkpoint) -> int | None:
    if options.seconds:
        return None
    reached: int = state.generation.number
    if options.generations is not None:
        if options.generations < reached:
            raise BlottoError(f"--generations counts from the start; expected {reached} or more")
        return int(options.generations)
    return (
        reached + _DEFAULT_GENERATIONS if state.last_generation is None else state.last_generation
    )


def _keep(options: argparse.Namespace, state: Checkpoint) -> None:
    if options.best_out:
        write_atomically(options.best_out, format_strategy(state.generation.best).encode())
    if path := options.checkpoint or options.resume:
        write_atomically(path, format_checkpoint(state))


def main(options: argparse.Namespace) -> int:
    began = time.monotonic()
    if options.best_out and options.best_out in (options.checkpoint, options.resume):
        raise BlottoError("--best-out would overwrite the checkpoint; expected another file")
    state = _resumed(options) if options.resume else _started(options)
    last = _last_generation(options, state)
    state = replace(state, last_generation=last)
    evolution = Evolution(state.game, state.settings, state.field)
    if options.checkpoint and not options.resume and options.checkpoint.is_file():
        earlier = options.checkpoint.replace(f"{options.checkpoint}.previous")
        warn(f"note: starting afresh, as there is no --resume; the old checkpoint is now {earlier}")
    _keep(options, state)
    kept, now = began, state.generation
    layout = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
    with tqdm(
        total=options.seconds or last,
        initial=0 if options.seconds else now.number,
        bar_format=layout,
    ) as bar:
        while (time.monotonic() < began + options.seconds) if last is None else now.number < last:
            now = evolution.after(now)
            clock = time.monotonic()
            bar.set_postfix_str(
                f"generation {now.number}, {now.measure} {now.best_result:.4g}", False
            )
            bar.update(min(clock - began, options.seconds) - bar.n if last is None else 1)
            if clock - kept > _SECONDS_BETWEEN_WRITES:
                _keep(options, replace(state, generation=now))
                kept = clock
    _keep(options, replace(state, generation=now))
    print(f"# best after {now.number} generations: {now.measure} {now.best_result:.6g}")
    print(format_strategy(now.best), end="")
    return DONE
