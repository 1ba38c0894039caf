"""Serialization of a scene to and from the query parameters of a link."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

from ldaviz.scenes import codecs
from ldaviz.scenes.presets import PRESETS, get_initial_scene
from ldaviz.scenes.scene import Scene

# Common proxies drop a request line past 8 KB. A fragment is never sent to them.
MAX_QUERY_LENGTH = 4000
_MAX_INLINE_VALUE_LENGTH = 100


def read_scene(params: Mapping[str, str]) -> tuple[Scene, list[str]]:
    """Parse a scene. Each invalid value keeps its default, and adds an error message."""
    preset, preset_errors = params.get("preset", "").lower(), []
    if preset and preset not in PRESETS:
        preset_errors = [f"preset must be one of {', '.join(PRESETS)}, not “{preset[:30]}”"]
        preset = ""
    scene, errors = get_initial_scene(preset).apply_overrides({**params, "preset": preset})
    return scene, preset_errors + errors


def write_scene(scene: Scene) -> dict[str, str]:
    """Return the minimal parameters of `scene`. An uploaded table appears only as its key."""
    preset_params = {"preset": scene.preset} if scene.preset else {}
    return preset_params | scene.diff_from(get_initial_scene(scene.preset))


def read_query(query: str) -> dict[str, str]:
    return dict(parse_qsl(query, keep_blank_values=True))


def write_query(params: Mapping[str, str]) -> str:
    return urlencode(params, safe=",")


def split_link(link: str) -> tuple[str, dict[str, str]]:
    """Return the path of `link`, and the parameters of its query and fragment."""
    address, _, fragment = link.partition("#")
    path, _, query = address.partition("?")
    return path, read_query(query) | (read_query(fragment) if "=" in fragment else {})


def join_link(path: str, params: Mapping[str, str]) -> str:
    """Build a link. If the query exceeds `MAX_QUERY_LENGTH`, long values move to the fragment."""
    query, fragment = write_query(params), ""
    if len(query) > MAX_QUERY_LENGTH:
        long_params = {
            name: text for name, text in params.items() if len(text) > _MAX_INLINE_VALUE_LENGTH
        }
        query = write_query(
            {name: text for name, text in params.items() if name not in long_params}
        )
        fragment = f"#{write_query(long_params)}"
    return f"{path}?{query}{fragment}" if query else f"{path}{fragment}"


def _parse_nested_scene(text: str) -> Scene | None:
    scene, errors = read_scene(read_query(text))
    codecs.require_valid(not errors)
    return scene if text else None


def _format_nested_scene(scene: Scene | None) -> str:
    return write_query({"model": str(scene.model)} | write_scene(scene)) if scene else ""


SCENE_CODEC = codecs.Codec("the query of a scene", _parse_nested_scene, _format_nested_scene)
