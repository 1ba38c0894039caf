"""Titles of figures that are compared side by side."""

from ldaviz.markup import Content, Markup, render_html


def render_comparison_heading(title: Content, is_highlighted: bool = False) -> Markup:
    """Return `title` as a centred heading. The highlighted figure is the one a slider changes."""
    css_class = "compared highlighted" if is_highlighted else "compared"
    return render_html(t'<span class="{css_class}">{title}</span>')
