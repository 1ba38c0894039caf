"""Your data in a real browser: uploads, typed text, downloads and the report."""

import zipfile

from playwright.sync_api import expect

from tests.support.your_data import LETTERS


def test_name_typed_before_download_is_saved_and_the_report_plots_offline(client, tmp_path):
    page = client.open_link("your-data").page
    client.upload_file("letters.csv", LETTERS)
    page.wait_for_url("**text_file=*")
    client.wait_until_synchronized().get_slot("topics").get_by_text("herring").first.click()
    page.get_by_placeholder("Name this topic").fill("Boats")
    with page.expect_download() as download:
        client.click_button("Download")
    archive = zipfile.ZipFile(download.value.path())
    assert b"Boats" in archive.read("topics.csv")
    page.reload()
    expect(client.wait_until_synchronized().get_slot("topics")).to_contain_text("Boats")

    report = page.context.new_page()
    report.context.set_offline(True)
    report.set_content(archive.read("report.html").decode())
    expect(report.locator(".js-plotly-plot")).to_contain_text("Boats")


def test_plotly_is_loaded_only_once_the_topic_map_is_scrolled_into_view(client):
    page = client.open_link("your-data").page
    assert page.locator("script[src*=plotly]").count() == 0
    client.get_slot("map").scroll_into_view_if_needed()
    expect(client.get_slot("map").locator(".main-svg").first).to_be_visible()


def test_topic_map_is_saved_before_it_is_in_view(client):
    page = client.open_link("your-data").page
    with page.expect_download() as download:
        page.locator("[data-save='map.svg']").dispatch_event("click")
    assert "data:image/svg+xml" in download.value.path().read_text("utf-8")


def test_no_button_sends_a_figure_to_another_host(client):
    buttons = client.open_link("your-data?part=compare").page.locator(".modebar-btn")
    titles = buttons.evaluate_all("buttons => buttons.map((button) => button.dataset.title)")
    assert titles == ["Zoom", "Pan", "Zoom in", "Zoom out", "Autoscale", "Reset axes"]


def test_plotly_figure_shrinks_with_the_window(client):
    page = client.open_link("your-data?part=compare").page
    for width in (1920, 1000, 700):
        page.set_viewport_size({"width": width, "height": 720})
        page.wait_for_function("""() => {
          const slot = document.querySelector('[data-slot=comparison]');
          return Math.abs(slot.querySelector('.main-svg').clientWidth - slot.clientWidth) <= 1;
        }""")


def test_typed_document_is_classified_and_survives_a_reload(client):
    page = client.open_link("your-data?part=documents&doc=3").page
    page.get_by_label("A new document").fill("Herring and zebras\nin the harbour")
    client.click_button("Classify")
    expect(client.get_slot("document").locator("mark.unknown")).to_have_text("zebras")
    page.reload()
    document = client.wait_until_synchronized().get_slot("document")
    expect(document.locator('mark[data-topic="1"]')).to_have_text(["Herring", "harbour"])


def test_delete_removes_both_pasted_texts_from_the_history(client):
    page = client.open_link("your-data").page
    for text in ("cats purr\ndogs bark", "soup boils\nice melts"):
        client.click_button("Or paste")
        page.locator(".paste-input textarea").fill(text)
        client.click_button("Read this text")
        expect(client.get_slot("first")).to_contain_text(text[:9])
    client.wait_until_synchronized().click_button("Delete my upload")
    expect(page.get_by_text("A made-up example")).to_be_visible()
    for _ in range(2):
        page.go_back()
        client.wait_until_synchronized()
        expect(page.get_by_text("You deleted the upload")).to_be_visible()
