"""The reference cards in the sidebar of the Lessons page."""

from collections.abc import Mapping

from ldaviz.markup import Markup, render_html


def _render_reference(title: str, descriptions: Mapping[str, str]) -> Markup:
    """Return a list of keys or syntax. It is phrasing content, as a sidebar note must be."""
    rows = (t"<span><kbd>{item}</kbd> {text}</span>" for item, text in descriptions.items())
    return render_html(t'<span class="reference-card"><b>{title}</b>{rows}</span>')


KEY_REFERENCE = _render_reference(
    "On a slide",
    {
        "→ or Page Down": "Reveal the answer, then go to the next slide.",
        "← or Page Up": "Go back.",
        "B": "Play or pause the figure.",
        "Swipe": "Turn the slide on a phone.",
        "Explore": "Leave the slide for its full page.",
    },
)
MARKDOWN_REFERENCE = _render_reference(
    "In a caption",
    {
        "**bold**, *italic*": "Emphasis",
        r"$\alpha = 1$": "A formula in the text",
        r"$$\sum_k \theta_k = 1$$": "A formula on its own line",
        "[prior](/glossary?term=prior)": "A term that opens its entry",
        "<!-- Pause here -->": "A note that only you see",
    },
)
