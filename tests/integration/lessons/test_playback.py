"""Playing a lesson, and serving a lecturer's files."""

import os

import pytest

from ldaviz import cli
from ldaviz.lessons import library
from tests.support.rendering import RenderedPage

pytestmark = pytest.mark.usefixtures("serve_lesson")


@pytest.fixture
def server_arguments(monkeypatch):
    """The arguments of each start of Streamlit, which is stubbed."""
    calls = []
    monkeypatch.setattr("streamlit.web.cli.main.main", lambda args, *_, **__: calls.append(args))
    return calls


def open_slide(number):
    return RenderedPage(f"lessons?lesson=lesson-v1&slide={number}")


def get_enabled_keys(page):
    buttons = page.document.find_all("[data-key]")
    return {button["data-key"] for button in buttons if "data-set" in button.attributes}


@pytest.mark.parametrize("path", ["", "lessons", "recover", "step-by-step"])
def test_any_path_opens_the_slide_and_its_link_restores_it(path):
    page = RenderedPage(f"{path}?lesson=lesson-v1&slide=4")
    assert page.frame == open_slide(4).frame == RenderedPage(page.link).frame
    scene = RenderedPage("step-by-step?model=3&step=5")
    assert page.screen.scene == scene.screen.scene
    assert page.get_slot("draw").text == scene.get_slot("draw").text
    assert page.text.startswith("Step by step The scene has a Next of its own.")
    assert "4 of 5" in page.text


def test_start_page_links_to_the_intro_lesson():
    intro = RenderedPage("lessons?lesson=intro&slide=1")
    assert RenderedPage("").click_button("Take the 15-minute").frame == intro.frame
    assert RenderedPage("?tally=3,4,5").click_button("Take the 15-minute").query["tally"] == "3,4,5"


def test_unanswered_question_freezes_the_scene_and_hides_its_answer(serve_lesson):
    page = open_slide(1)
    assert page.get_slot("simplex").find_all(".point")
    assert not page.sliders
    assert "data-static" in page.document.find_all(".slide-scene")[0].attributes
    assert page.apply_change(alpha=100).frame == page.frame
    assert RenderedPage(f"{page.link}&alpha=100").frame == page.frame

    frames = []
    for answers in ("- [x] a\n- [ ] b\n> One reason.", "- [ ] a\n- [x] b\n> Other.\n> [then](k=2)"):
        serve_lesson(f"# T\n## S\n[scene](/)\n{answers}")
        frames.append(RenderedPage("?lesson=custom").frame)
    assert frames[0] == frames[1]


@pytest.mark.parametrize(
    ("label", "verdict"), [("B Pull", "Right."), ("A Push", "Not quite"), ("Reveal", "It is B.")]
)
def test_vote_is_in_the_link_and_reveals_the_reason_and_the_slider(label, verdict):
    page = RenderedPage(open_slide(1).click_button(label).link)
    assert verdict in page.text
    assert "an even mix. Now move the slider" in page.text
    assert page.sliders == {"alpha": "0.02"}
    assert not {"vote-a", "vote-b"} & get_enabled_keys(page)


def test_reveal_changes_or_uncovers_the_scene():
    expected = RenderedPage("full-lda?beta=100").get_slot("heatmap").text
    assert open_slide(2).click_button("Reveal").get_slot("heatmap").text == expected
    assert not open_slide(3).frame["slots"]
    assert "alpha" not in open_slide(3).link
    assert open_slide(3).click_button("C").frame["slots"].keys() == {"simplex"}


@pytest.mark.parametrize("beta", ["3", "0.5", "0.02"], ids=["other", "default", "initial"])
def test_slider_value_is_in_the_link_and_scoped_to_its_slide(beta):
    page = open_slide(2).click_button("Reveal").apply_change(beta=beta)
    assert RenderedPage(page.link).frame == page.frame
    assert page.sliders == {"beta": beta}
    assert page.click_button("Next ›").frame == open_slide(3).frame
    assert page.click_button("‹ Back").frame == open_slide(1).frame
    assert RenderedPage(page.link.replace("slide=2", "slide=4")).frame == open_slide(4).frame


@pytest.mark.parametrize("link", ["?lesson=lesson-v1&slide=4", "?lesson=class&slide=2"])
def test_slide_with_a_stepping_scene_has_one_next_and_one_back(link):
    page = RenderedPage(link)
    assert {"next", "next-slide", "play"} <= get_enabled_keys(page)
    labels = [button.text.strip("‹› ") for button in page.document.find_all("[data-key]")]
    assert (labels.count("Next"), labels.count("Back")) == (1, 1)
    stepped = page.click_button("Step")
    assert (stepped.query["slide"], stepped.query["step"]) == (page.query["slide"], "6")


def test_sole_chart_is_laid_out_at_the_slides_size(serve_lesson):
    link = "recover?lens=convergence&show=traces"
    serve_lesson(f"# T\n## S\n[scene](/{link})")
    page_width, slide_width = (
        int(RenderedPage(link).get_slot("traces").find_all("svg")[0]["viewbox"].split()[2])
        for link in (link, "?lesson=custom")
    )
    assert page_width < slide_width == 700


