"""No text is clipped, too small or overlapping, at any K, V or window size."""

import pytest

from tests.support.layout_checks import MEASURE_LAYOUT, RENDER_FRAME
from tests.support.rendering import RenderedPage
from tests.support.views import VIEWS, merge_query

PROJECTOR, FULL_HD, PHONE = (1280, 720), (1920, 1080), (390, 844)
MIN_FONT_SIZE = 9  # in CSS pixels, on any screen
SCENES = [
    "k=1&v=2",
    "k=2&v=25&words=photosynthesis+W+mitochondrion+a+membrane",
    "k=8&v=30&alpha=0.05&doc=3",
    "k=11&v=60&corners=1,5,11",
    "k=20&v=100&xi=60&docs=300",
]


@pytest.fixture
def measure_pages(create_client, server):
    def measure_pages(size, links):
        viewport = {"width": size[0], "height": size[1]}
        client = create_client(server, viewport=viewport, reduced_motion="reduce").open_link("")
        client.page.route("**/plotly.min.js", lambda route: None)  # never answered
        for link in links:
            page = RenderedPage(link, is_narrow=size == PHONE)
            client.page.evaluate(RENDER_FRAME, page.frame)
            yield page, client.page.evaluate(MEASURE_LAYOUT)

    return measure_pages


def format_errors(errors_by_link):
    return "\n".join(f"{link}: {errors}" for link, errors in errors_by_link.items() if errors)


@pytest.mark.parametrize("size", [PROJECTOR, FULL_HD])
def test_presented_default_scene_fits_window_with_large_text(measure_pages, size):
    errors_by_link, min_font_size = {}, 16 * size[1] / 720
    for page, layout in measure_pages(size, (merge_query(link, "present=1") for link in VIEWS)):
        errors = errors_by_link[page.link] = layout["errors"]
        if layout["smallest"]["fontSize"] < min_font_size - 0.05:
            errors.append(f"too small: {layout['smallest']}")
        may_scroll = page.path == "glossary" or {"pin", "tab"} & page.query.keys()
        if layout["bottom"] > size[1] and not may_scroll:
            errors.append(f"the board ends at {layout['bottom']}")
    assert not any(errors_by_link.values()), format_errors(errors_by_link)


@pytest.mark.parametrize("size", [PROJECTOR, PHONE])
def test_text_is_legible_at_any_k_and_v(measure_pages, size):
    # The four model pages share their other tabs.
    views = [link for link in VIEWS if "tab=" not in link or link.startswith("full-lda")]
    links = [merge_query(link, scene) for link in views for scene in SCENES]
    links += [f"recover?preset=bars&guess=1&fit_k={k}" for k in (9, 11, 20)]
    errors_by_link = {}
    for page, layout in measure_pages(size, links):
        errors = errors_by_link[page.link] = layout["errors"]
        if layout["smallest"]["fontSize"] < MIN_FONT_SIZE:
            errors.append(f"too small: {layout['smallest']}")
    assert not any(errors_by_link.values()), format_errors(errors_by_link)
