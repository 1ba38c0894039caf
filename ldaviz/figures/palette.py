"""One colour for each topic, the same in every figure and in both themes."""

from functools import cache

import numpy as np

from ldaviz.markup import Markup, render_html
from ldaviz.model.arrays import Floats, Ints

# Okabe and Ito's colour-blind safe set, then Paul Tol's. Hues after the first seven are hard to
# tell apart, so a topic's number always accompanies its colour.
_TOPIC_COLOURS = (
    "#0072B2 #009E73 #E69F00 #CC79A7 #D55E00 #56B4E9 #C9BB2A #AA4499 #888888 #44BB99 "
    "#6655BB #999933 #CC6677 #228833 #EE8866 #77AADD #AA3355 #BBCC33 #997700 #FFAABB"
).split()
ACCENT = "#7B6FDE"
NEUTRAL = "#85858F"
GREY = "#A4A4AC"
_ZERO_COLOUR = "#F3F3F6"
MAX_SHADE = 32
_SATURATING_MARGIN = 0.625  # a topic that leads by this much has its full colour


def get_topic_colour(topic_id: int) -> str:
    return _TOPIC_COLOURS[topic_id % len(_TOPIC_COLOURS)]


def parse_colour(hex_colour: str) -> Floats:
    """Return the RGB channels of `hex_colour`, from 0 to 255."""
    return np.array(list(bytes.fromhex(hex_colour[1:])), dtype=float)


def compute_mixture_colours(theta: Floats) -> Ints:
    """Return a 0xRRGGBB colour for each row of `theta`.

    It is the dominant topic's colour, faded to grey as its margin over the second shrinks. A blend
    would mislead: blue with orange resembles the green of another topic.
    """
    ranked = np.sort(theta, axis=1)
    margins = ranked[:, -1] - ranked[:, -2] if theta.shape[1] > 1 else ranked[:, -1]
    shades = (np.minimum(margins / _SATURATING_MARGIN, 1) * MAX_SHADE).round().astype(int)
    return np.asarray(_build_fade_table()[theta.argmax(axis=1) % len(_TOPIC_COLOURS), shades])


def compute_shades(probabilities: Floats) -> Ints:
    """Return indices into a colour ramp. The square root keeps small probabilities visible."""
    return np.asarray((np.sqrt(probabilities) * MAX_SHADE).round(), dtype=np.int64)


@cache
def get_colour_ramp(hex_colour: str) -> tuple[str, ...]:
    """Return `MAX_SHADE` + 1 colours: from pale, through `hex_colour` at 60%, to dark."""
    channels = parse_colour(hex_colour)
    stops = {0: parse_colour(_ZERO_COLOUR), 0.6: channels, 1: channels * 0.45}
    return tuple(f"#{colour:06x}" for colour in _interpolate_colours(stops))


@cache
def get_text_colour(background: str) -> str:
    """Return black or white, whichever has the higher WCAG contrast against `background`."""
    linear = ((parse_colour(background) / 255 + 0.055) / 1.055) ** 2.4
    return "#000" if linear @ [0.2126, 0.7152, 0.0722] > 0.179 else "#fff"


def render_colour_attribute(topic_id: int) -> Markup:
    """Return the attribute that sets an element's CSS variables `--topic` and `--topic-text`."""
    return render_html(t'data-colour="{topic_id % len(_TOPIC_COLOURS)}"')


def build_topic_css() -> str:
    return "".join(
        f"[{render_colour_attribute(topic_id)}]{{--topic:{colour};"
        f"--topic-text:{get_text_colour(colour)}}}"
        for topic_id, colour in enumerate(_TOPIC_COLOURS)
    )


@cache
def _build_fade_table() -> Ints:
    """Return 0xRRGGBB colours from grey to each topic's colour, shape (topics, shades)."""
    grey = parse_colour(GREY)
    return np.array(
        [_interpolate_colours({0: grey, 1: parse_colour(colour)}) for colour in _TOPIC_COLOURS]
    )


def _interpolate_colours(stops: dict[float, Floats]) -> Ints:
    """Return `MAX_SHADE` + 1 colours as 0xRRGGBB, linear between the RGB `stops` on [0, 1]."""
    positions = np.linspace(0, 1, MAX_SHADE + 1)
    channels = [np.interp(positions, list(stops), row) for row in np.array([*stops.values()]).T]
    return np.asarray([1 << 16, 1 << 8, 1] @ np.round(channels).astype(np.int64))