def test_last_slide_has_no_next():
    assert "next-slide" not in get_enabled_keys(open_slide(5))


def test_resume_link_survives_navigation():
    answered = open_slide(2).click_button("A")
    page = answered.click_button("Explore")
    assert page.sliders["beta"] == "100"
    assert len(page.frame["slots"]) > 1
    page = page.apply_change(k=5).click_button("Priors").click_button("Start over")
    assert page.click_button("↩ Back to the lesson").frame == answered.frame


@pytest.mark.parametrize(
    ("query", "notice"),
    [
        ("lesson=nope", "no lesson “nope” here; there are lesson-v1, intro"),
        ("lesson=my.draft", "holds none"),
        ("lesson=lesson-v1&slide=9", "ends at slide 5"),
        ("lesson=lesson-v1&slide=x", "slide must be"),
    ],
)
def test_invalid_link_has_a_notice(query, notice):
    assert notice in RenderedPage(f"?{query}").notices


@pytest.mark.parametrize("link", ["lessons", "lessons?writing=1"])
def test_lessons_page_has_a_sidebar(link):
    assert RenderedPage(link).get_region("side").find_all("kbd")


def test_served_file_is_reloaded_after_an_edit(serve_lesson):
    serve_lesson("# Mine <b>\n## One")
    assert "Mine <b>" in RenderedPage("lessons").text
    serve_lesson("# Mine\n## One\n# Two")
    assert "custom.md Line 3" in RenderedPage("lessons").text
    assert "custom.md: Line 3" in RenderedPage("?lesson=custom").text


def test_changed_values_persist_until_the_slides_scene_is_edited(serve_lesson):
    serve_lesson("# T\n## S\n[scene](/varying-mixtures?alpha=2&k=4)")
    link = RenderedPage("?lesson=custom").apply_change(k=5).link
    serve_lesson("# T\n## S\n[scene](/varying-mixtures?alpha=2&k=4)\nOther words.")
    assert RenderedPage(link).screen.scene.k == 5
    serve_lesson("# T\n## S\n[scene](/varying-mixtures?alpha=50&k=4)")
    assert RenderedPage(link).screen.scene.alpha == 50


@pytest.mark.parametrize("change", [{}, {"alpha": 7}])
def test_edited_slide_number_opens_that_slides_scene(serve_lesson, change):
    serve_lesson("# T\n## A\n[scene](/full-lda?xi=2)\n## B\n[scene](/full-lda?xi=2&docs=200)")
    link = RenderedPage("?lesson=custom&slide=2").apply_change(**change).link
    expected = RenderedPage("?lesson=custom").frame
    assert RenderedPage(link.replace("slide=2", "slide=1")).frame == expected


@pytest.mark.parametrize(
    "labels",
    [
        ["try it"],
        ["Next ›", "All lessons", "Practice"],
        ["Next ›", "Explore", "↩ Back to the lesson", "Explore", "Practice"],
    ],
)
def test_practice_score_persists_through_a_lesson(serve_lesson, labels):
    serve_lesson("# T\n## Words\nNow [try it](/practice).\n## Scene\n[scene](/priors)")
    index_page = RenderedPage("practice?tally=3,4,5&seed=5").click_button("Lessons")
    targets = (anchor["href"] for anchor in index_page.document.find_all("a"))
    page = RenderedPage(next(link for link in targets if "lesson=custom" in link)[2:])
    for label in labels:
        page = page.click_button(label)
    assert (page.path, page.query["tally"]) == ("practice", "3,4,5")


def test_lessons_flag_validates_and_serves_a_directory(
    serve_lesson, server_arguments, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv(library.LESSON_PATH_VARIABLE, "")
    (tmp_path / "README.md").write_text("Not a lesson")
    (tmp_path / "Week 1.md.txt").write_text("# W\n## S\n\n$\\foo$")
    cli.main(["--lessons", str(tmp_path), "--server.port", "1"])
    assert server_arguments[0][-2:] == ["--server.port", "1"]
    assert "Week 1.md.txt: Line 4: the formula" in capsys.readouterr().err
    assert os.environ[library.LESSON_PATH_VARIABLE] == str(tmp_path)
    assert list(library.list_lesson_files()) == ["week-1", "lesson-v1", *library.BUILT_IN_LESSONS]

    with pytest.raises(SystemExit):
        cli.main(["--lessons", str(serve_lesson("# T\n## S\n[scene](/?k=0)"))])
    assert "custom.md: Line 3: k must be" in capsys.readouterr().err
    assert len(server_arguments) == 1


def test_lessons_flag_accepts_an_expanded_glob(serve_lesson, server_arguments, tmp_path):
    (tmp_path / "README.md").write_text("Not a lesson")
    serve_lesson("# T\n## S")
    paths = sorted(map(str, tmp_path.glob("*.md")))
    cli.main(["--server.headless", "true", "--lessons", *paths, "--server.port", "1"])
    assert server_arguments[0][2:] == ["--server.headless", "true", "--server.port", "1"]
    assert os.environ[library.LESSON_PATH_VARIABLE].split(os.pathsep) == paths[1:]
