"""Files and links stored by earlier releases open unchanged. Never regenerate the fixtures."""

import hashlib
import json
import zipfile
from pathlib import Path

import pytest

from ldaviz import cli
from tests.support.rendering import RenderedPage

DIRECTORY = Path(__file__).parent
# For each link, a digest of its token CSV: every document, position, topic and word.
LINKS = json.loads((DIRECTORY / "links.json").read_text("utf-8"))


@pytest.mark.parametrize("link", LINKS)
def test_released_link_gives_the_same_corpus(link, capfdbinary):
    cli.main(["generate", "--scene", f"http://localhost:8501/{link}", "--format", "csv"])
    assert hashlib.sha256(capfdbinary.readouterr().out).hexdigest()[:16] == LINKS[link]


@pytest.mark.parametrize("name", ["corpus-v1.zip", "corpus-with-table-v1.zip"])
def test_released_zip_reproduces_its_documents(name, capfdbinary):
    cli.main(["generate", "--scene", str(DIRECTORY / name)])
    with zipfile.ZipFile(DIRECTORY / name) as archive:
        assert capfdbinary.readouterr().out == archive.read("documents.txt")


def test_released_lesson_plays_unchanged(monkeypatch):
    monkeypatch.setenv("LDAVIZ_LESSONS", str(DIRECTORY / "lesson-v1.md"))
    page, states = RenderedPage("?lesson=lesson-v1"), []
    for label in ("B", "Next ›", "A", "Next ›", "C", "Next ›", "Next ›"):
        page = page.click_button(label)
        states.append((page.path, *page.frame["slots"], page.sliders, "Right." in page.text))
    assert states == [
        ("varying-mixtures", "simplex", "documents", {"alpha": "0.02"}, True),
        ("full-lda", "heatmap", {}, False),
        ("full-lda", "heatmap", {"beta": "100"}, True),
        ("lessons", {}, False),
        ("varying-mixtures", "simplex", {}, True),
        ("step-by-step", "draw", {}, False),
        ("lessons", {}, False),
    ]
