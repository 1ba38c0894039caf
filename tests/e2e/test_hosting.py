"""The app behind proxies, under a base path, in a cross-site iframe, and across a restart."""

import pytest
from playwright.sync_api import expect

from tests.support import harness
from tests.support.mock_hosts import run_proxy, run_static_site

TOPICS = "topic,cat,dog,car\npets,1,1,0\nroad,0,1,3\n"
EDIT_LINK = "varying-mixtures?tab=edit"
MISSING_UPLOAD = "uploaded table that is not here"


def test_app_works_under_base_url_path(create_client):
    with harness.run_streamlit(harness.APP, "--server.baseUrlPath", "course/lda") as server:
        client = create_client(server._replace(url=f"{server.url}/course/lda"))
        client.open_link("full-lda?k=4").drag_slider("alpha", 0.5, 0.9)
        client.wait_until_synchronized().navigate_to("Start")
        client.page.wait_for_url("**/course/lda/?*")
        assert client.wait_until_synchronized().get_slider_value("alpha") > 5


def test_app_works_behind_proxy_that_strips_prefix_and_drops_cookies(create_client, server):
    with run_proxy(server, "/~/+", drops_cookies=True) as proxy:
        client = create_client(proxy).open_link("full-lda/?k=4")
        client.drag_slider("alpha", 0.5, 0.9)
        assert float(client.wait_until_synchronized().query["alpha"]) > 5
        client.click_menu_item("Add")
        expect(client.page.locator("body")).to_contain_text("Slide 1")
        with client.open_link("full-lda?tab=export").page.expect_download():
            client.click_button("Download the corpus")

        client.open_link("fixed-mixtures?tab=edit").upload_file("topics.csv", TOPICS)
        expect(client.get_slot("heatmap")).to_contain_text("pets")
        client.wait_until_synchronized().page.reload()
        expect(client.get_slot("heatmap")).to_contain_text("pets")

        other = create_client(proxy).open_link(client.link)
        expect(other.page.get_by_text(MISSING_UPLOAD)).to_be_visible()
        assert "pets" not in other.page.content()


def test_app_works_in_cross_site_iframe(create_client, server, tmp_path):
    def open_course_page(link):
        iframe = f'<iframe src="{server.url}/{link}" width="1200" height="680"></iframe>'
        (tmp_path / "index.html").write_text(iframe)
        page = create_client(server).page
        page.goto(site_url)
        return page, page.frame_locator("iframe")

    with run_static_site(tmp_path) as site_url:
        page, app = open_course_page(EDIT_LINK)
        file = {"name": "topics.csv", "mimeType": "text/csv", "buffer": TOPICS.encode()}
        app.locator("input[data-upload]").set_input_files(file)
        expect(app.locator("[data-slot=heatmap]")).to_contain_text("pets")
        assert not page.context.cookies()

        app.locator("[data-region=menu] summary").first.click()
        app.locator("[data-region=menu] button", has_text="Add").click()
        expect(app.locator("body")).to_contain_text("Slide 1")
        with page.context.expect_page() as opened:
            app.get_by_role("link", name="Open in its own tab").click()
        opened.value.wait_for_url("**/varying-mixtures?*upload=*")

        _, other_app = open_course_page(opened.value.url.removeprefix(f"{server.url}/"))
        expect(other_app.get_by_text(MISSING_UPLOAD)).to_be_visible(timeout=20_000)


@pytest.mark.parametrize(
    ("blocked_path", "message"),
    [
        ("/ldaviz/", "could not load its scripts"),
        ("app.css", "could not load its scripts"),
        ("/ldaviz/preview", "server does not answer"),
    ],
)
def test_page_reports_blocked_route(create_client, server, blocked_path, message):
    with run_proxy(server, blocked_path=blocked_path) as proxy:
        page = create_client(proxy).page
        page.goto(f"{proxy.url}/full-lda")
        expect(page.get_by_role("alert")).to_contain_text(message, timeout=20_000)


def test_frames_use_http_when_socket_is_blocked(client):
    client.page.add_init_script(
        """window.WebSocket = class extends WebSocket {
          get readyState() { return this.url.includes('preview') ? 3 : super.readyState; }
        };"""
    )
    client.open_link("full-lda").hold_slider("alpha", 0.4, 0.9)
    client.wait_until_synchronized(alpha=client.get_slider_value("alpha")).page.mouse.up()
    assert float(client.wait_until_synchronized().query["alpha"]) > 10


def test_restart_retains_clicks_and_open_tab_resends_upload(create_client):
    with harness.run_streamlit() as server:
        client, reloaded = create_client(server), create_client(server)
        for uploader in (client, reloaded):
            uploader.open_link(EDIT_LINK).upload_file("topics.csv", TOPICS)
            expect(uploader.get_slot("heatmap")).to_contain_text("pets")
    client.click_button("New draw")
    expect(client.page.get_by_role("alert")).to_contain_text("server does not answer")
    with harness.run_streamlit(port=server.port):
        client.page.wait_for_url("**seed=1*", timeout=60_000)
        client.page.wait_for_selector("[data-test-connection-state=CONNECTED]", timeout=60_000)
        client.drag_slider("alpha", 0.4, 0.9)
        expect(client.page.get_by_text(MISSING_UPLOAD)).to_have_count(0, timeout=20_000)
        client.errors.clear()  # of the refused connections
        assert client.wait_until_synchronized().query.keys() == {"upload", "tab", "seed", "alpha"}
        expect(client.get_slot("heatmap")).to_contain_text("pets")

        reloaded.page.reload()
        expect(reloaded.page.get_by_text("The server was restarted")).to_be_visible(timeout=20_000)


def test_fit_continues_after_restart(create_client):
    text = "boat herring net harbour\nwheat barn plough harvest\n" * 2000
    with harness.run_streamlit() as server:
        client = create_client(server).open_link("your-data?part=reading")
        client.upload_file("mine.txt", text)
        client.page.wait_for_url("**text_file=*")
        client.click_button("Topics")
        client.page.wait_for_url(lambda url: "part=reading" not in url)
    client.page.get_by_role("button", name="New draw").click()  # requires a new fit
    with harness.run_streamlit(port=server.port):
        client.page.wait_for_url("**seed=1*", timeout=60_000)
        expect(client.get_slot("topics")).to_contain_text("plough", timeout=60_000)
