"""The examples in the README and the docs run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import numpy as np
import pytest

from ldaviz import cli
from ldaviz.scenes.scene import Scene
from ldaviz.screens import SITE
from ldaviz.ui.router import Router
from tests.support.gensim_process import run_with_gensim
from tests.support.rendering import RenderedPage

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
SCENES = sorted(set(re.findall(r"\]\(http://localhost:8501/([^)]*)\)", "".join(PAGES.values()))))
PARAMETERS = {*Scene.get_parameters(), *SITE.view_parameters}
DATA_TYPES = (list, np.ndarray)  # what an example passes on to one that runs with gensim
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def find_code_blocks(page, language):
    """Each block of code, after blank lines that give it its line numbers on the page."""
    return [
        "\n" * PAGES[page].count("\n", 0, block.start(2)) + block[2]
        for block in FENCE.finditer(PAGES[page])
        if block[1] == language
    ]


def find_commands(page):
    lines = "".join(find_code_blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith("ldaviz generate")]


def find_links(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", PAGES[page]))
    targets = map(urlsplit, re.findall(r"\]\(([^)\s]+)", prose))
    return [target for target in targets if not target.scheme]


def find_anchors(path):
    """The headings, spelled as GitHub spells them in a link."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", path.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(autouse=True)
def temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if find_code_blocks(page, "python")])
def test_python_examples_run(page):
    namespace = {}
    for block in find_code_blocks(page, "python"):
        if "from gensim" in block:
            data = {
                name: value for name, value in namespace.items() if isinstance(value, DATA_TYPES)
            }
            run_with_gensim(block, **data)
        else:
            exec(compile(block, ROOT / page, "exec"), namespace)


@pytest.mark.parametrize("page", list(filter(find_commands, PAGES)))
def test_generate_commands_write_a_corpus(page, capfd):
    for line in find_commands(page):
        before = set(Path().iterdir())
        # What follows a pipe or a redirection is the shell's business.
        cli.main(shlex.split(re.split(r" [|>] ", line)[0], comments=True)[1:])
        assert capfd.readouterr().out or set(Path().iterdir()) > before, line


@pytest.mark.parametrize("page", list(filter(find_links, PAGES)))
def test_relative_links_and_anchors_resolve(page):
    for link in find_links(page):
        target = (ROOT / page).parent / unquote(link.path) if link.path else ROOT / page
        assert target.exists(), link.geturl()
        if link.fragment:
            assert unquote(link.fragment) in find_anchors(target), link.geturl()


@pytest.mark.parametrize("link", SCENES)
def test_links_into_the_app_open(link):
    assert dict(parse_qsl(urlsplit(link).query)).keys() <= PARAMETERS
    rendered = RenderedPage(link)
    assert not rendered.get_region("notices").text
    assert rendered.frame["slots"] or "lesson" in rendered.query  # a slide may have words alone


def test_every_parameter_is_documented_with_its_default():
    documented, header = {}, []
    for line in (PAGES["docs/links.md"] + PAGES["docs/posterior.md"]).splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if not header or not cells:
            header = cells
        elif header[0] == "Parameter":
            namespace = re.findall(r"`(\w+)`", cells[0])
            default = cells[header.index("Default")].replace("`", "")
            values = default.split(", ") if ", " in default else [default] * len(namespace)
            documented |= zip(namespace, values, strict=True)
    assert documented.keys() == PARAMETERS
    defaults = {name: value for name, value in documented.items() if value not in ("", "uniform")}
    for record in (Scene(), *(screen_class.view_type() for screen_class in SITE.screens)):
        assert record.apply_overrides(defaults) == (record, [])


def test_architecture_example_page_works(monkeypatch):
    (block,) = find_code_blocks("docs/architecture.md", "python")
    namespace = {"__name__": "builtins"}
    exec(block, namespace)
    monkeypatch.setattr("tests.support.rendering.SITE", Router([namespace["Lengths"]]))
    assert "Poisson" in RenderedPage("lengths").text
    assert RenderedPage("lengths").click_button("Curve").link == "lengths?curve=0"
