"""The draft editor, through the server's frame protocol."""

import pytest

from ldaviz.errors import InputError
from ldaviz.server import draft_sync
from ldaviz.server.upload_store import UploadStore
from tests.support.lessons import LESSON_V1_PATH, SCENE_SCREENS, EditorClient

LESSON_V1 = LESSON_V1_PATH.read_bytes()


@pytest.fixture
def client():
    return EditorClient()


def create_edited_draft(client, title):
    return client.open_file(b"# T\n## S").type_text("lesson-title", title).markdown


def get_text_areas(client):
    return [element.children for element in client.page.find_all("textarea")]


def test_scene_becomes_a_slide_and_a_file(client):
    client.open_link("full-lda?beta=2&show=heatmap&present=1&step=9").click_button("Add this scene")
    client.click_button("write its caption").type_text("lesson-title", "Week 1")
    assert client.titles[0].startswith("Model 4")
    client.type_text("title", "S").type_text("caption", "Well?").click_button("Ask a question")
    assert "an answer is empty" in client.page.text
    client.type_text("answer", "No").type_text("answer", "Yes", 1).click_button("Answer B is right")
    client.type_text("reason", "So.").type_text("then", "beta=9").click_button("Hide the figure")
    assert client.click_button("Download the lesson").frame["file"] == [
        "week-1.md",
        "# Week 1\n\n## S\n\nWell?\n\n- [ ] No\n- [x] Yes\n\n"
        "> So.\n> [scene](/full-lda?beta=2&show=heatmap)\n> [then](beta=9)\n",
    ]
    page = client.click_button("Play from this slide").click_button("Yes").page
    sliders = {box["name"]: box["aria-valuetext"] for box in page.find_all("[aria-valuetext]")}
    assert sliders["beta"] == "9"


@pytest.mark.parametrize("screen_class", SCENE_SCREENS)
def test_every_page_can_be_added_and_played(client, screen_class):
    panel_names = client.open_link(f"{screen_class.path}?k=4").frame["slots"].keys()
    client.click_button("Add this scene").click_button("write its caption")
    assert not client.page.find_all(".warning")
    frame = client.click_button("Play from this slide").frame
    assert frame["link"].startswith(f"{screen_class.path}?k=4")
    assert set() < frame["slots"].keys() <= panel_names


def test_draft_survives_a_restart_and_is_private(client):
    client.open_file(LESSON_V1).restart_server()
    assert "One topic each" in client.open_link("?lesson=my.draft").page.text
    assert "One topic each" not in EditorClient().open_link("?lesson=my.draft").page.text
    client.restart_server()
    assert len(client.open_link("priors", command="do=add-scene").titles) == 6


def test_full_server_does_not_overwrite_the_draft(client, monkeypatch):
    def reject_value(*_):
        raise InputError("The server is full")

    client.open_file(LESSON_V1).restart_server()
    monkeypatch.setattr(UploadStore, "put", reject_value)
    assert "is full" in client.open_link("priors").click_button("Add this scene").page.text
    assert client.markdown == LESSON_V1.decode()


def test_slides_move_and_removals_can_be_undone(client):
    titles = client.open_file(LESSON_V1).titles
    moved = client.click_button("Later").click_button("Later").titles
    assert moved == [*titles[1:3], titles[0], *titles[3:]]
    assert client.click_button("Delete").titles == titles[1:]
    assert client.click_button("Undo").titles == moved
    assert client.click_button("Empty the draft").click_button("Undo").titles == moved
    assert client.copy_lesson(0).titles[0] == "Why topics?"
    assert client.click_button("Undo").titles == moved


def test_invalid_file_is_reported_with_its_line_and_changes_nothing(client):
    storage = client.open_file(LESSON_V1).storage
    assert "Line 3: a lesson has one title" in client.open_file(b"# T\n\n# U").page.text
    assert client.storage == storage
    assert "Line 5: k must be" in client.open_file(b"# T\n\n\n## S\n[scene](/?k=0)").page.text
    assert "Line 4: the formula" in client.open_file(b"# T\n## S\n\n$\\foo$").page.text


@pytest.mark.parametrize(
    ("link", "needs_upload"),
    [
        ("?upload=a", True),
        ("varying-mixtures?pin=model%3D3%26upload%3Da", True),
        ("varying-mixtures?pin=model%3D3", False),
        ("your-data?text_file=a", True),
        ("your-data", False),
    ],
)
def test_adding_a_scene_with_an_upload_warns(client, link, needs_upload):
    text = client.open_link(link).click_button("Add this scene").page.text
    assert ("needs your upload" in text) == needs_upload


