"""A client in Chromium, with a check that the address and the page agree."""

import time
from urllib.parse import urlencode

from ldaviz.scenes.link import split_link
from tests.support.harness import get_slider_point

# Requests the frame of the address again, and returns what on the page differs from it, or "".
FIND_MISMATCH = """async ([baseUrl, change]) => {
  const app = document.querySelector('[data-testid=stApp]');
  if (document.querySelector('[data-testid=stException]')) throw Error('the script crashed');
  if (app?.dataset.testScriptState !== 'notRunning') return 'the script is running';
  if (document.documentElement.hasAttribute('data-playing')) return 'playback is running';
  const body = JSON.stringify({
    link: location.href.slice(baseUrl.length + 1),
    change,
    is_preview: Boolean(change),
    is_narrow: matchMedia('(width < 600px)').matches,
    token: localStorage.getItem('ldaviz-client-token') ?? '',
  });
  const url = `${baseUrl}/ldaviz/preview?base_path=${new URL(`${baseUrl}/`).pathname}`;
  const frame = await (await fetch(url, {method: 'POST', body})).json();
  if (frame.error) throw Error(frame.error);
  if (frame.has_pending_work) return 'work is pending';

  const normalize = (element) => {
    for (const slot of element.querySelectorAll('[data-slot]')) slot.replaceChildren();
    for (const plot of element.querySelectorAll('[data-plotly]'))
      plot.replaceWith(plot.dataset.plotly);
    for (const name of ['open', 'data-in-use', 'aria-invalid'])
      for (const node of element.querySelectorAll(`[${name}]`)) node.removeAttribute(name);
    // A screenshot leaves an empty style attribute on each input.
    for (const node of element.querySelectorAll('[style=""]')) node.removeAttribute('style');
    return element;
  };
  const mismatches = [];
  for (const [kind, contents] of [['region', frame.regions], ['slot', frame.slots]])
    for (const [name, html] of Object.entries(contents)) {
      if (name === 'notices') continue;
      const actual = document.querySelector(`[data-${kind}="${name}"]`)?.cloneNode(true);
      const expected = actual && Object.assign(actual.cloneNode(), {innerHTML: html});
      if (!actual || !normalize(actual).isEqualNode(normalize(expected))) mismatches.push(name);
    }
  for (const input of document.querySelectorAll('.ldaviz input[name]:not([data-in-use])'))
    if (input.value !== input.getAttribute('value')) mismatches.push(`input ${input.name}`);
  for (const plot of document.querySelectorAll('[data-plotly]:not(:has(.main-svg))'))
    if (plot.getBoundingClientRect().top < innerHeight * 0.7) mismatches.push('plotly');
  return mismatches.length ? `mismatch: ${mismatches.join(', ')}` : '';
}"""


class PlaywrightClient:
    """Operates the app at `url`. `errors` collects script errors and requests to other hosts."""

    def __init__(self, page, url):
        self.page, self.url, self.errors = page, url, []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._record_console_error)
        page.on("request", self._record_external_request)

    def _record_console_error(self, message):
        # On a deep link, Streamlit first probes /<page>/_stcore/… to find its base path.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.errors.append(message.text)

    def _record_external_request(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.errors.append(f"requested {request.url}")

    @property
    def link(self):
        return self.page.evaluate("location.href").removeprefix(f"{self.url}/")

    @property
    def path(self):
        return split_link(self.link)[0]

    @property
    def query(self):
        return split_link(self.link)[1]

    def open_link(self, link):
        self.page.goto(f"{self.url}/{link}")
        return self.wait_until_synchronized()

    def get_slot(self, name):
        return self.page.locator(f'[data-slot="{name}"]')

    def click_button(self, label):
        """Click the first visible button, switch or menu whose text contains `label`."""
        page = self.page
        named = page.get_by_role("button", name=label).or_(page.get_by_role("switch", name=label))
        named.or_(page.locator("summary", has_text=label)).filter(visible=True).first.click()

    def click_menu_item(self, *labels):
        """Open the lecturer's menu, and click each of `labels` in turn."""
        menu = self.page.locator("[data-region=menu] > details")
        if menu.get_attribute("open") is None:
            menu.locator("summary").first.click()
        for label in labels:
            menu.locator("a, button, summary").filter(has_text=label, visible=True).first.click()

    def navigate_to(self, name):
        """Click the navigation's link to the page `name`, opening its menu if it is in one."""
        link = self.page.locator("nav a").filter(has_text=name).first
        if not link.is_visible():
            link.locator("xpath=ancestor::details/summary").click()
        link.click()

    def get_slider(self, name):
        return self.page.locator(f"input[type=range][name={name}]")

    def get_slider_value(self, name):
        return float(self.get_slider(name).get_attribute("aria-valuetext"))

    def hold_slider(self, name, *fractions):
        """Press the slider at the first of `fractions`, and drag it through the others."""
        self.page.mouse.move(*get_slider_point(self.page, name, fractions[0]))
        self.page.mouse.down()
        for fraction in fractions[1:]:
            self.page.mouse.move(*get_slider_point(self.page, name, fraction), steps=3)

    def drag_slider(self, name, *fractions):
        self.hold_slider(name, *fractions)
        self.page.mouse.up()

    def upload_file(self, name, content):
        """Choose a file, and wait until the server has accepted or rejected it."""
        data = content.encode() if isinstance(content, str) else content
        file = {"name": name, "mimeType": "text/plain", "buffer": data}
        self.page.locator("input[data-upload]").set_input_files(file)
        self.page.wait_for_function(
            "!document.querySelector('[data-region=status]').innerText.endsWith('…')"
        )

    def wait_until_synchronized(self, timeout_seconds=30, **held_sliders):
        """Wait until the page matches its address in two consecutive checks.

        `held_sliders` are the values of the sliders in mid-drag, which the address lacks.
        """
        deadline, match_count = time.monotonic() + timeout_seconds, 0
        while match_count < 2:
            self.page.wait_for_timeout(60)
            mismatch = self.page.evaluate(FIND_MISMATCH, [self.url, urlencode(held_sliders)])
            match_count = 0 if mismatch else match_count + 1
            assert not self.errors, self.errors
            assert not mismatch or time.monotonic() < deadline, f"{self.page.url}: {mismatch}"
        return self
