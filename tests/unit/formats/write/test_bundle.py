import io
import zipfile

import numpy as np
import pytest

from ldaviz import generate, read_labelled
from ldaviz.formats.read.topics import read_topics
from ldaviz.formats.scene_file import read_scene_file
from ldaviz.formats.write.bundle import count_bundle_passes, stream_bundle, write_bundle
from ldaviz.formats.write.writers import FORMATS
from ldaviz.scenes.scene import Scene

SCENE = Scene(k=11, alpha=0.01, beta=0.01, xi=2, docs=40, words=("topic", "=1", "007", "a,b"))
COMMON_FILES = "documents.txt z.txt theta.csv phi.csv lengths.csv vocabulary.txt scene.json"


def extract_bundle(scene, name, directory):
    corpus = generate(**scene.to_arguments())
    zipfile.ZipFile(io.BytesIO(write_bundle(scene, corpus, name))).extractall(directory)
    return corpus


@pytest.mark.parametrize(
    ("name", "format_files"),
    [
        ("text", ""),
        ("csv", "documents.csv"),
        ("ldac", "documents.ldac documents.ldac.vocab"),
        ("mm", "documents.mm documents.mm.vocab"),
    ],
)
def test_bundle_members(name, format_files, tmp_path):
    extract_bundle(SCENE, name, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {
        *COMMON_FILES.split(),
        *format_files.split(),
    }


def test_latent_variables_are_written_exactly(tmp_path):
    corpus = extract_bundle(SCENE, "mm", tmp_path)
    assert 0 in corpus.lengths

    def read_lines(name):
        return (tmp_path / name).read_text("utf-8").splitlines()

    for name, values in ("theta", corpus.theta), ("phi", corpus.phi), ("lengths", corpus.lengths):
        table = np.loadtxt(read_lines(f"{name}.csv")[1:], delimiter=",")
        assert table.tolist() == np.column_stack([np.arange(len(values)) + 1, values]).tolist()
    topics = [line.split() for line in read_lines("z.txt")]
    assert list(map(len, topics)) == corpus.lengths.tolist()
    assert [int(z) - 1 for line in topics for z in line] == corpus.topics.tolist()
    assert [line.split() for line in read_lines("documents.txt")] == corpus.documents()
    assert tuple(read_lines("vocabulary.txt")) == corpus.vocabulary
    assert read_scene_file(tmp_path / "scene.json") == SCENE


@pytest.mark.parametrize("scene", [SCENE, Scene(k=1), Scene(model=1, v=3, words=("1", "2", "3"))])
def test_read_topics_reads_phi_back(scene, tmp_path):
    corpus = extract_bundle(scene, "text", tmp_path)
    table = read_topics(tmp_path / "phi.csv")
    assert table.vocabulary == corpus.vocabulary
    np.testing.assert_allclose(table.phi, corpus.phi, rtol=1e-14, atol=1e-300)


@pytest.mark.parametrize("name", FORMATS)
def test_streaming_gives_same_zip_in_declared_pass_count(name):
    corpus, file, passes = generate(**SCENE.to_arguments()), io.BytesIO(), []

    def iter_batches():
        yield from (corpus.part(start, start + 7) for start in range(0, SCENE.docs, 7))
        passes.append(1)

    stream_bundle(file, SCENE, corpus.config, iter_batches, name)
    streamed, expected = map(zipfile.ZipFile, [file, io.BytesIO(write_bundle(SCENE, corpus, name))])
    assert list(map(streamed.read, streamed.namelist())) == list(
        map(expected.read, expected.namelist())
    )
    assert len(passes) == count_bundle_passes(name)


def test_unknown_format_is_named():
    with pytest.raises(ValueError, match="one of text, csv, ldac, mm, not 'xml'"):
        write_bundle(Scene(), generate(), "xml")


def test_topic_names_replace_indices_in_csv_members():
    corpus, file, names = generate(20, 3, xi=2), io.BytesIO(), ["a,b", "=1", "é" * 30]
    stream_bundle(file, None, corpus.config, lambda: [corpus], "csv", names)
    archive = zipfile.ZipFile(file)
    labelled = read_labelled(io.BytesIO(archive.read("documents.csv")))
    assert [labelled.names[z] for z in labelled.topics] == [names[z] for z in corpus.topics]
    assert list(read_topics(io.BytesIO(archive.read("phi.csv"))).names) == names
    assert archive.read("theta.csv").decode("utf-8-sig").startswith('doc,"a,b",\'=1,é')
