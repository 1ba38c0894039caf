"""The views of Your data: opening, naming, dropping, refitting, searching and comparing."""

import re

import numpy as np
import pytest

import ldaviz
from ldaviz.analysis import fitting
from ldaviz.screens import SITE
from ldaviz.screens.your_data import tasks
from ldaviz.server import workspace
from ldaviz.server.upload_store import UploadStore
from ldaviz.ui.frames import render_frame
from tests.support.files import create_upload
from tests.support.rendering import RenderedPage
from tests.support.your_data import (
    LETTER_ROWS,
    LETTERS,
    get_model,
    get_plot_traces,
    list_tooltips,
    list_topics,
    list_words,
    upload_file,
)

KEYWORDS = ["herring", "flood", "school", "bus", "striker", "rent", "internet", "nurses"]


def read_letters(**options):
    return ldaviz.read_corpus(create_upload(LETTERS, "text.csv"), **options)


def list_topic_words(page, topic_number):
    return list_words(page.apply_change(open=topic_number))


def find_peak_group(page):
    tooltips = list_tooltips(page, "comparison")
    return tooltips[np.argmax(get_plot_traces(page, "comparison")[0].get("y"))][0]


def list_marks(element):
    marks = element.find_all("mark")
    return {mark.text: mark.attributes.get("data-topic") or mark["class"] for mark in marks}


@pytest.mark.parametrize("link", ["your-data", "your-data?seed=2", "your-data?method=variational"])
def test_example_topics_have_fixed_numbers(link):
    page = RenderedPage(link)
    assert "made-up example: 600 letters" in page.text
    for number, keyword in enumerate(KEYWORDS, 1):
        assert keyword in list_topic_words(page, number)[:8]


@pytest.mark.parametrize("method", ["gibbs", "variational"])
def test_topics_priors_and_stability_equal_those_of_python(method):
    page = upload_file(LETTERS).apply_change(
        part="topics", topics=5, drop="editor", seed=3, open=2, relevance=0.6, method=method
    )
    result = ldaviz.fit(read_letters(stop_words="editor"), 5, seed=3, method=method)
    assert list_words(page) in result.top_words(30, relevance=0.6)
    listed = [item.text for item in page.get_slot("topics").find_all(".stability")]
    expected = ldaviz.measure_stability(result)["stability"][get_model(page).display_order]
    assert listed == [f"{value:.2f}" for value in expected]


def test_only_topics_below_half_stability_are_labelled_unstable():
    page = upload_file(LETTERS).apply_change(part="topics", topics=12)
    model = get_model(page)
    assert 0 < np.sum(model.stability < 0.5) < 12
    for k in np.flatnonzero(model.fit.topic_sizes):
        opened = page.apply_change(open=model.topic_ids[k] + 1)
        is_unstable = model.stability[k] < 0.5
        assert ("unstable" in opened.get_slot("topic").text) == is_unstable
        assert ("Unstable topic" in opened.apply_change(part="compare").text) == is_unstable


def test_compare_caption_reports_intervals_clipped_by_the_axis():
    def get_text(sizes):
        rows = (
            f'{group},"{row["letter"]}"\n'
            for group, row in zip(np.repeat(["a", "b"], sizes), LETTER_ROWS, strict=False)
        )
        page = upload_file("group,text\n" + "".join(rows))
        page = page.apply_change(part="compare", by="group", topics=8)
        return "".join(page.apply_change(open=number).text for number in range(1, 9))

    assert "cuts them off" in get_text([295, 5])
    assert "cuts them off" not in get_text([300, 300])


def test_stability_of_an_expensive_fit_is_measured_on_request(monkeypatch):
    monkeypatch.setattr(tasks, "_MAX_AUTOMATIC_STABILITY_SECONDS", 0)
    page = upload_file(LETTERS).apply_change(part="topics", topics=4)
    assert not page.get_slot("topics").find_all(".stability")
    page = page.click_button("Measure stability")
    assert len(page.get_slot("topics").find_all(".stability")) == 4
    assert not page.apply_change(topics=3).get_slot("topics").find_all(".stability")


def test_prior_that_is_not_an_estimate_is_labelled_and_not_interpreted():
    page = upload_file("cats chase mice\ndogs bark loudly\nbirds sing songs", "a.txt")
    page = page.apply_change(part="how-many")
    assert get_model(page).fit.beta_source == "default"
    assert "gave no estimate" in page.get_slot("priors").text
    assert "learned" not in page.text


