"""Imports point only down, as docs/architecture.md lists the layers."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BASE = {"errors", "markup", "notation"}
LOWER = {"model", "text", "scenes", "figures", "formats", "glossary", *BASE}
APPLICATION = {"analysis", "exercises", "frontend", "server", "ui", *LOWER}
# What each package may import from the project, besides itself.
ALLOWED = {
    "errors": set(),
    "notation": set(),
    "markup": {"notation"},
    "model": {"errors"},
    "text": {"model", "errors"},
    "scenes": {"model", "text", "errors"},
    "figures": {"model", *BASE},
    "glossary": {"figures", "scenes", *BASE},
    "formats": {"model", "text", "scenes", "errors"},
    "plot": {"model", "figures", *BASE},
    "interactive": {"model", "figures", *BASE},
    "frontend": {"figures", "glossary"},
    "exercises": LOWER,
    "analysis": {"frontend", *LOWER},
    "ui": {"server", "frontend", *LOWER},
    "server": {"ui", "frontend", *LOWER},
    "lessons": APPLICATION,
    "screens": {"lessons", *APPLICATION},
    "cli": {"screens", "lessons", *APPLICATION},
    "pages": {"screens", "server"},
    "app": {"screens", "server"},
    "__init__": {"analysis", "exercises", "interactive", "plot", *LOWER},
    "__main__": {"cli"},
}
FILES = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("ldaviz/**/*.py")]


def get_package(name):
    """`ldaviz.scenes.scene` is in the package `scenes`, and `pages.start` in `pages`."""
    first, *rest = name.split(".")
    return (rest or ["__init__"])[0] if first == "ldaviz" else first


def get_module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def iter_imports(path):
    """Every imported name in full, those inside functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = get_module_name(path).split(".")[: -node.level]
            source = ".".join(filter(None, [*package, node.module]))
            yield from (f"{source}.{alias.name}" for alias in node.names)


IMPORTS = {(get_module_name(path), name) for path in FILES for name in iter_imports(path)}


def test_every_module_belongs_to_a_layer():
    assert {get_package(get_module_name(path)) for path in FILES} == set(ALLOWED)


@pytest.mark.parametrize("package", ALLOWED)
def test_imports_point_only_down(package):
    upward = [
        (module, name)
        for module, name in IMPORTS
        if get_package(module) == package
        and name.split(".")[0] in ("ldaviz", "pages", "app")
        and get_package(name) not in {package, *ALLOWED[package]}
    ]
    assert upward == []


def test_screens_and_frames_do_not_import_streamlit():
    code = "import sys, ldaviz.screens, ldaviz.ui.frames; sys.exit('streamlit' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def test_only_the_jit_modules_import_numba():
    importers = {module for module, name in IMPORTS if get_package(name) == "numba"}
    assert importers == {"ldaviz.model.inference.jit", "ldaviz.model.gibbs.simd"}
