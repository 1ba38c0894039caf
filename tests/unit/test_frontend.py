"""Structural rules of the front end."""

import re
from collections import Counter
from pathlib import Path

import pytest

from ldaviz import frontend

PACKAGE = Path(frontend.__file__).parents[1]


@pytest.mark.parametrize(
    ("glob", "pattern", "allowed_name"),
    [
        ("*.css", r"data-testid|\.st-key-|\.st[A-Z]", "streamlit.css"),
        ("*.js", r"data-testid|st-key-|setStateValue|role=dialog", "streamlit.js"),
        ("*.py", r"(from|import) streamlit\.|from streamlit import", "streamlit_compat.py"),
    ],
)
def test_one_file_of_each_language_knows_streamlit_internals(glob, pattern, allowed_name):
    paths = PACKAGE.rglob(glob)
    assert [p.name for p in paths if re.search(pattern, p.read_text("utf-8"))] == [allowed_name]


def test_bundle_has_each_dependency_once_and_no_duplicate_declaration():
    bundle = frontend.bundle_scripts("controls.js", "dom_patch.js", "pointer.js")
    declaration = r"^(?:export )?(?:async )?(?:function|const|let) (\w+)"
    counts = Counter(re.findall(declaration, bundle, re.MULTILINE))
    assert {"addInputListeners", "renderPlotlyFigures", "renderFrame"} <= counts.keys()
    assert set(counts.values()) == {1}
    assert not re.search(r"^import ", bundle, re.MULTILINE)
