"""Uploading, replacing and deleting files, and the memory and queue behind them."""

import gc
import io
import json
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import ldaviz
from ldaviz.analysis import fitting, simulation
from ldaviz.screens import SITE
from ldaviz.screens.your_data import tasks
from ldaviz.screens.your_data.view import TABS
from ldaviz.server import upload_store, workspace
from ldaviz.server.memory_budget import BUDGET
from ldaviz.ui.frames import render_frame
from tests.support.files import SAMPLES, create_upload
from tests.support.rendering import RenderedPage
from tests.support.your_data import (
    FIRST_LETTERS,
    LETTER_ROWS,
    LETTERS,
    extract_zip,
    get_model,
    list_topics,
    read_table,
    upload_file,
)

TOKENS = "doc,word,topic\n1,cat,pets\n1,dog,pets\n2,car,road\n2,cat,pets\n"
LABELLED = "your-data?source=labelled"


def upload_edited(contents):
    page = RenderedPage("your-data").upload_files(contents).apply_change(topics=8)
    return page.apply_change(drop_word="editor").apply_change(name_2="mine")


def resolve_change(page, **change):
    """Return the route after `change`, with its work still pending."""
    return SITE.resolve_link(
        page.link, page.upload_store, {key: str(value) for key, value in change.items()}
    )


def get_workspace(page):
    return page.screen.create_task_graph().workspace


def advance_clock(monkeypatch, seconds):
    now = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: now() + seconds)


def test_upload_opens_on_its_summary_and_every_option_can_change():
    page = upload_file(LETTERS)
    assert "600 documents as English, one a row, from column “letter”" in page.text
    assert page.get_slot("first").text.startswith("#1 · 2005 · Hilltop To the editor")
    assert "601 documents" in page.apply_change(header=0).text
    assert "601 documents" in page.apply_change(unit="line").text
    assert "from column “district”" in page.apply_change(column="district").text
    assert "as German" in page.apply_change(language="German").text
    assert "the" in get_model(page.apply_change(keep_all=1)).fit.vocabulary


def test_encoding_can_be_chosen():
    page = upload_file("Nova šola in knjižnica\nŽelimo dobro šolo".encode("iso-8859-2"), "a.txt")
    assert "encoding" in [select["name"] for select in page.get_slot("reading").find_all("select")]
    assert "šola in knjižnica" in page.apply_change(encoding="ISO-8859-2").get_slot("first").text
    assert "Reset my options" in page.apply_change(encoding="nonsense").text


def test_json_lines_open_with_their_metadata():
    lines = "".join(f"{json.dumps(row)}\n" for row in LETTER_ROWS)
    page = upload_file(lines, "letters.jsonl").apply_change(part="documents")
    assert "year 2005 district Hilltop" in page.get_slot("document").text


def test_ambiguous_file_is_asked_about_and_a_bad_option_can_be_reset():
    content = (SAMPLES / "no-header.csv").read_bytes()
    page = upload_file(content)
    assert "Choose the header" in page.text
    assert page.get_slot("first").text.startswith(content.decode().splitlines()[0])
    assert "Read 4 documents" in page.click_button("No header").text
    assert "Read 3 documents" in page.click_button("1 header row").text
    failed = upload_file(LETTERS).apply_change(column="nowhere")
    assert "no column “nowhere”" in failed.text
    assert list_topics(failed.click_button("Reset my options"))


def test_each_of_several_files_is_a_document():
    files = {"b.txt": "dogs bark", "a.txt": "cats purr\nand sleep"}
    page = RenderedPage("your-data").upload_files(files)
    assert "2 files: 2 documents" in page.text
    assert "may be mostly noise" in page.text
    assert "file b.txt" in page.apply_change(part="documents", doc=2).text


@pytest.mark.parametrize("name", ["counts.csv", "thai.txt", "windows-1252.csv", "one"])
def test_every_view_and_the_zip_work_on_tiny_files(name):
    page = upload_file(b"word" if name == "one" else (SAMPLES / name).read_bytes(), name)
    for tab in TABS:
        assert "waiting" not in page.apply_change(part=tab).frame["slots"]
    restored = upload_file(page.download().data, "saved.zip").apply_change(part="documents")
    assert restored.get_slot("document") == page.apply_change(part="documents").get_slot("document")