def test_topics_appear_before_the_fit_finishes(monkeypatch):
    for name in ("STEP_SECONDS", "_MIN_SNAPSHOT_INTERVAL", "_SNAPSHOT_INTERVAL_RATIO"):
        monkeypatch.setattr(fitting, name, 0)
    for name in ("SLICE_SECONDS", "_FIRST_SLICE_SECONDS", "_STEP_SECONDS"):
        monkeypatch.setattr(workspace, name, 0)
    route = SITE.resolve_link("your-data?seed=77", UploadStore())
    while "topics" not in (frame := render_frame(SITE, route))["slots"]:
        route.screen.advance_work()
    assert frame["has_pending_work"]
    assert "fitting, sweep 1…" in frame["regions"]["head"]


def test_click_drops_a_word_and_a_second_control_restores_it():
    before = RenderedPage("your-data")
    after = before.click_button("editor")
    assert after.query["drop"] == "editor"
    assert not any("editor" in list_topic_words(after, number) for number in range(1, 9))
    assert "drop" not in after.click_button("editor").query


def test_pasted_list_is_dropped_in_any_syntax():
    page = RenderedPage("your-data?part=reading")
    page = page.apply_change(drop_list="['Dear', \"editor\"];\nleft\tdear")
    assert page.query["drop"] == "dear,editor,left"
    assert page.apply_change(drop_word="left").link == page.link


def test_listed_word_that_drops_nothing_is_reported():
    page = RenderedPage("your-data?part=reading")
    assert "Not in the text" not in page.apply_change(drop_list="Herring").text
    text = page.apply_change(drop_list="Herring, herrign, the").get_slot("dropped").text
    assert "Not in the text, or dropped already: “herrign”, “the”." in text


def test_dropping_every_word_is_rejected_and_can_be_undone():
    page = upload_file("cat dog\ndog cat", "a.txt").apply_change(drop="cat,dog")
    assert "No word would be left" in page.text
    assert list_topics(page.click_button("Restore all"))


def test_preprocessing_options_give_the_corpus_of_python_and_are_listed():
    page = upload_file(LETTERS).click_button("Stem").click_button("Join phrases")
    page = page.apply_change(min_doc_count=12)
    expected = read_letters(stem=True, phrases=True, min_doc_count=12)
    assert get_model(page).documents.documents() == expected.documents()
    text = page.get_slot("dropped").text
    assert f"phrases: {len(expected.preprocessing.phrases)} " in text
    assert re.search(r"\bnets \(net\)", text)
    dropped = page.apply_change(drop_list="net")
    assert "nets" not in get_model(dropped).fit.vocabulary
    assert "drop" not in dropped.apply_change(keep_word="nets").query
    assert "min_doc_count must be" in page.apply_change(min_doc_count="few").notices


def test_names_and_numbers_follow_their_topics_through_refits():
    page = upload_file(LETTERS).apply_change(part="topics", topics=8)
    numbers = {
        word: number for number in range(1, 9) for word in list_topic_words(page, number)[:5]
    }
    page = page.apply_change(**{f"name_{numbers['flood']}": "Rain, <b>mud</b>"})
    for change in [{"drop_word": "flood"}, {"topics": 14}, {"seed": 4}, {"topics": 8}]:
        page = page.apply_change(**change)
        assert list_topics(page)[numbers["flood"]].startswith("Rain, <b>mud</b>")
        assert "river" in list_topic_words(page, numbers["flood"])
        assert "herring" in list_topic_words(page, numbers["herring"])


def test_name_of_an_absent_topic_is_retained_and_given_to_no_other():
    named = RenderedPage("your-data").apply_change(name_2="floods")
    absent = named.apply_change(drop=",".join(list_topic_words(named, 2)))
    assert not any("floods" in label for label in list_topics(absent).values())
    assert "No topic matches “floods” now" in absent.text
    for page in (absent, upload_file(absent.download().data, "saved.zip")):
        assert list_topics(page.apply_change(drop=""))[2].startswith("floods")


def test_returning_to_the_same_k_restores_the_numbers():
    first = page = upload_file(LETTERS).apply_change(topics=6, known="")
    for topic_count in (30, 2, 12, 6):
        page = page.apply_change(topics=topic_count)
    assert list_topics(page) == list_topics(first)


