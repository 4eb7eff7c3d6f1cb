"""Every command, a module to each. These three functions are what the installed scripts call."""

import signal
from importlib import import_module

INTERRUPTED = 130


def _start(command: str) -> int:
    # Python's own handler would print a traceback for a Ctrl-C in the middle of an import.
    usual = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.SIG_DFL if callable(usual) else usual)
    main = import_module(f"blotto_cli.{command}").main
    try:
        signal.signal(signal.SIGINT, usual)
        return int(main())
    except KeyboardInterrupt:
        return INTERRUPTED


def start_blotto_ga() -> int:
    return _start("blotto_ga")


def start_blotto() -> int:
    return _start("blotto")


def start_blotto_lab() -> int:
    return _start("blotto_lab")
