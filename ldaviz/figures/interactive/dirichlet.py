"""The Dirichlet density: a curve for two topics, and a surface over the simplex for more."""

import numpy as np
from scipy.special import betaincinv

from ldaviz.figures import palette
from ldaviz.figures.figure import Size
from ldaviz.figures.interactive.figure import (
    HIDDEN_AXIS,
    InteractiveFigure,
    Spec,
    build_axis,
    build_interactive_figure,
    format_topic_label,
)
from ldaviz.figures.interactive.simplex import TETRAHEDRON, build_edge_trace, build_scene_labels
from ldaviz.figures.labels import Labels
from ldaviz.model.arrays import Floats, Ints
from ldaviz.model.dirichlet import compute_log_density

TRIANGLE = TETRAHEDRON[:3]
# Inside the scene, whose width a colour bar beside it would take on a phone.
_CORNER_POSITION: Spec = {"x": 1, "xanchor": "right", "y": 0.93, "yanchor": "top", "len": 0.45}
_MAX_INSET = 0.003
_MIN_AXIS_LIMIT = 8


def plot_dirichlet_density(alpha: Floats, labels: Labels, size: Size) -> InteractiveFigure:
    """Plot Dirichlet(`alpha`) for K ≥ 2 positive concentrations.

    For K > 3 it plots the exact marginal of (θ₁, θ₂, the sum of the rest), which is Dirichlet with
    the remaining concentrations summed.
    """
    n_topics = len(alpha)
    corners = [format_topic_label(k, labels.get_topic_name(k)) for k in range(min(n_topics, 3))]
    caption = "The height is the density of θ"
    if n_topics > 3:
        alpha = np.r_[alpha[:2], alpha[2:].sum()]
        corners[2] = f"topics 3–{n_topics}"
        caption += f", with topics 3–{n_topics} summed"
    if alpha.min() < 1:
        caption += f": {'a bowl, ' if alpha.max() < 1 else ''}unbounded at the edges, and cut off"
    caption += "."
    trace, layout = (_build_curve if n_topics == 2 else _build_surface)(alpha, corners)
    return build_interactive_figure(trace, layout, caption, size, f"dirichlet-{len(alpha)}")


def _build_grid(a: float, b: float, uniform_count: int) -> Floats:
    """Return a grid on [0, 1], refined by quantiles where Beta(`a`, `b`) has its mass."""
    quantiles = betaincinv(a, b, np.r_[0.001, 0.01, np.linspace(0.04, 0.96, 11), 0.99, 0.999])
    return np.unique(np.r_[np.linspace(0, 1, uniform_count), quantiles].round(6))


def _move_inside(theta: Floats, alpha: Floats) -> Floats:
    """Shrink `theta` off the boundary, where the density is 0 or infinite.

    The inset is smaller for an extreme `alpha`, whose mass lies close to the boundary.
    """
    inset = min(_MAX_INSET, alpha.min() / 3, 0.1 / alpha.sum())
    return np.asarray(inset + (1 - len(alpha) * inset) * theta)


def _compute_density(alpha: Floats, theta: Floats) -> tuple[Floats, float]:
    """Return the density at `theta`, and the upper limit of its axis.

    The axis is fixed until the density's bulk exceeds it. Values far above it are clipped.
    """
    density = np.exp(compute_log_density(alpha, np.log(theta)))
    if alpha.min() >= 1:
        peak = 1.05 * float(density.max())
    else:  # unbounded, so the axis is scaled to the density at the mean
        peak = 3 * float(np.exp(compute_log_density(alpha, np.log(alpha / alpha.sum()))))
    limit = max(_MIN_AXIS_LIMIT, peak)
    return np.minimum(density, 2 * limit), limit


