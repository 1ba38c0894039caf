"""The published file has the app's frames, and only controls that work."""

import errno
from pathlib import Path

import numpy as np
import pytest

from ldaviz import cli
from ldaviz.lessons.file.parser import parse_lesson
from ldaviz.lessons.publishing import publication, sequences
from ldaviz.scenes.link import read_query
from ldaviz.scenes.slider_values import PRIOR_VALUES
from ldaviz.scenes.topics import TopicTable
from ldaviz.screens import SITE
from ldaviz.screens.start import Start
from ldaviz.server.upload_store import UploadStore
from tests.support.lessons import SCENE_SCREENS, UnpackedSlide, publish_lesson
from tests.support.rendering import RenderedPage


def publish_slide(body, **options):
    return publish_lesson(parse_lesson(f"# T\n## S\n{body}"), **options)


def unpack_slide(body):
    result = publish_slide(body)
    assert not result.error
    return UnpackedSlide(result.html)


def get_handout(html):
    return html.partition("<noscript>")[2].partition("</noscript>")[0]


def test_slider_has_the_apps_frame_for_each_value_and_stores_duplicates_once():
    link = "varying-mixtures?docs=9&alpha=0.123&show=simplex,heatmap&move=alpha,k"
    slide, values = unpack_slide(f"[scene](/{link})"), sorted([*PRIOR_VALUES, 0.123])
    assert [float(frame["state"]["alpha"]) for frame in slide.frames] == values
    assert slide.initial_frame["state"] == {"alpha": "0.123"}
    for frame in (slide.frames[0], slide.initial_frame, slide.frames[-1]):
        page = RenderedPage(link).apply_change(**frame["state"])
        assert slide.get_slots(frame) == page.frame["slots"]
        assert slide.get_controls(frame).find_all("output")[0].text == frame["state"]["alpha"]
    assert len({frame["wide"]["slots"]["heatmap"] for frame in slide.frames}) == 1


def test_narrow_variant_is_the_apps_frame_for_a_phone():
    link = "full-lda?show=heatmap,simplex&move=none"
    slide = unpack_slide(f"[scene](/{link})")
    narrow = slide.get_slots(slide.initial_frame, "narrow")
    assert narrow == RenderedPage(link, is_narrow=True).frame["slots"]
    assert narrow != slide.get_slots(slide.initial_frame)


def test_play_has_each_finished_frame_of_the_app_and_a_step_button():
    link = "recover?model=3&docs=9&seed=41&show=truth,heatmap"
    slide, first = unpack_slide(f"[scene](/{link})"), RenderedPage(link)
    expected = [page.frame["slots"] for page in (first, *first.iter_play_frames())]
    assert [slide.get_slots(frame) for frame in slide.frames] == expected
    assert "Sweep 300" in slide.get_scene(slide.frames[-1]).text
    buttons = {b.text: b for b in slide.get_controls(slide.frames[3]).find_all("button")}
    assert read_query(buttons["Step"]["data-set"]) == slide.frames[4]["state"]


def test_slider_that_the_reveal_changes_is_live():
    question = "- [x] a\n- [ ] b\n> [then](?k=7)"
    slide = unpack_slide(f"[scene](/?docs=3&show=topics&move=v,k)\n{question}")
    assert (len(slide.frames), slide.initial_frame["state"]) == (20, {"k": "7"})
    assert slide.get_slots(slide.index["awaitingFrame"]) == slide.get_slots(slide.frames[2])


@pytest.mark.parametrize("screen_class", SCENE_SCREENS)
def test_every_page_publishes_as_a_static_scene(screen_class):
    slide = unpack_slide(f"[scene](/{screen_class.path}?move=none)\nSee [the priors](/priors).")
    (frame,) = slide.frames
    assert frame["wide"]["slots"]
    scene = slide.get_scene(frame)
    assert "data-static" in scene.find_all(".slide-scene")[0].attributes
    assert not scene.find_all("[data-save]") + scene.find_all("[data-key]")
    assert not slide.get_controls(frame).children
    assert not slide.get_text().find_all("a")


