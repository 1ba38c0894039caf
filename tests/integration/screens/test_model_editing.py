"""The Edit tab discards nothing that was typed or uploaded without a notice."""

from pathlib import Path

import pytest

from ldaviz.errors import InputError
from ldaviz.scenes.scene import Scene
from ldaviz.screens import SITE
from ldaviz.screens.models.editing import MAX_TABLE_WORDS
from ldaviz.server import upload_store
from tests.support.rendering import RenderedPage

TOPICS = {"topics.csv": "topic;cat;dog;car\npets;0,5;0,5;0\nroad;0;0;1\n"}
EDIT_LINK = "varying-mixtures?tab=edit"
COMPATIBILITY_DIRECTORY = Path(__file__).parents[2] / "compatibility"


def test_typed_words_become_vocabulary_and_invalid_ones_change_nothing():
    page = RenderedPage("full-lda?tab=edit").apply_change(vocabulary="👩‍🔬🇫🇷 tea")
    assert page.query == {"v": "3", "words": "👩‍🔬 🇫🇷 tea", "tab": "edit"}
    rejected = page.apply_change(vocabulary="alone")
    assert "at least two words" in rejected.notices
    assert (rejected.link, rejected.frame["is_rejected"]) == (page.link, True)
    assert page.click_button("Reset").screen.scene == Scene()


def test_corrected_word_retains_its_weights_and_lost_word_is_named():
    page = RenderedPage("fixed-mixtures?tab=edit&v=3&words=appel+pear+fig&phi=9,1,2")
    page = page.apply_change(vocabulary="apple pear fig")
    assert (page.query["phi"], page.notices) == ("9,1,2", "")
    assert "weights of fig" in page.apply_change(vocabulary="apple pear").notices


def test_uploaded_table_survives_navigation_rejected_upload_and_undo():
    page = RenderedPage(EDIT_LINK).upload_files(TOPICS)
    assert "pets" in page.get_slot("heatmap").text
    assert "k" not in page.sliders
    with pytest.raises(InputError, match="negative"):
        page.upload_files({"bad.csv": "a,b\n1,-1\n"})
    assert "pets" in page.click_button("Priors").click_button("3 Mixtures").get_slot("heatmap").text
    assert "Back button" in page.apply_change(vocabulary="x y").notices
    assert "pets" in RenderedPage(page.link, page.upload_store).get_slot("heatmap").text


def test_other_client_sees_table_only_after_uploading_same_content():
    link = RenderedPage(EDIT_LINK).upload_files(TOPICS).link
    other = RenderedPage(link)
    assert "pets" not in other.text
    assert "Upload the same file" in other.text
    other.upload_files({"copy.csv": TOPICS["topics.csv"]})
    assert "pets" in RenderedPage(link, other.upload_store).text


def test_page_reports_expired_upload(monkeypatch):
    page = RenderedPage(EDIT_LINK).upload_files(TOPICS)
    monkeypatch.setattr(upload_store, "RETENTION_MINUTES", 0)
    assert "has expired" in RenderedPage(page.link, page.upload_store).text
    assert upload_store.expire_uploads() > 0
    assert "has expired" in RenderedPage(page.link, page.upload_store).text
    assert "has expired" not in RenderedPage(page.link).text


def test_exported_zip_restores_scene_with_topic_names():
    def upload_zip(name):
        data = (COMPATIBILITY_DIRECTORY / name).read_bytes()
        return RenderedPage("full-lda?tab=edit&k=9").upload_files({name: data})

    page = upload_zip("corpus-with-table-v1.zip")
    scene = page.screen.scene
    assert (page.path, scene.docs, scene.topic_names) == ("varying-mixtures", 5, ("pets", "road"))
    scene = upload_zip("corpus-v1.zip").screen.scene
    assert (scene.vocabulary, scene.seed) == (("tea", "jam", "bun"), 7)


def test_widest_table_gives_small_frame_on_every_page():
    rows = [[f"w{index}" for index in range(MAX_TABLE_WORDS)], *[["1"] * MAX_TABLE_WORDS] * 2]
    page = RenderedPage(EDIT_LINK).upload_files({"a.csv": "\n".join(map(",".join, rows))})
    assert f"{MAX_TABLE_WORDS:,} words" in page.text
    for screen_class in SITE.screens:
        assert 0 < len(str(page.click_button(screen_class.name).frame)) < 300_000
