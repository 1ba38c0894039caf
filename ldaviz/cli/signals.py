"""Signal handling for the command."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

_TERMINATION_SIGNALS = [
    signal_number for signal_number in signal.Signals if signal_number.name in ("SIGTERM", "SIGHUP")
]


def exit_immediately_on_interrupt() -> AbstractContextManager[None]:
    """Make SIGINT exit the process, for phases that need no cleanup.

    A KeyboardInterrupt can be lost in an import, or converted to another exception. A running
    server handles the signal first, shuts down, and then raises it again.
    """
    return _install_handler([signal.SIGINT], _exit_immediately)


def unwind_on_termination() -> AbstractContextManager[None]:
    """Make SIGTERM and SIGHUP unwind the stack, so that temporary files are removed."""
    return _install_handler(
        _TERMINATION_SIGNALS, lambda signal_number, frame: sys.exit(128 + signal_number)
    )


def _exit_immediately(signal_number: int, frame: object) -> None:
    with suppress(OSError):
        os.write(2, b"ldaviz: interrupted\n")  # the signal may have interrupted a print
    os._exit(128 + signal_number)


@contextmanager
def _install_handler(
    signal_numbers: list[signal.Signals], handler: Callable[[int, object], None]
) -> Iterator[None]:
    # An ignored signal, as under `nohup`, stays ignored.
    handled = [
        signal_number
        for signal_number in signal_numbers
        if signal.getsignal(signal_number) != signal.SIG_IGN
    ]
    previous_handlers = {
        signal_number: signal.signal(signal_number, handler) for signal_number in handled
    }
    try:
        yield
    finally:
        for signal_number, previous_handler in previous_handlers.items():
            signal.signal(signal_number, previous_handler)