@pytest.mark.parametrize(
    ("link", "omitted"),
    [
        ("varying-mixtures?docs=3&show=simplex&move=alpha,k,seed", "k, seed"),
        ("why-lda?why=order&show=documents&move=backwards", "backwards"),
        ("varying-mixtures?docs=3&show=simplex&move=alpha", None),
        ("recover?model=3&docs=3&show=heatmap&move=play,step,sweep", None),
    ],
)
def test_warning_lists_the_controls_that_are_not_live(link, omitted):
    expected = f"Line 2: on slide 1, these controls are not in the file: {omitted}"
    warnings = publish_slide(f"[scene](/{link})").warnings
    assert list(map(str, warnings)) == ([expected] if omitted else [])


@pytest.mark.parametrize("game", ["alpha", "mixture", "word", "gibbs"])
def test_practice_has_rounds_with_the_apps_verdicts(monkeypatch, game):
    monkeypatch.setattr(sequences, "ROUND_COUNT", 2)
    slide = unpack_slide(f"[scene](/practice?game={game}&seed=3&show=verdict)")
    states = [frame["state"] for frame in slide.frames]
    controls = slide.get_controls(slide.initial_frame)
    assert controls.find_all("input") or game == "mixture"
    for button in controls.find_all("[data-set]"):
        assert slide.initial_frame["state"] | read_query(button["data-set"]) in states
    assert "Check" in [button.text for button in controls.find_all("[data-set]")]

    frame = slide.frames[-3]  # in the second round, checked
    ((parameter, answer),) = (item for item in frame["state"].items() if item[0].startswith("my_"))
    if answer == "correct":
        answer = f"{frame['acceptedInterval'][1] - 0.01:.2f}%"
    page = RenderedPage(f"practice?game={game}&seed=4&show=verdict")
    assert (
        slide.get_slots(frame) == page.apply_change(**{parameter: answer}, checked=1).frame["slots"]
    )


def test_plotly_is_embedded_only_if_a_slide_uses_it():
    assert "plotly.js v" not in publish_slide("[scene](/?move=none)").html
    link = "how-many-topics?docs=20&tried=2&show=curves&move=none"
    assert "plotly.js v" in publish_slide(f"[scene](/{link})").html


def test_notation_applies_to_frames_and_glossary():
    html = publish_slide("[scene](/full-lda?docs=3&show=heatmap&move=beta)", notation="blei").html
    slide = UnpackedSlide(html)
    assert slide.get_controls(slide.initial_frame).text.startswith("η")
    body = html.partition("<body>")[2].partition("<script")[0]
    assert 'id="glossary"' in body
    for text in (body, str(slide.fragments)):
        assert "&#966;" not in text


def test_handout_has_the_answers_at_the_end():
    html = publish_slide("Well?\n- [ ] No\n- [x] Yes\n> Because.\n> [scene](/?move=none)").html
    questions, answers = get_handout(html).split(">Answers<")
    assert "Well?" in questions
    for part in ("Because.", "B: Yes", 'class="point"'):
        assert part not in questions
        assert part in answers


@pytest.mark.parametrize(("start", "expected"), [("", "Step 19 of"), ("&step=5", "Step 5 of")])
def test_handout_of_a_truncated_play_shows_the_chosen_or_last_step(monkeypatch, start, expected):
    monkeypatch.setattr(sequences, "MAX_PLAY_FRAMES", 3)
    assert expected in get_handout(publish_slide(f"[scene](/step-by-step?show=draw{start})").html)


def test_time_and_size_are_limited(monkeypatch):
    body = "[scene](/?move=alpha)"
    assert "over 0 seconds by slide 1" in publish_slide(body, timeout_seconds=0).error
    monkeypatch.setattr(publication, "MAX_FILE_MEGABYTES", 0.01)
    assert "passes 0.01 MB at slide 1" in publish_slide(body).error


