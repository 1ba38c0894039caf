"""The start, model, concept and glossary pages in a browser."""

import io
import unicodedata

import pypdf
import pytest
from playwright.sync_api import expect

from ldaviz.glossary import TERMS

MAX_WORD_COUNT, MAX_CONTROL_COUNT = 125, 13
# Navigation (pages, tabs), linked terms and the figures' ⋯ menus are not counted as controls.
MEASURE_FIRST_SCREEN = """() => {
  const isVisible = (element) =>
    !element.closest("nav") && element.checkVisibility()
    && element.getBoundingClientRect().top < innerHeight;
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let words = 0;
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode;
    if (isVisible(parentElement)) words += data.match(/[A-Za-z’]{2,}/g)?.length ?? 0;
  }
  const controls = [...document.querySelectorAll(".ldaviz :is(a, button, input, select, summary)")]
    .filter((element) => isVisible(element) && !element.closest(".tabs, .term, .tools"));
  return [words, controls.length];
}"""


def assert_first_row_equals(client, expected):
    """Assert that the table and the link both have the `expected` first row of φ."""
    client.wait_until_synchronized()
    for column, weight in enumerate(expected):
        expect(client.page.locator(f"[name=phi_0_{column}]")).to_have_value(weight)
    assert client.query["phi"].split(";")[0] == ",".join(expected)


def test_first_screens_stay_within_the_word_and_control_budgets(client):
    paths = "fixed-mixtures varying-length varying-mixtures full-lda step-by-step priors why-lda"
    for path in ["", *paths.split()]:
        client.open_link(path)
        word_count, control_count = client.page.evaluate(MEASURE_FIRST_SCREEN)
        assert 50 < word_count <= MAX_WORD_COUNT, path
        assert 5 < control_count <= MAX_CONTROL_COUNT, path


@pytest.mark.parametrize(
    ("method", "text"),
    [
        ("type", "0.1 0.2 0.3 0.4\n"),
        ("type", "0.1\t0.2\t0.3\t0.4\n"),
        ("paste", "0.1 0.2 0.3 0.4"),
        ("paste", "0.1\t0.2\t0.3\t0.4\r\n4\t3\t2\t1\r\n"),
    ],
)
def test_several_weights_fill_the_row(create_client, server, method, text):
    client = create_client(server, permissions=["clipboard-read", "clipboard-write"])
    client.open_link("varying-mixtures?tab=edit&k=2&v=4&words=a+b+c+d")
    keyboard, first_cell = client.page.keyboard, client.page.locator("[name=phi_0_0]")
    first_cell.click()
    if method == "paste":
        client.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        keyboard.press("Control+v")
    else:
        for character in text:
            keyboard.press("Tab" if character == "\t" else character)
    assert_first_row_equals(client, ["0.1", "0.2", "0.3", "0.4"])
    assert client.query["phi"].endswith(";4,3,2,1") == ("\r" in text)
    first_cell.fill("5")
    keyboard.press("Enter")
    assert_first_row_equals(client, ["5", "0.2", "0.3", "0.4"])


def test_tap_on_a_term_opens_its_entry_in_the_current_notation(create_client, server):
    client = create_client(server, viewport={"width": 390, "height": 720}, has_touch=True)
    client.open_link("?notation=blei")
    client.page.locator(".term", has_text="topic").first.tap()
    entry = client.page.locator("#term-topic")
    expect(entry).to_be_in_viewport(ratio=1)
    expect(entry).to_contain_text("η")
    entry.get_by_text("Open in the glossary").tap()
    expect(client.get_slot("entry")).to_contain_text("distribution over the vocabulary")
    assert client.query == {"notation": "blei", "term": "topic"}
    expect(client.page.locator(":popover-open")).to_have_count(0)


def test_glossary_prints_every_term_without_the_navigation(client):
    client.open_link("glossary")
    pages = pypdf.PdfReader(io.BytesIO(client.page.pdf(format="A4"))).pages
    text = unicodedata.normalize("NFKC", "".join(page.extract_text() for page in pages))
    text = "".join(text.split())
    assert len(pages) <= 4
    assert "Practice" not in text
    missing = [term.name for term in TERMS.values() if term.name.replace(" ", "") not in text]
    assert missing == []