def test_publish_button_publishes_the_draft(client):
    client.open_file(b"# Mine\n## S\n[scene](/?move=none)").click_button("Publish")
    name, html = client.click_button("Download the file").frame["file"]
    assert name == "mine.html"
    assert 'class="point"' in html
    client.open_file(b"# Mine\n## S\n[scene](/?docs=3&move=k,seed)").click_button("Publish")
    assert "not in the file: seed" in client.page.text
    client.open_file(b"# Mine\n## S\n[scene](/?upload=abc)").click_button("Publish")
    assert "No file was made. Line 2: slide 1 needs an upload" in client.page.text


def test_unedited_draft_never_replaces_the_backup(client):
    markdown = create_edited_draft(client, "Mine")
    assert client.copy_lesson(0).copy_lesson(1).click_button("Undo").markdown == markdown
    assert client.open_file(b"# A").open_file(b"# B").click_button("Undo").markdown == markdown
    client.click_button("Empty the draft").copy_lesson(0).restart_server()
    assert client.copy_lesson(1).click_button("earlier draft: Mine").markdown == markdown
    assert "earlier draft" not in client.page.text


def test_edited_draft_swaps_with_its_backup_and_a_lost_backup_is_reported(client):
    first, second = create_edited_draft(client, "First"), create_edited_draft(client, "Second")
    assert client.click_button("earlier draft: First").markdown == first
    assert "“Second”, is gone" in client.copy_lesson(0).copy_lesson(1).page.text
    assert client.click_button("Undo").click_button("earlier draft: Second").markdown == second


@pytest.mark.parametrize(
    "action",
    ["delete", "move", "remove-answer", "add-answer", "add-slide", "add-scene", "start-over"],
)
def test_command_is_idempotent(client, action):
    before = client.open_file(b"# T\n## A\n- [x] a\n- [ ] b\n- [ ] c\n## B\n## C").markdown
    command = (client.open_link("priors") if action == "add-scene" else client).find_command(action)
    link = client.frame["link"]
    after = client.open_link(link, command=command).markdown
    assert client.open_link(link, command=command).markdown == after != before


def test_pending_edits_apply_on_any_page_and_before_the_command(client):
    client.open_file(b"# T\n## A\n## B").restart_server()
    edits = [client.find_command("title", "New"), client.find_command("caption", "Words")]
    client.open_link("lessons?writing=1", command=client.find_command("move"), pending_edits=edits)
    assert client.markdown == "# T\n\n## B\n\n## New\n\nWords\n"
    edits = [client.find_command("caption", "Later")]
    assert (
        "New Later" in client.open_link("?lesson=my.draft&slide=2", pending_edits=edits).page.text
    )


def test_rejected_edit_returns_its_text(client, monkeypatch):
    stale_edit = client.open_file(b"# T\n## A\n## B").find_command("caption", "Meant for A")
    client.click_button("Delete").open_link("priors", pending_edits=[stale_edit])
    assert "not saved: Meant for A" in client.page.text
    monkeypatch.setattr(draft_sync, "MAX_JSON_LENGTH", 100)
    client.open_link("lessons?writing=1").type_text("caption", "x" * 100)
    assert "not saved: xxx" in client.page.text
    assert client.markdown == "# T\n\n## B\n"


def test_scene_stays_hidden_while_its_link_is_retyped(client):
    client.open_file(b"# T\n## S\n- [x] a\n- [ ] b\n> [scene](/priors)").type_text("scene", "")
    assert not client.page.find_all(".warning")
    assert client.type_text("scene", "/?k=4").markdown.endswith("\n> [scene](/?k=4)\n")


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] todo",
        "x\n```\ncode",
        "a\n\n---",
        "## b\n\\# c",
        "[scene](/)",
        "&#91;a]",
        "<!-- a\n## b -->",
        "<!-- unclosed",
    ],
)
def test_text_area_round_trips_its_text(client, text):
    client.open_file(b"# T\n## S\n## Next").type_text("about", text).type_text("caption", text)
    assert get_text_areas(client.open_file(client.markdown.encode())) == [[text]] * 2
    client.click_button("Ask a question").type_text("reason", text)
    assert get_text_areas(client) == [[text]] * 3