def test_command_writes_one_file_and_overwrites_nothing(
    serve_lesson, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    serve_lesson("# A <b> title\n## S\n![](missing.png)")
    cli.main(["publish", "custom.md"])
    assert "<title>A &lt;b&gt; title</title>" in Path("custom.html").read_text("utf-8")
    assert "custom.md: Line 3: the image “missing.png”" in capsys.readouterr().err
    serve_lesson("# T\n## S\n[scene](/?show=nothing)")
    for arguments, cause in (
        (["custom.md"], "exists already"),
        (["custom.md", "--out", "custom.md", "--force"], "the lesson itself"),
        (["outro"], "neither a file nor one of intro"),
        (["custom.md", "--out", "other.html"], "custom.md: Line 3: this scene has no panel"),
    ):
        with pytest.raises(SystemExit):
            cli.main(["publish", *arguments])
        assert cause in capsys.readouterr().err
    assert {path.stem for path in tmp_path.iterdir()} == {"custom", "lesson-v1"}


def test_command_reports_a_read_only_directory_before_rendering(tmp_path, monkeypatch, capsys):
    open_path = Path.open

    def open_read_only(path, mode="r", *arguments, **options):  # root ignores permission bits
        if "r" not in mode:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return open_path(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_read_only)
    monkeypatch.delattr(publication.Publication, "advance_work")
    with pytest.raises(SystemExit):
        cli.main(["publish", "intro", "--out", str(tmp_path / "a.html")])
    assert f"cannot write {tmp_path / 'a.html'}: Permission denied" in capsys.readouterr().err


@pytest.mark.parametrize("prefix", ["upload=", "pin=model%3D3%26upload%3D"])
def test_lesson_with_an_upload_publishes_only_for_its_owner(serve_lesson, prefix):
    owner, other = UploadStore(f"owner {prefix}"), UploadStore("other")
    table = TopicTable(np.eye(2), ("secret", "word"), ("", ""))
    serve_lesson(f"# T\n## S\n[scene](/varying-mixtures?{prefix}{table.key}&move=none)")
    assert "needs an upload" in RenderedPage("lessons?publishing=custom", owner).text
    owner.put(table.key, table, table.n_bytes)
    page = RenderedPage("lessons?publishing=custom", owner).click_button("Download the file")
    assert ">secret<" in page.effects["file"][1]
    assert "needs an upload" in RenderedPage("lessons?publishing=custom", other).text


def test_failed_publication_is_retried_after_a_delay(serve_lesson, monkeypatch):
    serve_lesson("# Retried\n## S")
    with monkeypatch.context() as patch:
        patch.setattr(publication, "MAX_FILE_MEGABYTES", 0)
        assert "No file was made" in RenderedPage("lessons?publishing=custom").text
    assert "No file was made" in RenderedPage("lessons?publishing=custom").text
    monkeypatch.setattr(publication, "RETRY_DELAY_SECONDS", 0)
    assert "is ready" in RenderedPage("lessons?publishing=custom").text


def test_slice_ends_when_a_screen_is_queued(serve_lesson, monkeypatch):
    calls = []
    monkeypatch.setattr(Start, "has_pending_work", lambda _: True)
    monkeypatch.setattr(Start, "advance_work", lambda screen: calls.append(screen))
    monkeypatch.setattr(Start, "get_poll_delay", lambda _: 0.5)
    serve_lesson("# Queued\n## S\n[scene](/)")
    screen = SITE.resolve_link("lessons?publishing=custom", UploadStore()).screen
    while not calls:
        screen.advance_work()
    screen.advance_work()
    assert (len(calls), screen.get_poll_delay()) == (2, 0.5)


def test_visitors_share_a_publication():
    first, second = (
        publication.get_publication(SITE.base_router, "intro", "default", UploadStore(token))
        for token in "ab"
    )
    assert first is second
