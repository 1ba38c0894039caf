"""The `ldaviz` command. An input or system error ends as one line on standard error."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import click

from ldaviz.cli import signals
from ldaviz.errors import InputError

# Each command is the function `name` of the module `ldaviz.cli.name`.
_COMMANDS = ("fit", "generate", "publish", "worksheet")


def main(args: Sequence[str] | None = None) -> None:
    args = sys.argv[1:] if args is None else list(args)
    _prepare_streams()
    try:
        # Not a click group: that would take the 8600 of `--server.port 8600` for a command.
        if args and args[0] in _COMMANDS:
            with signals.exit_immediately_on_interrupt():
                command = _load_command(args[0])
            with signals.unwind_on_termination():
                _run_command(command, f"ldaviz {args[0]}", args[1:])
        else:
            with signals.exit_immediately_on_interrupt():
                _run_command(_load_command("serve"), "ldaviz", args)
    except click.ClickException as error:
        _exit_with_error(error.format_message(), error.exit_code)
    except click.Abort, KeyboardInterrupt:
        _exit_with_error("interrupted", 128 + signal.SIGINT)
    except MemoryError:
        _exit_with_error("out of memory")
    except (InputError, OSError) as error:
        _exit_with_error(str(error))


def _prepare_streams() -> None:
    if sys.stderr is None:  # it is closed, and a progress bar would fail on it
        sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Into a file or a pipe, Windows would write a code page that has no θ and no emoji.
        sys.stdout.reconfigure(encoding="utf-8")


def _load_command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"ldaviz.cli.{name}"), name)
    return command


def _run_command(command: click.Command, name: str, args: list[str]) -> None:
    command.main(args, name, standalone_mode=False, help_option_names=["-h", "--help"])


def _exit_with_error(message: str, status: int = 1) -> NoReturn:
    click.echo(f"ldaviz: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)
