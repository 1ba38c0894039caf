"""A draft opens whole from the local storage that version 2.0.0 wrote."""

import json

import pytest

from ldaviz.frontend import load_script
from ldaviz.lessons.file.parser import parse_lesson
from tests.support.lessons import DRAFT_V1_PATH, LESSON_V1_PATH, EditorClient

STORAGE = json.loads(DRAFT_V1_PATH.read_text("utf-8"))


@pytest.fixture
def client():
    client = EditorClient()
    client.storage = {
        "text": STORAGE["ldaviz-draft"],
        "content_hash": STORAGE["ldaviz-draft-stamp"],
    }
    return client


def test_draft_opens_with_its_slides_and_its_backup(client):
    page = client.open_link("lessons?writing=1").page
    assert "Week 1: α & 🐢" in [box.attributes.get("value") for box in page.find_all("input")]
    assert page.find_all("textarea")[1].children == ["## Not a slide\nEach point is a “document”."]
    original = parse_lesson(LESSON_V1_PATH.read_text("utf-8"))
    assert parse_lesson(client.markdown).slides[1:] == original.slides[1:]
    assert client.click_button("earlier draft: Week 0").titles == ["Welcome"]


def test_unacknowledged_edit_is_applied(client):
    ((command, text),) = json.loads(STORAGE["ldaviz-draft-typed"]).items()
    client.open_link("?lesson=my.draft", pending_edits=[f"{command}&text={text}"])
    assert client.page.find_all("h1")[0].text == client.titles[0] == "Typed while offline"


def test_script_reads_the_same_storage_keys():
    assert [key for key in STORAGE if f'"{key}"' not in load_script("commands.js")] == []
