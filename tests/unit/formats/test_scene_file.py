import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz import InputError, generate
from ldaviz.formats import scene_file
from ldaviz.formats.read.scene_link import read_link
from ldaviz.formats.scene_file import read_scene_file, write_scene_file
from ldaviz.scenes.presets import PRESETS
from ldaviz.scenes.scene import MAX_UPLOADED_TOPICS, Scene
from ldaviz.scenes.topics import TopicTable
from ldaviz.screens import SITE

MODELS = {screen_class.path: screen_class.model for screen_class in SITE.screens}

VERSION_1 = (
    '{"format": "ldaviz scene", "version": 1, '
    '"parameters": {"model": "3", "alpha": "0.33", "xi": "4", "docs": "2", "seed": "7"}, '
    '"table": {"vocabulary": ["🐶", "New York"], "names": ["pets", ""], '
    '"phi": [[0.9, 0.1], [0.3333333333333333, 0.6666666666666666]]}}\n'
)


@pytest.fixture(scope="module")
def read_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("scene") / "scene.json"

    def read_file(data):
        path.write_bytes(data)
        return read_scene_file(path)

    return read_file


def test_version_1_file_round_trips(read_file):
    scene = read_file(VERSION_1.encode())
    assert replace(scene, table=None) == Scene(model=3, alpha=0.33, xi=4, docs=2, seed=7)
    assert generate(**scene.to_arguments()).documents() == [
        ["🐶", "🐶", "🐶", "🐶"],
        ["🐶", "🐶", "New York", "New York"],
    ]
    assert write_scene_file(scene).decode() == VERSION_1


@given(
    preset=st.sampled_from(list(PRESETS)),
    model=st.integers(1, 4),
    alpha=st.floats(0.01, 100),
    words=st.lists(st.text(min_size=1), max_size=5, unique=True),
)
def test_scene_file_restores_the_same_corpus(read_file, preset, model, alpha, words):
    phi = np.random.default_rng(0).dirichlet([0.1] * len(words), 2) if words else None
    table = TopicTable(phi, tuple(words), ("a", "")) if words else None
    scene = replace(PRESETS[preset].scene, model=model, alpha=alpha, docs=5, table=table)
    restored = read_file(write_scene_file(scene))
    assert replace(restored, table=table) == scene
    first, second = generate(**scene.to_arguments()), generate(**restored.to_arguments())
    assert (second.phi.tolist(), second.documents()) == (first.phi.tolist(), first.documents())


def test_file_with_bom_or_utf16_is_read(read_file):
    text = '{"format": "ldaviz scene", "version": 1,\r\n "parameters": {"k": 5, "alpha": 0.1}}'
    assert (
        read_file(text.encode("utf-8-sig"))
        == read_file(text.encode("utf-16"))
        == Scene(k=5, alpha=0.1)
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "novelty": 1}, "version 2 scene file"),
        ({"version": "one"}, "version must be a whole number"),
        ({"format": "other"}, "not a scene file"),
        ({"parameters": []}, '"parameters" must be'),
        ({"parameters": {"alhpa": "1"}}, "“alhpa” is not part"),
        ({"parameters": {"k": "0"}}, "k must be"),
        ({"table": {"phi": [[1]]}}, '"table" must hold'),
        ({"table": {"vocabulary": ["a"], "names": [], "phi": [[1]]}}, "a name"),
        ({"table": {"vocabulary": ["a"], "names": [""], "phi": [[-1]]}}, "not negative"),
        ({"table": {"vocabulary": ["a"], "names": [""], "phi": [[1, 1]]}}, "shape"),
    ],
)
def test_invalid_file_error_names_path_and_cause(read_file, change, message):
    with pytest.raises(InputError, match=f"scene.json: .*{message}"):
        read_file(json.dumps(json.loads(VERSION_1) | change).encode())


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff\x00\x80", VERSION_1[:50].encode()])
def test_other_files_are_rejected(read_file, data):
    with pytest.raises(InputError, match="not a scene file"):
        read_file(data)


def test_oversized_file_is_rejected(read_file, monkeypatch):
    monkeypatch.setattr(scene_file, "MAX_SCENE_BYTES", 100)
    with pytest.raises(InputError, match="at most"):
        read_file(VERSION_1.encode())


def test_zip_without_scene_is_rejected(tmp_path):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("notes.txt", "")
    with pytest.raises(InputError, match=r"holds no scene\.json"):
        read_scene_file(tmp_path / "other.zip")


@pytest.mark.parametrize(
    ("link", "scene"),
    [
        ("k=5", Scene(k=5)),
        ("?k=5&model=2&tab=lengths", Scene(model=2, k=5)),
        ("http://localhost:8501/fixed-mixtures?model=4&k=5#top", Scene(model=1, k=5)),
        ("localhost:8501/course/varying-length/", Scene(model=2)),
        ("/full-lda?model=nonsense", Scene()),
        ("http://localhost:8501", Scene(model=3)),
        ("localhost:8501?k=5", Scene(model=3, k=5)),
        ("/?model=1&k=5", Scene(model=3, k=5)),
        ("https://example.org/course/?k=5", Scene(model=3, k=5)),
        (" http://localhost:8501/recover?model=2\n", Scene(model=2)),
        ("words=%F0%9F%90%B6+a?b+c/d", Scene(words=("🐶", "a?b", "c/d"))),
        ("/recover?preset=bars", PRESETS["bars"].scene),
        *((other, None) for other in ["", "scene.json", "run=1.json", "gone/", "a/b.zip"]),
        ("http://localhost:8501/ful-lda?k=5", None),
    ],
)
def test_read_link(link, scene):
    assert read_link(link, MODELS) == scene


def test_theta_of_largest_upload_round_trips(read_file):
    names = tuple(map(str, range(MAX_UPLOADED_TOPICS)))
    table = TopicTable(np.eye(len(names)), names, names)
    scene = Scene(model=1, table=table, theta=tuple(range(len(names))))
    assert read_file(write_scene_file(scene)).theta == scene.theta
