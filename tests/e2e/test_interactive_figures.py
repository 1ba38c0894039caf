"""`ldaviz.interactive` as plotly.js renders it, and the example notebook in a real kernel."""

from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect
from plotly.offline import get_plotlyjs
from pypdf import PdfReader

import ldaviz
from ldaviz import interactive

ROOT = Path(__file__).parents[2]
WORDS = ["<b>x</b>", "$5$", "&lt;", "%{z}"]
CORPUS = ldaviz.generate(1, 3, WORDS, beta=100, length=20)


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    page.set_content("<div id='plot'></div>")
    page.add_script_tag(content=get_plotlyjs())
    yield page
    page.close()


def show_figure(page, figure):
    page.evaluate(
        "json => Plotly.newPlot('plot', JSON.parse(json)).then(() => {})", figure.to_json()
    )


def get_centre_x(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2


def test_words_and_names_are_text_in_labels(page):
    fit, names = ldaviz.fit(CORPUS, 4, sweeps=0), WORDS
    table = pd.DataFrame({"group": WORDS, "topic": 0, "mean": 0.2, "low": 0.1, "high": 0.3})
    for figure in (
        interactive.plot_heatmap(CORPUS),
        interactive.plot_top_words(fit),
        interactive.plot_topic_map(fit, names),
        interactive.plot_simplex(fit, names),
        interactive.plot_prevalence(table),
    ):
        show_figure(page, figure)
        for word in WORDS:
            expect(page.locator("#plot")).to_contain_text(word)


def test_hover_shows_the_document_as_text(page):
    show_figure(page, interactive.plot_simplex(CORPUS))
    page.locator("#plot .point").hover(force=True)
    for text in ["Document 1", *WORDS]:
        expect(page.locator(".hovertext")).to_contain_text(text)


def test_chosen_label_points_at_the_chosen_k(page):
    choice = ldaviz.choose_k(ldaviz.generate(), [1, 2, 3, 4, 6])
    show_figure(page, interactive.plot_model_selection(choice))
    ticks = {tick.text_content(): get_centre_x(tick) for tick in page.locator(".xtick").all()}
    arrow_x = get_centre_x(page.locator(".annotation-arrow-g"))
    assert min(ticks, key=lambda k: abs(ticks[k] - arrow_x)) == str(choice.best)


@pytest.mark.usefixtures("browser")  # Kaleido needs Chromium too
def test_example_notebook_runs_and_writes_a_pdf(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "examples" / "figures.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    mime_types = [mime_type for output in outputs for mime_type in output.get("data", {})]
    assert mime_types.count("application/vnd.plotly.v1+json") == 9
    assert '<svg class="drawing"' in outputs[-1]["data"]["text/html"]
    expected_words = {"The", "true", "topics", *ldaviz.generate(vocabulary=24).vocabulary}
    (pdf_page,) = PdfReader(tmp_path / "topics.pdf").pages
    assert expected_words <= set(pdf_page.extract_text().split())
