"""Run code with gensim, which has no build for Python 3.15, in the interpreter of `make gensim`."""

import os
import pickle
import subprocess
from pathlib import Path

import pytest

DEFAULT_PYTHON = Path(__file__).parents[2] / ".venv/gensim/bin/python"
GENSIM_PYTHON = Path(os.environ.get("GENSIM_PYTHON", DEFAULT_PYTHON))

_RUNNER = """
import contextlib, pickle, sys
code, variables = pickle.load(sys.stdin.buffer)
with contextlib.redirect_stdout(sys.stderr):
    exec(code, variables)
pickle.dump(variables.get("result"), sys.stdout.buffer)
"""


def run_with_gensim(code, **variables):
    """Execute `code` with the pickled `variables` as globals, and return its global `result`."""
    if not GENSIM_PYTHON.exists():
        pytest.skip("needs gensim: run `make gensim`")
    process = subprocess.run(
        [GENSIM_PYTHON, "-I", "-c", _RUNNER],
        input=pickle.dumps((code, variables)),
        stdout=subprocess.PIPE,
        check=True,
    )
    return pickle.loads(process.stdout)
