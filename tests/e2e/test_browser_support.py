"""Browsers that lack a feature or deny an API."""

import pytest
from playwright.sync_api import expect

from tests.support import harness

HOSTING_DOC = " ".join((harness.APP.parent / "docs/hosting.md").read_text("utf-8").split())

# Like Safari 17.5: no iterator helpers, and pushState throws while `isThrottled`.
EMULATE_SAFARI = """
  const helpers = Iterator.prototype;
  for (const name of Object.getOwnPropertyNames(helpers)) delete helpers[name];
  delete window.Iterator;
  const pushState = history.pushState.bind(history);
  history.pushState = (...args) => {
    if (window.isThrottled) throw new DOMException('too many calls', 'SecurityError');
    pushState(...args);
  };"""


def test_address_is_written_after_history_throttling_ends(client):
    client.page.add_init_script(EMULATE_SAFARI)
    page = client.open_link("step-by-step?step=1&show=process").page
    page.evaluate("window.isThrottled = true")
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect(page.locator(".status")).to_contain_text("Step 4 ")
    assert client.query["step"] == "1"
    page.evaluate("window.isThrottled = false")
    assert client.wait_until_synchronized().query["step"] == "4"


@pytest.mark.parametrize("feature", ["light-dark", ":has", ":popover-open"])
def test_unsupported_browser_is_shown_documented_versions(client, feature):
    client.page.add_init_script(f"CSS.supports = (...args) => !`${{args}}`.includes('{feature}')")
    client.page.goto(f"{client.url}/full-lda", wait_until="commit")
    message = client.page.get_by_text("This browser is too old").inner_text()
    assert message.split("needs ")[1] in HOSTING_DOC
    assert not client.errors
