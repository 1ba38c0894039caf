"""Controls escape their values, and are readable as data."""

from hypothesis import given
from hypothesis import strategies as st

from ldaviz.markup import render_html
from ldaviz.scenes.link import read_query
from ldaviz.ui import controls
from tests.support.rendering import parse_html

TEXT = st.text("<>&\"'=/ ab#?%;", min_size=1)


@given(TEXT)
def test_text_stays_text_in_labels_values_and_attributes(text):
    group = controls.Group(
        controls.Button("key", text, {"words": text}, {"title": text}),
        controls.TextInput("name", text, text),
        controls.Select("name", text, {text: text}, text),
    )
    root = parse_html(render_html(controls.Menu(text, group)))
    (button,), (text_input,), (option,) = map(root.find_all, ("button", "input", "option"))
    assert read_query(button["data-set"]) == {"words": text}
    assert button["title"] == text_input["value"] == option["value"] == text
    assert button.children == option.children == root.find_all("summary")[0].children == [text]


@given(st.floats(0.01, 100))
def test_slider_position_maps_back_to_exact_value(value):
    slider = controls.Slider("alpha", "α", "", (0.01, 0.1, 1, 10, 100), value)
    (element,) = parse_html(render_html(slider)).find_all("input")
    values = [float(text) for text in element["data-values"].split()]
    assert values == sorted(set(values))
    assert values[int(element["value"])] == float(element["aria-valuetext"]) == value
    assert int(element["max"]) == len(values) - 1


def test_iter_controls_flattens_groups_and_menus():
    play, status = controls.PlayButton("Play", {"sweep": 1}, 0.1), controls.Status("Sweep 0")
    items = [controls.Menu("More", controls.Group(play, "text")), status]
    assert list(controls.iter_controls(items)) == [play, status]