def _build_curve(alpha: Floats, corners: list[str]) -> tuple[list[Spec], Spec]:
    second = _build_grid(alpha[1], alpha[0], uniform_count=201)
    theta = _move_inside(np.c_[1 - second, second], alpha)
    density, limit = _compute_density(alpha, theta)
    trace = {
        "type": "scatter",
        "name": "density",
        "mode": "lines",
        "x": theta[:, 1],
        "y": density,
        "fill": "tozeroy",
        "line": {"color": palette.ACCENT},
        "hovertemplate": "topic 2: %{x:.1%}<br>density %{y:.3g}<extra></extra>",
    }
    ticks = {"tickvals": [0, 0.5, 1], "ticktext": [corners[0], "half each", corners[1]]}
    return [trace], {
        "xaxis": build_axis(range=[-0.1, 1.1], showline=True, **ticks),
        "yaxis": build_axis("density", range=[0, limit]),
    }


def _triangulate_grid(row_count: int, column_count: int) -> dict[str, Ints]:
    """Return Plotly's vertex indices `i`, `j` and `k` of two triangles for each grid cell."""
    corners = np.arange(row_count * column_count).reshape(row_count, -1)[:-1, :-1].ravel()
    offsets = [[0, 1, column_count + 1], [0, column_count + 1, column_count]]
    return dict(zip("ijk", (corners[:, None, None] + offsets).reshape(-1, 3).T, strict=True))


def _build_surface(alpha: Floats, corners: list[str]) -> tuple[list[Spec], Spec]:
    # Stick-breaking maps a rectangular grid onto the triangle: θ₃, then θ₂'s part of the rest.
    split, third = np.meshgrid(
        _build_grid(alpha[1], alpha[0], uniform_count=27),
        _build_grid(alpha[2], alpha[:2].sum(), uniform_count=27),
    )
    theta = np.stack([(1 - split) * (1 - third), split * (1 - third), third], axis=-1)
    theta = _move_inside(theta, alpha)
    density, limit = _compute_density(alpha, theta)
    x, y, _ = np.moveaxis(theta @ TRIANGLE, -1, 0).round(6)
    heights = density.round(4).ravel()
    ramp = palette.get_colour_ramp(palette.ACCENT)
    # A mesh, because plotly.js resamples a `surface` trace and redraws it far more slowly.
    surface: Spec = {
        **_triangulate_grid(*density.shape),
        "type": "mesh3d",
        "name": "density",
        "x": x.ravel(),
        "y": y.ravel(),
        "z": heights,
        "intensity": heights,
        "cmin": 0,
        "cmax": limit,
        "colorscale": [[0, ramp[3]], [0.25, ramp[6]], [0.6, ramp[17]], [1, ramp[25]]],
        "colorbar": {"title": {"text": "density", "side": "top"}, "thickness": 14}
        | _CORNER_POSITION,
        # Shading would make a bowl look like a peak, so only the colour shows the height.
        "lighting": {"ambient": 1, "diffuse": 0, "specular": 0, "fresnel": 0},
        "hovertemplate": "density %{z:.3g}<extra></extra>",
    }
    centre = TRIANGLE.mean(axis=0)
    hidden_axis = HIDDEN_AXIS | {"showspikes": False}
    scene = {
        "xaxis": hidden_axis | {"range": [-0.2, 1.2]},
        "yaxis": hidden_axis | {"range": [-0.2, 1.2]},
        "zaxis": hidden_axis | {"range": [-0.01 * limit, limit]},
        "aspectmode": "manual",
        "aspectratio": {"x": 1.35, "y": 1.35, "z": 0.4},
        "camera": {
            "eye": {"x": 0.05, "y": -0.75, "z": 1.8},
            "center": {"x": 0, "y": -0.03, "z": -0.1},
        },
        "annotations": build_scene_labels(corners, centre + 1.3 * (TRIANGLE - centre)),
    }
    edges = build_edge_trace(TRIANGLE, [(0, 1), (1, 2), (2, 0)], palette.NEUTRAL)
    return [surface, edges], {"scene": scene, "margin": dict.fromkeys("lrtb", 0)}
