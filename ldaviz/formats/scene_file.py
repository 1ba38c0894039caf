"""The scene file: a link's parameters, plus the uploaded table that a link cannot hold."""

import io
import json
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from ldaviz.errors import InputError
from ldaviz.formats.versions import check_version
from ldaviz.model import validation
from ldaviz.model.generating.config import build_config
from ldaviz.scenes.link import read_scene, write_scene
from ldaviz.scenes.scene import Scene
from ldaviz.scenes.topics import TopicTable

FORMAT = "ldaviz scene"
VERSION = 1
NAME_IN_ZIP = "scene.json"
MAX_SCENE_BYTES = 200_000_000
PARAMETERS = Scene.get_parameters().keys() - {"upload"}  # a file holds the table itself


def write_scene_file(scene: Scene) -> bytes:
    content: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "parameters": write_scene(replace(scene, upload="")),
    }
    if table := scene.table:
        content["table"] = {
            "vocabulary": table.vocabulary,
            "names": table.names,
            "phi": table.phi.tolist(),
        }
    return (json.dumps(content, ensure_ascii=False) + "\n").encode()


def read_scene_file(path: str | Path) -> Scene:
    """Read a scene file, or a zip that contains one."""
    try:
        with Path(path).open("rb") as file:
            return _read_json_or_zip(file, is_zip=Path(path).is_file() and zipfile.is_zipfile(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_scene_bytes(data: bytes) -> Scene:
    return _read_json_or_zip(io.BytesIO(data), zipfile.is_zipfile(io.BytesIO(data)))


def is_scene_file(data: bytes) -> bool:
    """Whether an upload is a scene file, as opposed to a table."""
    if zipfile.is_zipfile(io.BytesIO(data)):
        return NAME_IN_ZIP.encode() in data[-10_000:]  # in the central directory
    return FORMAT.encode() in data[:200]


def _read_json_or_zip(file: IO[bytes], is_zip: bool) -> Scene:
    if not is_zip:
        return _read_json(file)
    try:
        with zipfile.ZipFile(file) as archive:
            if NAME_IN_ZIP not in archive.namelist():
                raise InputError(f"this zip holds no {NAME_IN_ZIP}")
            with archive.open(NAME_IN_ZIP) as member:
                return _read_json(member)
    # zipfile raises RuntimeError for a password or an unknown compression.
    except (RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(str(error)) from None


def parse_scene_strictly(parameters: dict[str, str]) -> Scene:
    """Parse a scene, and raise `InputError` for any invalid value."""
    scene, errors = read_scene(parameters)
    if errors:
        raise InputError("; ".join(errors))
    return scene


def _read_json(file: IO[bytes]) -> Scene:
    data = file.read(MAX_SCENE_BYTES + 1)
    if len(data) > MAX_SCENE_BYTES:
        raise InputError(f"a scene file can be at most {MAX_SCENE_BYTES // 10**6} MB")
    try:
        content = json.loads(data)
    except ValueError as error:
        raise InputError(f"not a scene file, or a damaged one ({error})") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f'not a scene file: it lacks "format": "{FORMAT}"')
    check_version(content, VERSION, "this is a version {} scene file")
    parameters = content.get("parameters")
    if not isinstance(parameters, dict):
        raise InputError('"parameters" must be an object of names and values')
    unknown = content.keys() - {"format", "version", "parameters", "table"}
    if unknown := unknown | (parameters.keys() - PARAMETERS):
        raise InputError(f"“{min(unknown)}” is not part of a scene")
    scene = parse_scene_strictly({name: str(value) for name, value in parameters.items()})
    return replace(scene, table=_parse_table(content["table"])) if "table" in content else scene


def _parse_table(content: object) -> TopicTable:
    match content:
        case {"vocabulary": list(words), "names": list(names), "phi": list(rows)}:
            # Rescaling the rows again could change the last bit, so they are only validated.
            phi = validation.validate_weights("phi", rows)
            config = build_config(vocabulary=words, phi=phi)
            if len(names) != len(phi) or not all(isinstance(name, str) for name in names):
                raise InputError('the table needs a name, or "", for each row of phi')
            return TopicTable(phi, config.vocabulary, tuple(names))
    raise InputError('"table" must hold the lists "vocabulary", "names" and "phi"')
