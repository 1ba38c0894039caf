"""A seeded random walk over all pages. WALK_ACTIONS sets its length, and WALK_SEED its seed."""

import os
import random
from contextlib import suppress

from ldaviz.screens import SITE

FILES = {
    "topics.csv": "topic,cat,dog,<b>,$5\npets,5,4,1,0\nodd,0,1,2,7\n",
    "labelled.csv": "doc;word;topic\n1;🐶;a\n1;🚗;b\n2;🚗;b\n2;NA;c\n3;🐶;d\n",
    "text.txt": "red green blue\n\ngreen green leaf\nblue sea sea\n",
    "broken.csv": "\0\0",
}


class NoTargetError(Exception):
    """The page has no element for the chosen action."""


class RandomWalk:
    def __init__(self, client, seed):
        self.client, self.page, self.random = client, client.page, random.Random(seed)

    def pick_element(self, selector):
        elements = self.page.locator(selector).filter(visible=True)
        if not elements.count():
            raise NoTargetError
        return elements.nth(self.random.randrange(elements.count()))

    def drag_slider(self):
        name = self.pick_element(".slider input").get_attribute("name")
        fractions = [self.random.uniform(0.01, 0.99) for _ in range(self.random.randint(1, 3))]
        self.client.drag_slider(name, *fractions)
        for _ in range(self.random.choice([0, 0, 2])):
            self.page.keyboard.press("ArrowRight")

    def switch_page(self):
        self.page.evaluate(
            """path => [...document.querySelectorAll('nav a')]
              .find(link => new URL(link.href).pathname === `/${path}`)?.click()""",
            self.random.choice(SITE.screens).path,
        )

    def switch_tab(self):
        self.pick_element(".tabs button").click()

    def click_button(self):
        self.pick_element("button[data-set]:not([data-play]), .ldaviz a[href^='./']").click()

    def click_menu_item(self):
        self.pick_element(".ldaviz details[name]:not([open]) > summary").click()
        with suppress(NoTargetError):
            self.pick_element("details[open] [name=submenu]:not([open]) > summary").click()
        with suppress(NoTargetError):
            self.pick_element("details[name][open] :is(a[href^='./'], [data-set])").click()
        self.page.keyboard.press("Escape")

    def interrupt_playback(self):
        self.pick_element("[data-play][data-set]").click()
        self.page.wait_for_timeout(self.random.randint(0, 600))
        actions = [self.switch_tab, self.click_button, self.drag_slider, self.navigate_back]
        with suppress(NoTargetError):
            self.random.choice(actions)()
        self.page.evaluate("document.querySelector('[data-playing] [data-play]')?.click()")

    def click_mark(self):
        self.pick_element("[data-slot] :is([data-set], [data-topic])").dispatch_event("click")

    def type_text(self):
        text_input = self.pick_element(".ldaviz input[name]:not([type=range])")
        text_input.fill(self.random.choice(["🍎🍌🍇", "a <i> b&c", "7", "1/2", "-1", ""]))
        text_input.press("Enter")

    def upload_file(self):
        self.pick_element("input[data-upload]")
        self.client.upload_file(*self.random.choice(list(FILES.items())))

    def navigate_back(self):
        if not self.page.evaluate("navigation.currentEntry.index"):
            raise NoTargetError
        self.page.go_back()

    def reload_page(self):
        self.page.reload()


ACTION_WEIGHTS = {
    RandomWalk.drag_slider: 6,
    RandomWalk.switch_page: 4,
    RandomWalk.switch_tab: 5,
    RandomWalk.click_button: 4,
    RandomWalk.click_menu_item: 2,
    RandomWalk.interrupt_playback: 4,
    RandomWalk.click_mark: 2,
    RandomWalk.type_text: 5,
    RandomWalk.upload_file: 6,
    RandomWalk.navigate_back: 2,
    RandomWalk.reload_page: 1,
}


def test_address_controls_and_figures_agree_after_each_random_action(client):
    seed = int(os.environ.get("WALK_SEED", 0))
    walk, action_count = RandomWalk(client.open_link("fixed-mixtures?tab=edit"), seed), 0
    while action_count < int(os.environ.get("WALK_ACTIONS", 25)):
        [action] = walk.random.choices(list(ACTION_WEIGHTS), list(ACTION_WEIGHTS.values()))
        with suppress(NoTargetError):
            action(walk)
            action_count += 1
            print(action_count, action.__name__, "at", client.page.url)
            client.wait_until_synchronized(timeout_seconds=60)
