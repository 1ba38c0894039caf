"""The Python that a model page shows draws that page's corpus."""

from dataclasses import replace
from io import BytesIO

import pytest
from numpy.testing import assert_array_equal

from ldaviz import generate, read_topics
from ldaviz.formats.write.snippet import TABLE_FILE, build_python_snippet
from ldaviz.scenes.presets import PRESETS
from ldaviz.scenes.scene import Scene

SCENES = {
    "default": Scene(),
    **{name: preset.scene for name, preset in PRESETS.items()},
    "unround numbers": Scene(k=7, v=23, alpha=1 / 3, beta=0.1 + 0.2, xi=12.5, seed=2**53 - 1),
    "smallest": Scene(k=1, v=2, docs=1, xi=1),
    "largest": Scene(k=20, v=100),
    "edited": Scene(v=4, phi=((), (1 / 3, 0, 1e-9, 7)), theta=(1 / 7, 0, 2)),
    "custom words": Scene(v=8, words=("it's", '"so"', "'''\"", "back\\", "{x}", "#", "👩‍🔬")),
}
TABLE = 'topic,🐶,"say ""hi""",007\npets,1,2,0\nrest,1/3,0,5\n'.encode()
parametrize_model = pytest.mark.parametrize("model", [1, 2, 3, 4])


def assert_reproduced(scene, capsys):
    namespace = {}
    exec(build_python_snippet(scene), namespace)
    actual, expected = namespace["corpus"], generate(**scene.to_arguments())
    assert actual.vocabulary == expected.vocabulary == scene.vocabulary
    for part in ("phi", "theta", "lengths", "topics", "words"):
        assert_array_equal(getattr(actual, part), getattr(expected, part), err_msg=part)
    assert capsys.readouterr().out.split() == " ".join(expected.documents()[0]).split()


@parametrize_model
@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_snippet_reproduces_the_corpus(scene, model, capsys):
    assert_reproduced(replace(scene, model=model), capsys)


@parametrize_model
def test_snippet_reads_uploaded_table_from_file(model, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / TABLE_FILE).write_bytes(TABLE)
    scene = Scene(model=model, table=read_topics(BytesIO(TABLE)))
    assert "🐶" not in build_python_snippet(scene)
    assert_reproduced(scene, capsys)


def test_snippet_reads_uploaded_workbook_under_csv_name(capsys, tmp_path, monkeypatch):
    workbook = pytest.importorskip("openpyxl").Workbook()
    for row in (["🐶", "🐱"], [1, 2], [3, 0]):
        workbook.active.append(row)
    monkeypatch.chdir(tmp_path)
    workbook.save("upload.xlsx")
    scene = Scene(model=3, table=read_topics("upload.xlsx"))
    (tmp_path / "upload.xlsx").rename(TABLE_FILE)
    assert_reproduced(scene, capsys)
