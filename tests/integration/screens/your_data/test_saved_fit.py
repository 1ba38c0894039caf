"""The saved fit: what other programs read from it, and that it reopens unchanged."""

import csv
import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import LatentDirichletAllocation

import ldaviz
from ldaviz.analysis import fitting
from ldaviz.formats.fit_file import write
from ldaviz.screens.your_data.view import TABS
from tests.support.files import create_upload
from tests.support.rendering import RenderedPage, parse_html
from tests.support.your_data import (
    FIRST_LETTERS,
    LETTER_ROWS,
    LETTERS,
    build_zip,
    extract_zip,
    get_model,
    list_topics,
    read_table,
    upload_file,
)

CELLS = st.sampled_from(
    ["", "=1+1", "'=x", "'tis", "'-5", "007", "-5", "-", "-x", 'a "b",\nc', "NA", "<u>é</u>", "@x"]
)


@pytest.fixture(scope="module")
def page():
    page = upload_file(LETTERS, "letters.csv").apply_change(name_2="=<u>Mine</u>, all", seed=2)
    return page.apply_change(drop_word="editor").apply_change(topics=5, stability=1)


@pytest.fixture(scope="module")
def files(page):
    return extract_zip(page.download().data)


def test_tables_hold_the_fit_beside_the_users_columns(page, files):
    model, theta = get_model(page), read_table(files, "theta.csv")
    original = pd.read_csv(io.BytesIO(LETTERS))
    assert theta[list(original)].equals(original)
    assert theta["line"].tolist() == list(range(2, 602))
    order = model.display_order
    assert theta.iloc[:, 5:].to_numpy() == pytest.approx(model.fit.theta[:, order], rel=1e-6)
    phi = ldaviz.read_topics(io.BytesIO(files["phi.csv"]))
    assert phi.vocabulary == model.fit.vocabulary
    assert phi.phi == pytest.approx(model.fit.phi[order], rel=1e-5)
    topics = read_table(files, "topics.csv")
    assert topics["topic"].tolist() == list(list_topics(page))
    assert topics["stability"].to_numpy() == pytest.approx(model.stability[order])
    assert topics["exclusivity"].to_numpy() == pytest.approx(
        model.snapshot.scores.exclusivity[order]
    )
    count = len(re.findall(rb"\beditor\b", LETTERS))
    assert read_table(files, "dropped.csv").iloc[0].tolist() == [
        "editor",
        count,
        "your own stop words",
    ]


def test_floats_and_timestamps_are_written_as_they_were_read():
    rng = np.random.default_rng(0)
    original = pd.DataFrame(
        {
            "score": rng.normal(size=40) * 10.0 ** rng.integers(-9, 20, 40),
            "time": pd.date_range("2020-02-09 08:41:22", periods=40, freq="7h"),
            "zoned": pd.date_range("2020-02-09", periods=40, tz="Asia/Tokyo"),
            "flag": rng.random(40) < 0.5,
            "code": [f"{index:03}" for index in range(40)],
            "text": [row["letter"] for row in LETTER_ROWS[:40]],
        }
    ).to_csv(index=False)
    theta = read_table(extract_zip(upload_file(original).download().data), "theta.csv", dtype=str)
    expected = pd.read_csv(io.StringIO(original), dtype=str)
    assert theta[list(expected)].equals(expected)


def test_report_is_self_contained_and_escapes_text(page, files):
    html = files["report.html"].decode()
    assert html.count("<script") - html.partition("</main>")[2].count("<script") == 0
    content = html.partition("</main>")[0] + "</main></body></html>"
    assert not re.search(r"<link|<img|src=|href=|url\(|@import", content)
    report = parse_html(content)
    assert not report.find_all("u")
    for text in ("=<u>Mine</u>, all", "from column “letter”", "by year", "Quayside", "editor ("):
        assert text in report.text
    assert get_model(page).fit.describe_priors() in report.text
    assert "Stability" in report.text


def test_report_includes_plotly_only_with_a_map(page, files):
    assert b"plotly.js v" in files["report.html"]
    assert b"<script" not in extract_zip(page.apply_change(topics=2).download().data)["report.html"]


