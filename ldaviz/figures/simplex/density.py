"""The Dirichlet density as a layer of a simplex: a curve for two topics, shading for three."""

from base64 import b64encode
from functools import cache, lru_cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ldaviz.figures import palette, svg
from ldaviz.figures.simplex.polygon import REGION_STYLE, Polygon
from ldaviz.markup import Markup, render_html
from ldaviz.model import dirichlet
from ldaviz.model.arrays import Floats

# The shading's scale is independent of the prior, so that two figures can be compared. Its limits
# are multiples of the uniform density.
_MIN_LOG_RATIO, _MAX_LOG_RATIO = np.log(0.1), np.log(30)
_UNIFORM_DENSITY = 2
_MAX_OPACITY = 0.75
_IMAGE_SIZE = 128
_OPACITY_LEVELS = 128
_MIN_CURVE_LIMIT = 11.7  # just above the mode of Beta(100, 100), the slider's maximum


def draw_density(polygon: Polygon, alpha: Floats) -> Markup:
    """Draw Dirichlet(`alpha`) on a segment or a triangle. Other polygons get no layer."""
    if polygon.corner_count == 2:
        return _draw_curve(polygon, alpha)
    if polygon.corner_count != 3:
        return Markup()
    (left, bottom), (right, _), (_, top) = polygon.corners.tolist()
    return render_html(
        t'<image x="{left:.1f}" y="{top:.1f}" width="{right - left:.1f}" '
        t'height="{bottom - top:.1f}" preserveAspectRatio="none" '
        t'href="data:image/png;base64,{_encode_shading(tuple(alpha))}"/>'
    )


def _draw_curve(polygon: Polygon, alpha: Floats) -> Markup:
    """Draw the Beta density on a linear scale.

    The scale is fixed until a finite mode exceeds it. An unbounded density is clipped at the ends.
    """
    second = np.linspace(0.001, 0.999, 201)
    proportions = np.c_[1 - second, second]
    density = np.exp(dirichlet.compute_log_density(alpha, np.log(proportions)))
    limit = max(_MIN_CURVE_LIMIT, 1.03 * density.max() if alpha.min() >= 1 else 0)
    start, end = polygon.corners
    curve = polygon.to_coordinates(proportions)
    curve[:, 1] *= 1 - np.minimum(density / limit, 1)
    return svg.draw_polygon(np.vstack([start, curve, end]), REGION_STYLE)


@lru_cache(maxsize=256)
def _encode_shading(alpha: tuple[float, ...]) -> str:
    """Return a base64 PNG in the accent colour. Density maps to opacity, which suits any theme."""
    is_inside, log_proportions = _build_pixel_grid()
    log_ratio = dirichlet.compute_log_density(np.array(alpha), log_proportions) - np.log(
        _UNIFORM_DENSITY
    )
    fractions = ((log_ratio - _MIN_LOG_RATIO) / (_MAX_LOG_RATIO - _MIN_LOG_RATIO)).clip(0, 1)
    levels = np.zeros(is_inside.shape, np.uint8)
    levels[is_inside] = (_MAX_OPACITY * fractions * (_OPACITY_LEVELS - 1)).round()
    image = Image.fromarray(levels)
    image.putpalette(bytes.fromhex(palette.ACCENT[1:]) * _OPACITY_LEVELS)
    opacities = np.linspace(0, 255, _OPACITY_LEVELS).astype(np.uint8).tobytes()
    png = BytesIO()
    image.save(png, "PNG", transparency=opacities, compress_level=2)
    return b64encode(png.getvalue()).decode()


@cache
def _build_pixel_grid() -> tuple[NDArray[np.bool_], Floats]:
    """Return the mask of pixels inside the triangle, and the log proportions at their centres."""
    centres = (np.arange(_IMAGE_SIZE) + 0.5) / _IMAGE_SIZE
    x, third = np.meshgrid(centres, centres[::-1])
    proportions = np.stack([1 - x - third / 2, x - third / 2, third], axis=-1)
    is_inside = np.asarray((proportions > 0).all(axis=-1))
    return is_inside, np.asfortranarray(np.log(proportions[is_inside]))
