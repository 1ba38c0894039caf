"""The command on other systems and in other shells, and `make` with the wrong Python."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ldaviz import cli

ROOT = Path(__file__).parents[3]
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and a shell")

# Runs `python -m ldaviz`, and presses Ctrl+C when the module named first begins to load.
_INTERRUPTED = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
slow = sys.argv.pop(1)
sys.addaudithook(lambda event, args: event == "import" and args[0] == slow
                 and signal.raise_signal(signal.SIGINT))
runpy.run_module("ldaviz", run_name="__main__")
"""


def run_process(*command, cwd=ROOT, **options):
    process = subprocess.run(command, cwd=cwd, capture_output=True, timeout=60, **options)
    return process.returncode, process.stdout.decode(), process.stderr.decode()


@pytest.mark.parametrize(
    "words",
    ["numpy generate", "streamlit --server.port 0", "numpy --server.port 0 --server.headless true"],
)
def test_interrupt_during_imports_is_one_line(words):
    status, _, errors = run_process(sys.executable, "-c", _INTERRUPTED, *words.split())
    assert (status, errors) == (130, "ldaviz: interrupted\n")


def test_package_names_resolve_lazily():
    code = "import ldaviz.model.matching; ldaviz.model.gibbs.Chain; print(*dir(ldaviz))"
    assert {"generate", "fit", "plot"} <= set(run_process(sys.executable, "-c", code)[1].split())


def test_closed_stdout_is_an_error_and_closed_stderr_is_not():
    line = '"$0" -m ldaviz generate --docs 7'
    closed = "ldaviz: cannot write standard output: it is closed\n"
    assert run_process("sh", "-c", f"{line} >&-", sys.executable) == (1, "", closed)
    status, documents, _ = run_process("sh", "-c", f"{line} 2>&-", sys.executable)
    assert (status, documents.count("\n")) == (0, 7)


def test_output_is_utf8_under_any_code_page():
    code = "import click; from ldaviz import cli; cli.main(['--help']); click.echo('θ🐙')"
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert run_process(sys.executable, "-c", code, env=windows)[1].endswith("θ🐙\n")


@pytest.mark.parametrize(("system", "is_quiet"), [("win32", True), ("linux", False)])
def test_einval_is_a_closed_pipe_only_on_windows(system, is_quiet, monkeypatch, capfd):
    def fail_write(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("ldaviz.cli.generate._write_documents", fail_write)
    monkeypatch.setattr(sys, "platform", system)
    if is_quiet:
        cli.main(["generate"])
    else:
        with pytest.raises(SystemExit):
            cli.main(["generate"])
    assert (capfd.readouterr().err == "") == is_quiet


def test_command_restores_signal_handlers(capfd):
    before = [signal.getsignal(signal_number) for signal_number in (signal.SIGINT, signal.SIGTERM)]
    cli.main(["generate", "--docs", "1"])
    assert [
        signal.getsignal(signal_number) for signal_number in (signal.SIGINT, signal.SIGTERM)
    ] == before


# A stub interpreter: `-c` is the check of its version, and `-m venv` makes three programs.
_PYTHON = """#!/bin/sh
test "$1" = -c && exit {is_old}
mkdir -p .venv/bin && cp "$0" .venv/bin/python
printf '#!/bin/sh\\nexit {pip_fails}' > .venv/bin/pip
printf '#!/bin/sh\\necho served by {name}' > .venv/bin/ldaviz
chmod +x .venv/bin/*
"""


@pytest.fixture
def run_make(tmp_path):
    if not shutil.which("make"):
        pytest.skip("needs make")
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("old", "no-wheels", "good"):
        traits = {"is_old": int(name == "old"), "pip_fails": int(name == "no-wheels")}
        (tmp_path / name).write_text(_PYTHON.format(name=name, **traits))
        (tmp_path / name).chmod(0o755)
    return lambda python: run_process("make", "-s", "run", f"PYTHON=./{python}", cwd=tmp_path)


@pytest.mark.parametrize("first", ["old", "missing", "no-wheels"])
def test_make_succeeds_with_valid_python_after_invalid_one(run_make, first):
    status, _, errors = run_make(first)
    assert status
    assert ("needs Python 3.15 or later" in errors) == (first != "no-wheels")
    assert run_make("good")[:2] == run_make("old")[:2] == (0, "served by good\n")


def test_make_replaces_venv_only_if_unusable(run_make, tmp_path):
    run_process("./old", "-m", "venv", cwd=tmp_path)
    assert run_make("good")[1] == "served by good\n"
    (tmp_path / ".venv/bin/python").unlink()  # as after an upgrade of the system
    assert run_make("good")[1] == "served by good\n"
    assert (tmp_path / ".venv/bin/python").exists()
    (tmp_path / ".venv/has-test").unlink()  # as one made by hand
    (tmp_path / ".venv/mine").touch()
    assert run_make("old")[1] == "served by good\n"
    assert (tmp_path / ".venv/mine").exists()