def test_zip_restores_the_work_without_a_refit(page, files, monkeypatch):
    empty = RenderedPage("your-data")
    with monkeypatch.context() as patch:
        patch.setattr(fitting, "Fitting", None)
        nested = build_zip({f"unpacked/{name}": files[name] for name in files})
        restored = upload_file(nested, "work.zip", empty)
        assert list_topics(restored) == list_topics(page)
        assert (restored.query["drop"], restored.query["seed"]) == ("editor", "2")
        saved_again = extract_zip(restored.download().data)
    changed = {name for name in files if saved_again[name] != files[name]}
    assert changed <= {"report.html", "topics.csv"}  # their scores derive from the rounded φ
    refits = (item.apply_change(keep_word="editor") for item in (restored, page))
    assert list_topics(next(refits)) == list_topics(next(refits))


def test_restoring_the_same_zip_again_restores_the_saved_names(files):
    data = build_zip(files)
    renamed = upload_file(data, "work.zip").apply_change(name_2="other")
    restored = upload_file(data, "work.zip", renamed)
    assert list_topics(restored)[2].startswith("=<u>Mine</u>, all")
    assert "Back returns" in restored.upload_notice
    expired = RenderedPage(renamed.link)
    assert list_topics(upload_file(data, "work.zip", expired))[2].startswith("other")


def test_zip_records_the_method_and_the_preprocessing():
    page = upload_file(LETTERS).apply_change(
        stem=1, phrases=1, min_doc_count=4, method="variational"
    )
    restored = upload_file(page.download().data, "work.zip")
    before, after = get_model(page), get_model(restored)
    assert restored.query["method"] == after.fit.method == "variational"
    assert after.fit.elbo_trace.tolist() == before.fit.elbo_trace.tolist()
    assert after.fit.describe_priors()[-40:] == before.fit.describe_priors()[-40:]
    assert after.documents.preprocessing == before.documents.preprocessing
    assert after.documents.word_forms == before.documents.word_forms
    text = ["Dear editor: flooding drained the cellars"]
    expected = before.fit.transform(text)[:, before.display_order]
    assert after.fit.transform(text) == pytest.approx(expected, abs=1e-4)


@settings(max_examples=6)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=5, max_size=9), CELLS)
def test_every_cell_round_trips_and_none_is_a_formula(rows, label):
    file = io.StringIO()
    records = [(cell, f"{prefix} cats chase mice") for cell, prefix in rows]
    csv.writer(file, lineterminator="\n").writerows([(label, "text"), *records])
    page = upload_file(file.getvalue()).apply_change(column="2", header=1, unit="row", keep_all=1)
    data = page.download().data
    before, after = (get_model(item).documents for item in (page, upload_file(data, "a.zip")))
    assert (after.texts, after.metadata_cells) == (before.texts, before.metadata_cells)
    assert after.documents() == before.documents()
    for name, content in extract_zip(data).items():
        if name.endswith(".csv"):
            for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))):
                assert not [cell for cell in row if re.match(r"[=+@]|-\D", cell)]


def edit_settings(**changes):
    return lambda files: {
        "ldaviz-fit.json": json.dumps(json.loads(files["ldaviz-fit.json"]) | changes)
    }


def edit_table(name, transform):
    return lambda files: {name: transform(read_table(files, name)).to_csv(index=False)}


def swap_last_columns(table):
    return table[[*table.columns[:-2], *table.columns[:-3:-1]]]


@pytest.mark.parametrize("name", ["theta.csv", "phi.csv"])
def test_rows_sorted_in_a_spreadsheet_restore_the_same_fit(files, name):
    sort_rows = edit_table(name, lambda table: table.sort_values(table.columns[-1]))
    restored = upload_file(build_zip(files | sort_rows(files)), "work.zip")
    assert extract_zip(restored.download().data)[name] == files[name]


