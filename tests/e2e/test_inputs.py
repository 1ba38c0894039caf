"""Text inputs, uploads and downloads."""

import zipfile

from playwright.sync_api import expect

import ldaviz

TOPICS = "topic,<b>x</b>,$5$,*a*\n<i>one</i>,1,1,0\ntwo,0,1,3\n"


def test_download_uses_seed_typed_without_enter(client):
    page = client.open_link("full-lda?tab=export&docs=7").page
    for seed in range(78, 83):
        page.get_by_label("Seed").fill(str(seed))
        with page.expect_download() as download:
            client.click_button("Download the corpus")
        with zipfile.ZipFile(download.value.path()) as bundle:
            lines = bundle.read("documents.txt").decode().splitlines()
        assert [line.split() for line in lines] == ldaviz.generate(7, seed=seed).documents()


def test_rejected_text_stays_and_cancels_only_the_click_that_committed_it(client):
    seed_input = client.open_link("full-lda?seed=3").page.get_by_label("Seed")
    seed_input.fill("-1")
    client.click_button("New draw")
    expect(client.page.get_by_role("alert")).to_contain_text("seed must be")
    assert client.wait_until_synchronized().query == {"seed": "3"}
    expect(seed_input).to_have_value("-1")
    client.click_button("New draw")
    expect(seed_input).to_have_value("4")
    assert client.wait_until_synchronized().query == {"seed": "4"}


def test_submit_button_never_uses_earlier_answer_and_enter_submits(client):
    page = client.open_link("practice?game=word").page
    answer = page.locator("input[name=my_chance]")
    answer.fill("30")
    answer.press("Tab")
    page.wait_for_url("**my_chance=30*")
    answer.fill("42 or so")
    for _ in range(2):
        client.click_button("Check")
        expect(page.get_by_role("alert")).to_be_visible()
        assert "checked" not in client.wait_until_synchronized().query
    answer.fill("42")
    answer.press("Enter")
    page.wait_for_url("**checked=1*")
    assert client.query["my_chance"] == "42%"


def test_words_in_url_fragment_survive_drag_and_reload(client):
    words = " ".join(f"словарь{index}" for index in range(100))
    words_input = client.open_link("full-lda?tab=edit").page.get_by_label("Your own words")
    words_input.fill(words)
    words_input.press("Enter")
    client.page.wait_for_url("**#words=*")
    for fraction in (0.9, 0.2, 0.6):
        client.wait_until_synchronized().drag_slider("alpha", 0.5, fraction)
    client.wait_until_synchronized().page.reload()
    assert client.wait_until_synchronized().query["words"] == words
    expect(client.get_slot("documents")).to_contain_text("словарь")


def test_upload_is_escaped_private_and_survives_rejection_reload_and_back(
    client, create_client, server
):
    page = client.open_link("varying-mixtures?tab=edit").page
    client.upload_file("topics.csv", TOPICS)
    heatmap = client.get_slot("heatmap")
    for word in ("<b>x</b>", "$5$", "*a*"):
        expect(heatmap).to_contain_text(word)
    client.wait_until_synchronized().upload_file("bad.csv", "a,b\n1,2\n3,4\n1,<u>x</u>\n")
    expect(page.get_by_role("alert")).to_contain_text("<u>x</u>")
    page.reload()
    client.wait_until_synchronized().click_menu_item("Scenes", "Start over")
    page.wait_for_url("**/varying-mixtures")
    page.go_back()
    expect(heatmap).to_contain_text("<i>one</i>")
    other = create_client(server).open_link(client.link)
    expect(other.page.get_by_text("uploaded table that is not here")).to_be_visible()


def test_dropped_file_shows_queue_position_and_is_sent_only_once_admitted(client):
    page = client.open_link("varying-mixtures?tab=edit").page
    page.route("**/upload/admission", lambda route: route.fulfill(json={"position": 3}))
    uploads = []
    page.on("request", lambda request: "header_size" in request.url and uploads.append(request))
    page.evaluate(
        """text => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], 'topics.csv'));
          document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}));
        }""",
        TOPICS,
    )
    expect(page.get_by_role("alert")).to_contain_text("topics.csv: position 3 in the queue")
    assert not uploads
    page.unroute("**/upload/admission")
    expect(client.get_slot("heatmap")).to_contain_text("<i>one</i>")
    assert len(uploads) == 1


def test_upload_retains_changes_and_navigation_made_while_it_waits(client):
    page = client.open_link("varying-mixtures?tab=edit").page
    page.route("**/upload/admission", lambda route: route.fulfill(json={"position": 1}))
    file = {"name": "topics.csv", "mimeType": "text/csv", "buffer": TOPICS.encode()}
    page.locator("input[data-upload]").set_input_files(file)
    client.click_button("New draw")
    client.navigate_to("1 Fixed")
    page.wait_for_url("**/fixed-mixtures?*")
    page.unroute("**/upload/admission")
    page.wait_for_url("**upload=*")
    assert (client.path, client.query["seed"]) == ("fixed-mixtures", "1")