def test_uploaded_text_is_escaped_in_every_view():
    rows = "".join(f'<i>{n % 2}</i>,"cats <u>chase</u> mice & rats {n}"\n' for n in range(30))
    page = upload_file(f"<u>g</u>,text\n{rows}", "<u>.csv")
    page = page.apply_change(name_1="<u>x</u>", search="<u>", drop_word="<u>")
    pages = [page.apply_change(part=tab) for tab in TABS]
    for page in [*pages, pages[1].apply_change(new_text="</textarea><u>cats</u>")]:
        assert not page.document.find_all("u")
        assert not [element for element in page.document.find_all("i") if element.text == "0"]


def test_each_sheet_of_a_workbook_can_be_chosen():
    def build_workbook(**sheets):
        file = io.BytesIO()
        with pd.ExcelWriter(file) as workbook:
            for name, text in sheets.items():
                pd.read_csv(io.StringIO(text)).to_excel(workbook, sheet_name=name, index=False)
        return file.getvalue()

    page = upload_file(
        build_workbook(a="text\ncats purr\ndogs bark", b="text\nsoup is hot"), "t.xlsx"
    )
    assert "soup is hot" in page.apply_change(sheet="b").get_slot("first").text
    workbook = build_workbook(old=TOKENS, later=TOKENS + "3,car,road")
    page = upload_file(workbook, "l.xlsx", RenderedPage(LABELLED))
    assert "3 documents" in page.click_button("later").text


@pytest.mark.parametrize(
    ("source", "content", "message"),
    [
        ("labelled", LETTERS, "the columns doc, word and topic.* choose Plain text"),
        ("plain", TOKENS, "Choose Labelled tokens"),
        ("plain", (SAMPLES / "phi-long.csv").read_bytes(), "Model 3"),
        ("plain", b"\x00\x01\x02", "not text or a table"),
    ],
    ids=["text", "tokens", "phi", "damaged"],
)
def test_wrong_kind_of_file_is_rejected_in_the_pages_terms(source, content, message):
    page = upload_edited({"letters.csv": LETTERS})
    with pytest.raises(ldaviz.InputError, match=message) as raised:
        upload_file(content, page=page.apply_change(source=source))
    assert "read_" not in str(raised.value)
    assert get_model(RenderedPage(page.link, page.upload_store)).fit is get_model(page).fit


def test_corrected_file_keeps_names_dropped_words_and_settings():
    page = upload_edited({"letters.csv": LETTERS}).apply_change(stem=1)
    previous_words = set(get_model(page).list_topics()[1].words[:10])
    corrected = upload_file(LETTERS.replace(b"herring", b"herrings", 1), "fixed.csv", page)
    assert corrected.query["text_file"] != page.query["text_file"]
    assert [corrected.query[key] for key in ("drop", "stem")] == ["editor", "1"]
    assert len(previous_words & set(get_model(corrected).list_topics()[1].words[:10])) >= 7
    assert list_topics(corrected)[2].startswith("mine")
    assert "carry over" in corrected.upload_notice


def test_same_files_in_another_order_are_the_same_upload():
    files = {f"{number}.txt": row["letter"] for number, row in enumerate(LETTER_ROWS[:12])}
    page = upload_edited(files)
    assert page.upload_files(dict(reversed(files.items()))).link == page.link


def test_different_text_starts_without_the_names_and_shows_a_notice():
    page = upload_edited({"letters.csv": LETTERS}).apply_change(column="letter")
    other = upload_file("cats purr\ndogs bark", "letters.csv", page)
    assert not other.query.keys() & {"names", "drop", "known", "column"}
    assert "Back returns" in other.upload_notice
    assert list_topics(RenderedPage(page.link, page.upload_store)) == list_topics(page)


def test_upload_after_an_unreadable_one_gets_the_default_k():
    unreadable = upload_file((SAMPLES / "no-header.csv").read_bytes())
    assert upload_file(FIRST_LETTERS, page=unreadable).query["topics"] == "3"


def test_link_shows_nothing_to_another_client_until_the_same_file_is_uploaded():
    page = upload_edited({"letters.csv": LETTERS})
    elsewhere = RenderedPage(page.link)
    assert "is not on the server" in elsewhere.text
    assert "expired" not in elsewhere.text
    assert "Hilltop" not in elsewhere.text
    assert list_topics(upload_file(LETTERS, "renamed.csv", elsewhere)) == list_topics(page)


def test_delete_removes_replaced_uploads_too():
    first = upload_file("cats purr\ndogs bark", "")
    second = upload_file("soup is hot\nice is cold", "", first)
    assert "Pasted text: 2 documents" in second.text
    assert second.click_button("Delete my upload").link == "your-data"
    for page in (first, second):
        assert "You deleted the upload" in RenderedPage(page.link, page.upload_store).text