def test_two_saved_fits_together_are_rejected(files):
    both = build_zip({f"{directory}/{name}": files[name] for directory in "ab" for name in files})
    with pytest.raises(ldaviz.InputError, match="several saved fits"):
        upload_file(both, "a.zip")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (edit_table("phi.csv", swap_last_columns), "phi.csv: column 5 should be “topic"),
        (edit_table("theta.csv", swap_last_columns), "theta.csv: column 9 should be “topic"),
        (edit_table("theta.csv", lambda table: table.assign(doc=1)), "one row for each doc"),
        (edit_table("theta.csv", lambda table: table.assign(line="")), "damaged"),
        (edit_table("theta.csv", lambda table: table.assign(note="")), "expected 10 comma"),
        (edit_table("theta.csv", lambda table: table[:0]), "damaged"),
        (edit_table("tokens.csv", lambda table: table.assign(doc="")), "damaged"),
        (edit_table("dropped.csv", lambda table: table.iloc[:, ::-1]), "should be “word”"),
        (edit_settings(version=3), "upgrade ldaviz"),
        (edit_settings(numbers=[1, 1, 2, 3, 4]), "unique entry"),
        (edit_settings(numbers=[1, 2, 3, 4, 10**30]), "out of range"),
        (edit_settings(alpha=[1.0]), "damaged"),
        (edit_settings(beta="x"), "damaged"),
        (edit_settings(method=["x"]), "damaged"),
        (edit_settings(stability=[0.5]), "stability"),
        (edit_settings(preprocessing={}), "preprocessing"),
        (edit_settings(names=["x" * 99] * 5), "names"),
        (edit_settings(vocabulary=["a"]), "not in the vocabulary"),
        (edit_settings(reading=[]), "field 'reading' must be dict, got list"),
        (lambda files: {"ldaviz-fit.json": b"[" * 9999}, "damaged"),
        (lambda files: {"theta.csv": files["theta.csv"][:9000]}, "damaged"),
        (lambda files: {"phi.csv": files["phi.csv"].replace(b",", b";")}, "damaged"),
        (lambda files: {"tokens.csv": files["tokens.csv"].partition(b"\n")[0]}, "damaged"),
        (lambda files: {"tokens.csv": None}, "lacks its tokens.csv"),
    ],
)
def test_damaged_or_newer_zip_is_rejected_with_its_cause(files, edit, message):
    edited = files | edit(files) | {"report.html": None}
    with pytest.raises(ldaviz.InputError, match=message):
        upload_file(
            build_zip({name: data for name, data in edited.items() if data is not None}), "a.zip"
        )


def test_saved_fit_opens_above_the_size_limit_of_a_corpus(files, monkeypatch):
    empty = RenderedPage("your-data")
    monkeypatch.setattr("ldaviz.formats.read.sources.MAX_BYTES", 1000)
    with pytest.raises(ldaviz.InputError, match="limit"):
        upload_file(LETTERS, page=empty)
    assert len(list_topics(upload_file(build_zip(files), "work.zip", empty))) == 5


def test_save_fit_writes_a_zip_that_the_page_opens(tmp_path):
    corpus = ldaviz.read_corpus(create_upload(LETTERS, "letters.csv"), stop_words="editor")
    result, path = ldaviz.fit(corpus, 3, seed=5), tmp_path / "fit.zip"
    ldaviz.save_fit(result, path, corpus, names=["a", "", "c"])
    page = upload_file(path.read_bytes(), "fit.zip")
    model = get_model(page)
    assert (model.names, model.documents.texts) == (["a", "", "c"], corpus.texts)
    assert model.fit.theta == pytest.approx(result.theta, rel=1e-6)
    assert "editor (" in page.apply_change(part="reading").get_slot("dropped").text
    assert (
        b"with the seed"
        not in extract_zip(page.download().data)["report.html"].partition(b"</main>")[0]
    )
    with pytest.raises(ldaviz.InputError, match="exists"):
        ldaviz.save_fit(result, path)


@pytest.mark.parametrize("kind", ["scikit-learn", "phi with zeros"])
def test_imported_model_is_saved_and_shown_in_every_view(tmp_path, kind):
    corpus = ldaviz.read_corpus(create_upload(FIRST_LETTERS, "letters.csv"))
    source = LatentDirichletAllocation(3, max_iter=2, random_state=0).fit(corpus.counts())
    if kind == "phi with zeros":
        source = source.components_ * (source.components_ == source.components_.max(axis=0))
        source /= source.sum(axis=1, keepdims=True)
    result = ldaviz.import_model(source, corpus)
    ldaviz.save_fit(result, tmp_path / "fit.zip", corpus if kind == "scikit-learn" else None)
    page = upload_file((tmp_path / "fit.zip").read_bytes(), "fit.zip")
    assert get_model(page).fit.method == "imported"
    assert get_model(page).fit.phi == pytest.approx(result.phi, rel=1e-5)
    for tab in TABS:
        assert "waiting" not in page.apply_change(part=tab).frame["slots"]


def test_fit_too_large_to_reopen_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(write, "MAX_MATRIX_ENTRIES", 250)
    with pytest.raises(ldaviz.InputError, match="up to 2 topics, got 3"):
        ldaviz.save_fit(ldaviz.fit(ldaviz.generate(100, 3, 12)), tmp_path / "fit.zip")
    assert not list(tmp_path.iterdir())