@pytest.mark.parametrize("action", ["New draw", "scene", "method"])
def test_fit_is_unchanged_after_a_change_on_another_page(action):
    page = upload_file(LETTERS).apply_change(part="topics", seed=3).apply_change(name_1="mine")
    links = [link["href"] for link in page.get_region("navigation").find_all("a")]
    link = next(link for link in links if link.startswith("./varying-mixtures"))
    other = RenderedPage(link.removeprefix("./"), page.upload_store)
    if action == "scene":
        links = [link["href"] for link in other.get_region("menu").find_all("a")]
        other = RenderedPage(
            next(link for link in links if "preset=" in link)[2:], page.upload_store
        )
    elif action == "method":
        other = other.click_button("Recover").apply_change(method="variational")
    else:
        other = other.click_button(action)
    assert other.path != "your-data"
    returned = other.click_button("Your data")
    assert get_model(returned).fit is get_model(page).fit
    assert list_topics(returned) == list_topics(page)
    assert not returned.query.keys() & {"fit_seed", "fit_method"}


def test_unused_topic_is_labelled_and_left_off_the_map():
    page = RenderedPage("your-data?topics=100")
    unused = [number for number, label in list_topics(page).items() if label == "(unused)"]
    assert "no token to this topic" in page.apply_change(open=unused[0]).text
    discs = next(trace for trace in get_plot_traces(page, "map") if "customdata" in trace)
    assert {f"open={number}" for number in range(1, 101) if number not in unused} == set(
        discs["customdata"]
    )


def test_document_is_shown_as_written_with_its_metadata_and_topics():
    row, document = (
        LETTER_ROWS[26],
        RenderedPage("your-data?part=documents&doc=27").get_slot("document"),
    )
    assert document.find_all(".passage")[0].text == row["letter"]
    assert f"line 28 year {row['year']} district {row['district']}" in document.text
    marks = list_marks(document)
    assert (marks["flood"], marks["striker"], "the" in marks) == ("2", "5", False)


def test_document_shows_the_credible_interval_of_sample_theta():
    page = RenderedPage("your-data?part=documents&doc=27")
    fit = get_model(page).fit
    low, high = np.quantile(fit.sample_theta([26])[:, 0, fit.theta[26].argmax()], [0.05, 0.95])
    assert (
        page.get_slot("document").find_all(".interval")[0].text == f"({100 * low:.0f}–{high:.0%})"
    )
    assert low < fit.theta[26].max() < high


def test_new_document_is_classified_with_its_unknown_words_marked():
    text = "The <b> Herring and cod in the harbour eat zebras;\nthe flood."
    page = RenderedPage("your-data?part=documents&doc=4&search=bank").apply_change(new_text=text)
    document = page.get_slot("document")
    marks = list_marks(document)
    assert (marks["Herring"], marks["flood"], marks["zebras"]) == ("1", "2", "unknown")
    assert "The" not in marks
    (theta,) = get_model(page).fit.transform([text])
    assert f"{theta.max():.0%} (" in document.find_all("button")[0].text
    assert "New document" in page.apply_change(doc=2).click_button("Classify").text
    unknown = page.apply_change(new_text="zebras graze")
    assert "knows none of its words" in unknown.text
    assert not unknown.get_slot("document").find_all(".proportions")


def test_long_document_is_shown_in_full_across_chunks():
    book = " ".join(row["letter"] for row in LETTER_ROWS[:60])
    page = upload_file(f"{book}\ncats and dogs", "book.txt").apply_change(part="documents")
    chunks = [page.apply_change(piece=number).get_slot("document") for number in range(1, 5)]
    assert " ".join(chunk.find_all(".passage")[0].text for chunk in chunks) == book


def test_top_document_opens_with_the_listed_proportion():
    page = RenderedPage("your-data?open=3")
    proportion = page.get_slot("documents").find_all("li")[0].text.split(" · ")[0]
    document = page.click_button(proportion).get_slot("document")
    assert f"{proportion} (" in document.find_all("button")[0].text


@pytest.mark.parametrize(("query", "pattern"), [("NET", r"\bnet\b"), ("of the f", "of the f")])
def test_search_counts_every_match(query, pattern):
    counts = [len(re.findall(pattern, row["letter"].lower())) for row in LETTER_ROWS]
    page = RenderedPage("your-data?part=documents&doc=5").apply_change(search=query)
    assert f"{sum(counts)} times, in {np.count_nonzero(counts)} documents" in page.text
    assert f"Document {np.argmax(counts) + 1}." in page.text