def test_delete_frees_the_upload_while_a_fit_is_running():
    page = upload_file(LETTERS)
    graph = resolve_change(page, topics=40).screen.create_task_graph()
    documents = weakref.ref(graph.corpus.documents)
    page.click_button("Delete my upload")
    while graph.find_pending_task():
        graph.advance()
    del graph
    gc.collect()
    assert documents() is None


def test_fit_beyond_the_clients_memory_is_rejected_with_the_largest_k(monkeypatch):
    page = upload_file(LETTERS)
    monkeypatch.setattr(tasks, "MEGABYTE", 2500)
    max_topic_count = int(
        page.apply_change(topics=100).text.partition("memory for up to ")[2].split()[0]
    )
    assert len(get_model(page.apply_change(topics=max_topic_count)).names) == max_topic_count
    assert "memory for up to" in page.apply_change(topics=max_topic_count + 1).text


def test_wide_metadata_is_charged_by_its_bytes():
    header = ",".join(f"c{column}" for column in range(200))
    table = "".join(f'"{row["letter"]}"{",ab,7" * 100}\n' for row in LETTER_ROWS)
    page = upload_file(f"text,{header}\n{table}")
    assert get_workspace(page).byte_count < 3 * len(table)


def test_result_that_the_store_rejects_is_retried_later(monkeypatch):
    page = upload_file(LETTERS)
    with monkeypatch.context() as patch:
        patch.setattr(upload_store, "MAX_CLIENT_MEGABYTES", 0.1)
        assert "a visitor has 0.1" in page.apply_change(topics=20).text
    advance_clock(monkeypatch, 10)
    assert len(list_topics(page.apply_change(topics=20))) == 20


def test_program_error_is_not_reported_as_the_users_and_the_fit_is_retried(monkeypatch):
    page = upload_file(LETTERS)
    with monkeypatch.context() as patch:
        patch.setattr(fitting, "embed_topics", lambda phi: phi @ phi)
        with pytest.raises(ValueError, match="matmul") as raised:
            page.apply_change(topics=5)
    assert not isinstance(raised.value, ldaviz.InputError)
    assert raised.traceback[-1].name == "<lambda>"
    assert len(list_topics(page.apply_change(topics=5))) == 5


def test_tabs_with_different_links_all_finish_and_old_fits_are_evicted(monkeypatch):
    monkeypatch.setattr(workspace, "_MAX_CACHED_BYTES", 0)
    page = upload_file(LETTERS)
    initial_bytes = get_workspace(page).byte_count
    with ThreadPoolExecutor(3) as pool:
        finished = list(pool.map(lambda k: page.apply_change(topics=k), [12, 13, 13]))
    assert [len(item.get_slot("topics").find_all("li")) for item in finished] == [12, 13, 13]
    for topic_count in range(2, 8):
        last = page.apply_change(topics=topic_count)
    fit_bytes = fitting.estimate_result_bytes(get_model(last).fit, 7)
    assert get_workspace(last).byte_count < initial_bytes + 2 * fit_bytes


@pytest.fixture
def queue_every_task(monkeypatch):
    monkeypatch.setattr(workspace, "_MIN_QUEUED_BYTES", 1)
    monkeypatch.setattr(workspace, "_FIRST_SLICE_SECONDS", 0)
    monkeypatch.setattr(workspace, "SLICE_SECONDS", 0)
    monkeypatch.setattr(workspace, "_STEP_SECONDS", 0)
    monkeypatch.setattr(BUDGET, "_slot_count", 1)


@pytest.mark.usefixtures("queue_every_task")
def test_fits_queue_by_cost_with_a_visible_position_and_reserve_nothing(monkeypatch):
    pages = [upload_file(LETTERS) for _ in range(3)]
    monkeypatch.setattr(fitting, "estimate_seconds", lambda _, topic_count: topic_count)
    running, large, small = (
        resolve_change(page, topics=k) for page, k in zip(pages, (4, 30, 5), strict=True)
    )
    running.screen.advance_work()
    reserved_bytes = BUDGET.used_bytes
    for route in (large, small, large):
        route.screen.advance_work()
    assert BUDGET.used_bytes == reserved_bytes
    for route, position in ((small, 1), (large, 2)):
        assert f"position {position} in the queue" in render_frame(SITE, route)["regions"]["head"]
        assert route.screen.get_poll_delay() > 0
    pending, finished = [large, small, running], []
    while pending:
        route = pending.pop(0)
        route.screen.advance_work()
        (pending if route.screen.has_pending_work() else finished).append(route)
    assert [route.screen.view.topic_count for route in finished] == [4, 5, 30]


