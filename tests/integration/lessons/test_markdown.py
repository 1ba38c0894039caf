"""The content of a slide: formulas, code, lists, images, notes, links and glossary terms."""

import pytest

from ldaviz.lessons import library
from ldaviz.lessons.markdown import MarkdownRenderer
from ldaviz.lessons.validation import find_lesson_warnings
from ldaviz.screens import SITE
from tests.support.lessons import UnpackedSlide, publish_lesson
from tests.support.rendering import RenderedPage, parse_html

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


def render_caption(markdown):
    return parse_html(MarkdownRenderer().render_block(markdown).html)


def build_nested_list(depth):
    return "".join(f"{'  ' * level}- level {level + 1}\n" for level in range(depth))


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>x</script>",
        "<img src=//example.org/x onerror=x>",
        "![x](https://example.org/x.png)",
        "[x](javascript:x)",
        "[x](data:image/png;base64,AAAA)",
        "[<img src=x>](/glossary?term=topic)",
        r"$\text{<img src=x onerror=x>}$",
        r"$\text{&lt;img&gt;x}$",
        r"$\href{javascript:x}{x}$",
        r"$\style{background:url(//example.org)}{x}$",
        r"$\newcommand{\a}{\a\a x}\a$",
    ],
)
def test_text_has_no_script_or_external_resource(markdown):
    renderer = MarkdownRenderer()
    for text in (renderer.render_block(markdown), renderer.render_label(markdown)):
        element = parse_html(text.html)
        assert "x" in element.text
        for selector in ("script", "img", "[src]", "[href]", "[style]", "[onerror]"):
            assert not element.find_all(selector)


def test_caption_has_emphasis_formulas_links_and_prices():
    caption = render_caption(r"**a** $\frac{\alpha}{2} \sim x < 1$ [b](/priors), for $5 and $6")
    assert caption.find_all("strong")[0].text == "a"
    assert caption.find_all("mfrac")[0].text == "α 2"
    assert [operator.text for operator in caption.find_all("mo")] == ["∼", "<"]
    assert caption.find_all("a")[0]["href"] == "./priors"
    assert caption.text.endswith("< 1 b, for $5 and $6")


def test_deep_list_and_following_paragraph_are_rendered():
    caption = render_caption(f"{build_nested_list(12)}\nAfter.")
    assert len(caption.find_all("ul")) == 12
    assert caption.text.endswith("level 12 After.")


@pytest.mark.parametrize(
    ("body", "line", "cause", "visible_source"),
    [
        ("$x^2$\n\nThen $x^$.", 5, "cannot be typeset", "x^."),
        ("<!-- \\foo\n-->\n$$\n\\foo\n$$", 6, 'Unknown command "\\foo"', "\\foo"),
        ("- [x] a\n- [ ] $\\foo$", 4, "Unknown command", "\\foo"),
        (f"{build_nested_list(30)}\nAfter.", 15, "at most 12 deep", "level 30 After."),
        ("Text\n\n![A plot](plot.png)", 5, "“plot.png” is not in the lesson’s", "![A plot]"),
        ("![](../outside.svg)", 3, "outside the lesson’s directory", "outside.svg"),
        ("![](symlink.svg)", 3, "outside the lesson’s directory", "symlink.svg"),
        ("![](a%00.png)", 3, "is not in the lesson’s directory", ".png"),
        ("![](custom.md)", 3, "must be one of .png", "custom.md"),
        ("![](https://example.org/a.png)", 3, "save it beside the lesson", "example.org"),
        ("[x](/glossary?term=nope) y", 3, "no term “nope”", "x y"),
        ("a\n<!-- b", 4, "not closed", "<!-- b"),
    ],
    ids=lambda value: str(value)[:15],
)
def test_unrenderable_content_shows_its_source_and_warns(
    serve_lesson, tmp_path, body, line, cause, visible_source
):
    (tmp_path.parent / "outside.svg").write_bytes(SVG)
    (tmp_path / "symlink.svg").symlink_to(tmp_path.parent / "outside.svg")
    path = serve_lesson(f"# T\n## S\n{body}")
    (warning,) = find_lesson_warnings(library.load_lesson_file(path))
    assert warning.line == line
    assert cause in warning.message
    assert visible_source in RenderedPage("?lesson=custom").text.replace(" .", ".")
    assert str(warning).replace("\0", "\ufffd") in RenderedPage("lessons").text


def test_image_is_served_by_version_and_embedded_once(serve_lesson, tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "my plot.svg").write_bytes(SVG)
    path = serve_lesson("# T\n## S\n![A plot](figures/my%20plot.svg)\n- [x] a\n- [ ] b")
    (image,) = RenderedPage("?lesson=custom").document.find_all("img")
    name = image["src"].removeprefix("./ldaviz/assets/")
    assert (image["alt"], SITE.load_asset(name).data) == ("A plot", SVG)
    assert SITE.load_asset("figures/my plot.svg") is None

    html = publish_lesson(library.load_lesson_file(path)).html
    assert html.count('src="data:image/svg+xml;base64,') == 1
    assert UnpackedSlide(html).get_text().find_all("img")[0]["data-image"] == name

    (tmp_path / "figures" / "my plot.svg").write_bytes(SVG + b"\n")
    assert SITE.load_asset(name) is None
    assert RenderedPage("?lesson=custom").document.find_all("img")[0]["src"] != image["src"]


def test_notes_reach_neither_the_slide_nor_the_published_file(serve_lesson):
    note = "<!-- xyzzy -->"
    path = serve_lesson(
        f"{note}\n# T {note}\n## S {note}\nA {note} `<!-- code -->`\n\n"
        f"<!--\nxyzzy\n\n## xyzzy\n-->\n- [x] a {note}\n- [ ] b\n> So. {note}"
    )
    page = RenderedPage("?lesson=custom&vote=a")
    assert "S A <!-- code -->" in page.text
    html = publish_lesson(library.load_lesson_file(path)).html
    outputs = [page.frame, RenderedPage("lessons").frame, html, UnpackedSlide(html).fragments]
    assert "xyzzy" not in str(outputs)


def test_glossary_term_opens_its_entry(serve_lesson):
    serve_lesson("# T\n## S\nOn the [*triangle*](/glossary?term=simplex).")
    page = RenderedPage("?lesson=custom")
    (term,) = page.document.find_all(".term")
    (popover,) = page.get_region("popovers").find_all("[popover]")
    assert (term.text, term["popovertarget"]) == ("triangle", popover["id"])


def test_notation_changes_built_in_text_but_not_a_lecturers(serve_lesson):
    serve_lesson("# T\n## What β does\n$\\varphi$")
    assert "What β does φ" in RenderedPage("?lesson=custom&notation=blei").text
    assert "What η does" in RenderedPage("?lesson=intro&slide=13&notation=blei").text
