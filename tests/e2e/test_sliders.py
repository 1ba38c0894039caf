"""However a slider is moved, it ends up agreeing with the address and the figures."""

import pytest
from playwright.sync_api import expect

from tests.support.harness import get_slider_point

# Delays each frame, so that input arrives while a request is in flight.
DELAY_FRAMES = """
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    if (this.url.includes('preview')) setTimeout(() => send.call(this, data), 40 * Math.random());
    else send.call(this, data);
  };"""


def test_synchronization_check_detects_stale_figure(client):
    client.open_link("full-lda").page.evaluate("document.querySelector('.point').remove()")
    with pytest.raises(AssertionError, match="mismatch: simplex"):
        client.wait_until_synchronized(timeout_seconds=0.3)


def test_figures_follow_drag_and_address_changes_once_on_release(client):
    page = client.open_link("full-lda").page
    for name in ("alpha", "beta", "xi", "k", "docs", "v"):
        query, history_length = client.query, page.evaluate("history.length")
        client.hold_slider(name, 0.3, 0.5, 0.7)
        value = client.get_slider_value(name)
        assert client.wait_until_synchronized(**{name: value}).query == query
        page.mouse.up()
        assert float(client.wait_until_synchronized().query[name]) == value
        assert page.evaluate("history.length") == history_length + 1


def test_consecutive_fast_drags_all_count(client):
    client.open_link("full-lda?docs=5000")
    for name in ("alpha", "xi", "alpha", "k", "beta", "alpha") * 3:
        client.drag_slider(name, 0.1, 0.9, 0.2, 0.75)
    assert client.wait_until_synchronized().query.keys() == {"docs", "alpha", "xi", "k", "beta"}
    assert client.get_slider_value("alpha") == pytest.approx(10, rel=0.3)


def test_drag_back_to_initial_value_releases_slider(client):
    client.open_link("full-lda").drag_slider("k", 0.14, 0.8, 0.14)
    assert client.wait_until_synchronized().query == {}
    expect(client.page.locator("[data-in-use]")).to_have_count(0)


def test_arrow_keys_step_from_value_between_slider_values(client):
    client.open_link("full-lda?alpha=0.33").get_slider("alpha").focus()
    assert client.get_slider_value("alpha") == 0.33
    for _ in range(3):
        client.page.keyboard.press("ArrowRight")
    assert client.wait_until_synchronized().query == {"alpha": "0.4"}


def test_quick_arrow_keys_then_play_fits_displayed_topic_count(client):
    client.page.add_init_script(DELAY_FRAMES)
    page = client.open_link("recover?model=3&guess=1").page
    get_slider_point(page, "fit_k", 0)  # unfolds it
    for key, expected in (("ArrowRight", 6), ("ArrowRight", 10), ("ArrowLeft", 6)):
        client.get_slider("fit_k").focus()
        for _ in range(4):
            page.keyboard.press(key, delay=8)
        page.locator("[data-key=play]").click()
        page.wait_for_selector("[data-key=restart][data-set]")
        page.evaluate("document.querySelector('[data-playing] [data-key=play]')?.click()")
        assert client.wait_until_synchronized().query["fit_k"] == str(expected)
        assert client.get_slider_value("fit_k") == expected


@pytest.mark.parametrize("key", ["ArrowRight", "End", "PageDown"])
def test_remote_key_after_drag_advances_step_and_leaves_slider(client, key):
    client.open_link("step-by-step").drag_slider("xi", 0.3, 0.4)
    before = client.wait_until_synchronized().query
    client.page.keyboard.press(key)
    client.page.wait_for_url("**step=*")
    assert client.wait_until_synchronized().query["xi"] == before["xi"]


def test_slider_has_plain_accessible_name_and_value(client):
    page = client.open_link("full-lda?alpha=0.33").page
    expect(page.get_by_role("slider", name="K topics", exact=True)).to_have_value("3")
    expect(page.get_by_role("slider", name="α")).to_have_attribute("aria-valuetext", "0.33")


def test_touch_drag(create_client, server):
    client = create_client(server, has_touch=True).open_link("varying-mixtures")
    devtools = client.page.context.new_cdp_session(client.page)
    for event, fraction in (("touchStart", 0.42), ("touchMove", 0.6), ("touchMove", 0.8)):
        x, y = get_slider_point(client.page, "alpha", fraction)
        points = [{"x": x, "y": y}]
        devtools.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": points})
    client.page.wait_for_function("document.querySelector('[name=alpha]').ariaValueText > 10")
    value = client.get_slider_value("alpha")
    client.wait_until_synchronized(alpha=value)
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert float(client.wait_until_synchronized().query["alpha"]) == value


def test_navigation_during_drag(client):
    client.open_link("full-lda?k=4").hold_slider("alpha", 0.4, 0.9)
    client.page.get_by_role("link", name="3 Mixtures").dispatch_event("click")
    client.page.wait_for_url("**/varying-mixtures?*")
    client.page.mouse.up()
    assert client.wait_until_synchronized().query["k"] == "4"


def test_two_clients_drag_independently(create_client, server):
    clients = [create_client(server).open_link(f"full-lda?{query}") for query in ("seed=1", "k=8")]
    for client, fraction in zip(clients, (0.9, 0.1), strict=True):
        client.hold_slider("alpha", 0.4, fraction)
    for client in clients:
        client.wait_until_synchronized(alpha=client.get_slider_value("alpha"))