def test_search_shows_the_topics_of_a_word():
    page = RenderedPage("your-data?part=documents&search=bank")
    topics = {item["data-topic"] for item in page.get_slot("word").find_all("[data-topic]")}
    assert {"2", "6"} <= topics <= {"2", "6", "7"}
    assert "No document has" in page.apply_change(search="zebra").text


def test_example_prevalence_peaks_where_it_was_generated_to():
    page = RenderedPage("your-data?part=compare")
    assert int(find_peak_group(page.apply_change(open=1))) < 2009
    assert find_peak_group(page.apply_change(open=2)) in ("2013", "2014")
    assert find_peak_group(page.apply_change(open=8)) in ("2020", "2021")
    assert "treat documents as independent" in page.text


def test_compare_clusters_by_a_nested_column_and_equals_python():
    table = "party,speech,text\n" + "".join(
        f'{"ab"[index // 30 % 2]},s{index // 30},"{row["letter"]}"\n'
        for index, row in enumerate(LETTER_ROWS)
    )
    page = upload_file(table).apply_change(part="compare", by="party", open=1)
    model = get_model(page)
    for cluster, note in ((None, "clustered by “speech”"), (False, "documents as independent")):
        expected = ldaviz.estimate_prevalence(model.fit, model.documents.metadata, "party", cluster)
        expected = expected[expected.topic == model.find_topic(1)]
        trace = get_plot_traces(page, "comparison")[0]
        assert trace["error_x"]["array"] == pytest.approx(
            (expected.high - expected["mean"]).tolist()
        )
        assert note in page.text
        page = page.apply_change(cluster="none")
    assert (
        "No intervals: every group has fewer than 5"
        in page.apply_change(by="speech").apply_change(cluster="party").text
    )


@pytest.mark.parametrize(
    ("make_cell", "first_group", "group_count"),
    [
        (lambda index: 1790 + index // 3, "1790–1799", 20),
        (lambda index: f"2024-{index % 12 + 1:02}-{index % 25 + 1:02}", "2024-01", 12),
        (lambda index: f"{index / 100 - 3:.2f}", "−3–−2.8", 30),
        (lambda index: f"<b>{index % 40}" if index % 2 else "", None, 12),
    ],
)
def test_every_column_type_is_grouped(make_cell, first_group, group_count):
    table = "".join(
        f'{make_cell(index)},"{row["letter"]}"\n' for index, row in enumerate(LETTER_ROWS)
    )
    page = upload_file(f"about,text\n{table}").apply_change(part="compare", topics=2)
    tooltips = list_tooltips(page, "comparison")
    assert len(tooltips) == group_count
    document_count = sum(int(lines[-1].split()[0]) for lines in tooltips)
    if first_group:
        assert (tooltips[0][0], document_count) == (first_group, 600)
    else:
        assert (tooltips[-1][0], document_count) == ("9 others", 300)
        assert "excludes 300 documents" in page.text


def test_model_selection_finds_the_examples_eight_topics():
    page = RenderedPage("your-data?part=how-many&topics=3")
    assert page.get_slot("verdict").find_all("b")[0].text == "K = 8"
    (points,) = get_plot_traces(page, "exclusivity")
    assert points["text"] == ["2", "3", "4", "6", "8", "10", "15", "20"]
    assert points["text"][np.argmax(points["x"])] in ("6", "8", "10")
    table = page.click_button("Use K = 8").apply_change(stability=1).get_slot("coherence")
    assert len(table.find_all("tbody")[0].find_all("tr")) == 8
    assert "Exclusivity Stability" in table.text


def test_model_selection_tries_no_more_topics_than_documents():
    page = upload_file("cats chase mice\ndogs chase cats\nmice eat cheese", "a.txt")
    assert get_plot_traces(page.apply_change(part="how-many"), "scores")[0]["x"] == ["1", "2", "3"]


def test_simulated_words_come_from_their_topics():
    page, topics_page = RenderedPage("your-data?part=look-alikes"), RenderedPage("your-data")
    marks = page.get_slot("look-alikes").find_all("mark")
    top_words = {str(number): list_topic_words(topics_page, number) for number in range(1, 9)}
    assert len(marks) > 40
    assert np.mean([mark.text in top_words[mark["data-topic"]] for mark in marks]) > 0.75
    assert page.get_slot("originals").text.count(LETTER_ROWS[0]["letter"][:60]) == 1