@pytest.mark.usefixtures("queue_every_task")
def test_abandoned_fit_releases_its_memory(monkeypatch):
    route = resolve_change(upload_file(LETTERS), topics=20)
    route.screen.advance_work()
    used_bytes, graph = BUDGET.used_bytes, route.screen.create_task_graph()
    peak_bytes = graph.fit_task.peak_bytes
    advance_clock(monkeypatch, 31)
    workspace.cancel_idle_runs()
    assert BUDGET.used_bytes <= used_bytes - peak_bytes


def test_cleanup_succeeds_while_a_workspace_exceeds_its_limit(monkeypatch):
    graph = resolve_change(upload_file(LETTERS), topics=20).screen.create_task_graph()
    run = graph.workspace.start_run(graph.fit_task)
    monkeypatch.setattr(upload_store, "MAX_CLIENT_MEGABYTES", 0)
    workspace.cancel_idle_runs()
    assert graph.get_run(graph.fit_task) is run


def test_slice_returns_while_a_file_is_being_read(monkeypatch):
    page, is_released, load_corpus = upload_file(LETTERS), threading.Event(), tasks.load_corpus
    monkeypatch.setattr(
        tasks, "load_corpus", lambda *args: is_released.wait(60) and load_corpus(*args)
    )
    route = resolve_change(page, stem=1)
    route.screen.advance_work()
    assert "Reading…" in render_frame(SITE, route)["slots"]["waiting"]
    is_released.set()
    assert get_model(page.apply_change(stem=1)).documents.preprocessing.stem


def test_idle_clients_results_are_evicted_under_memory_pressure_and_recomputed(monkeypatch):
    idle = upload_file(LETTERS)
    topics = list_topics(idle)
    idle_workspace = get_workspace(idle)
    advance_clock(monkeypatch, 31)
    monkeypatch.setattr(workspace, "_MAX_RETAINED_FRACTION", 0)
    upload_file(FIRST_LETTERS)
    assert idle_workspace.byte_count == idle_workspace.stored_bytes < len(LETTERS) / 3
    assert list_topics(idle) == topics


def test_released_links_to_labelled_tokens_open():
    page = RenderedPage("your-data?strength=1e-06")
    assert page.query == {"source": "labelled", "strength": "1e-06"}
    assert page.click_button("Plain text").link == "your-data"
    assert RenderedPage("your-data?source=plain&strength=0.5").link == "your-data"
    assert "1food 36 2sport 30 3music 36" in page.get_slot("counts").text
    numbers = page.apply_change(doc=12).get_slot("originals").find_all(".number")
    assert [number.text for number in numbers] == ["10", "11", "12"]


def test_labelled_verdict_follows_the_strength():
    page = RenderedPage(LABELLED)
    assert "Σα = 102, simulated documents vary less than" in page.get_slot("verdict").text
    assert "about as much as" in page.click_button("Match the observed").text
    assert "vary more than" in page.apply_change(strength=1e-8).text


def test_strength_scales_only_alpha_and_the_download_has_the_labels():
    corpus = ldaviz.generate(150, 3, 20, alpha=0.3, seed=2)
    docs, labels = np.arange(150).repeat(corpus.lengths), np.array(["ant", "bee", "cow"])
    columns = {
        "doc": docs,
        "word": [f"w{word}" for word in corpus.words],
        "topic": labels[corpus.topics],
    }
    table = pd.DataFrame(columns).to_csv(index=False)
    page = upload_file(table, page=RenderedPage(LABELLED)).click_button("Match the observed")
    tokens, strength = (
        ldaviz.read_labelled(create_upload(table, "a.csv")),
        float(page.query["strength"]),
    )
    expected = ldaviz.generate(**tokens.arguments() | {"alpha": tokens.alpha * strength})
    files = extract_zip(page.download().data)
    lines = files["documents.txt"].decode().splitlines()
    assert lines == list(map(" ".join, expected.documents()))
    visible = page.get_slot("look-alikes").find_all(".token")[:3]
    assert [token.text for token in visible] == lines[0].split()[:3]
    assert read_table(files, "documents.csv")["topic"].tolist() == [
        tokens.names[k] for k in expected.topics
    ]
    assert expected.topic_shares().std() == pytest.approx(corpus.topic_shares().std(), rel=0.1)


def test_labelled_tokens_past_the_limit_are_rejected(monkeypatch):
    page = RenderedPage(LABELLED)
    monkeypatch.setattr(simulation, "MAX_TOPIC_WORD_ENTRIES", 5)
    with pytest.raises(ldaviz.InputError, match="2 topics and 3 distinct words"):
        upload_file(TOKENS, page=page)
