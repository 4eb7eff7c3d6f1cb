"""The `blotto-lab` command: starts the dashboard, or hands over to a subcommand."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from blotto_cli.blotto_ga import print_run
from blotto_cli.console import DONE, run_command
from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.formats.command import parse_command, without_program
from blotto_core.formats.course_file import parse_course
from blotto_core.formats.text import read_file
from blotto_core.rules import PUBLISHED
from blotto_ui.paths import SITE
from blotto_ui.state import opening

_HIGHEST_PORT = 65535
_NO_PORT = 1
"""Streamlit's exit status when it cannot have its port."""
_TAKE_A_RUN = {"open", "run", "check"}
_SUBCOMMANDS = {
    "check": "compare your BlottoGA's output with ours, and name the mistake",
    "grade": "build and check a whole class's programs, and write grades and feedback",
    "tests": "write public test cases for students",
    "publish": "write a course site, which needs no server",
    "solve": "an equilibrium and its value, for equal or unequal budgets",
    "respond": "the best response to strategies, and their exploitability",
    "rank": "a tournament's leaderboard, as CSV",
    "evolve": "breed strategies with a full genetic algorithm",
}


def _serve(options: argparse.Namespace) -> int:
    flags = {"server.address": options.host, "browser.serverAddress": options.host}
    if options.host in ("0.0.0.0", "::"):
        # With a name to print, Streamlit does not ask the internet for this machine's address.
        flags["browser.serverAddress"] = "localhost"
    if options.port is not None:
        if not 0 < options.port <= _HIGHEST_PORT:
            raise BlottoError(f"--port {options.port}; expected 1 to {_HIGHEST_PORT}")
        flags["server.port"] = options.port
    if options.no_browser:
        flags["server.headless"] = "true"
    # Slow to import, and the other subcommands do without them.
    from blotto_ui.state.store import FOLDER_VARIABLE
    from blotto_ui.streamlit_compat import run_server

    opening.course = options.course if options.course_file else None
    if options.data:
        os.environ[FOLDER_VARIABLE] = options.data

    try:
        run_server(SITE / "app.py", flags)
    except SystemExit as error:
        if error.code != _NO_PORT:
            raise
        port = f"port {options.port}" if options.port else "every port tried"
        raise BlottoError(f"{port} is in use or reserved; choose another with --port") from None
    except OSError as error:
        raise BlottoError(f"cannot listen on --host {options.host} ({error.strerror})") from None
    return DONE


def _open(options: argparse.Namespace) -> int:
    opening.run = parse_command(options.run_arguments).load(course=options.course)
    limits.STARTING_ROWS.check(opening.run.row_count)
    return _serve(options)


def _run(options: argparse.Namespace) -> int:
    return print_run("blotto-lab", options.run_arguments, options.course)


def _with_course(options: argparse.Namespace) -> int:
    path = options.course_file
    options.course = parse_course(read_file(path), path) if path else PUBLISHED
    return int(options.handler(options))


def _room(options: argparse.Namespace) -> int:
    import_module("blotto_cli.room").prepare(options)
    return _serve(options)


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    # Suppressed defaults let these flags stand on either side of a subcommand.
    course = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    course.add_argument("--course", dest="course_file", metavar="FILE", help="this year's rules")
    server = argparse.ArgumentParser(
        add_help=False, argument_default=argparse.SUPPRESS, parents=[course]
    )
    server.add_argument("--port", type=int, metavar="N", help="default: the first free from 8501")
    server.add_argument("--host", metavar="H", help="default: 127.0.0.1, this computer only")
    server.add_argument("--data", metavar="DIR", help="where visitors' work is kept")
    server.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser = argparse.ArgumentParser(
        "blotto-lab", parents=[server], description="With no subcommand, starts the dashboard."
    )
    parser.set_defaults(handler=_serve)
    commands = parser.add_subparsers(title="subcommands", dest="subcommand")
    commands.add_parser(
        "open",
        parents=[server],
        usage="blotto-lab open [OPTION...] -- VALUE... FILE... [OPERATION...]",
        help="start the dashboard with a BlottoGA run loaded",
    ).set_defaults(handler=_open)
    commands.add_parser(
        "run",
        parents=[course],
        usage="blotto-lab run [--course FILE] -- VALUE... FILE... [OPERATION...]",
        help="print what this year's BlottoGA should print",
    ).set_defaults(handler=_run)
    room = commands.add_parser("room", parents=[server], help="the dashboard, with a live room")
    room.set_defaults(handler=_room)
    if "room" in words:
        import_module("blotto_cli.room").configure(room)
    for name, purpose in _SUBCOMMANDS.items():
        subparser = commands.add_parser(name, parents=[course], help=purpose, description=purpose)
        # Importing them all would double the time that any one takes to start.
        if name in words:
            module = import_module(f"blotto_cli.{name}")
            module.configure(subparser)
            subparser.set_defaults(handler=module.main)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    options = argparse.Namespace(
        host=None, port=None, data=None, no_browser=False, run_arguments=[], course_file=None
    )
    # A BlottoGA command has flags of its own, which argparse must not see.
    if "--" in words and _TAKE_A_RUN & set(words[: words.index("--")]):
        split = words.index("--")
        words, options.run_arguments = words[:split], without_program(words[split + 1 :])
    parser = _parser(words)
    if unknown := parser.parse_known_args(words, options)[1]:
        hint = "; a BlottoGA run goes after --" if options.subcommand in _TAKE_A_RUN else ""
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{hint}")
    options.is_host_given, options.host = bool(options.host), options.host or "127.0.0.1"
    return run_command("blotto-lab", lambda: _with_course(options))
