"""Lessons in Chromium: the editor, the stored draft, slide layout, and the published file."""

import json
import re

import pytest
from playwright.sync_api import expect

from ldaviz import cli
from ldaviz.lessons import library
from ldaviz.screens import SITE
from ldaviz.server.upload_store import UploadStore
from tests.support import harness
from tests.support.lessons import DRAFT_V1_PATH, LESSON_V1_PATH

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
WIDE_CONTENT = r"""# Wide content

## Formulas
[scene](/varying-mixtures?show=simplex&move=none)

$$p(z_i = k \mid \mathbf{z}_{-i}, \mathbf{w}) \propto (n_{dk}^{-i} + \alpha) \times
\frac{n_{kw}^{-i} + \beta}{n_k^{-i} + V\beta}$$

$$\begin{aligned} \mathcal{L}(q) &= \mathbb{E}_q[\log p(\theta, \mathbf{z}, \mathbf{w} \mid \alpha,
\beta)] - \mathbb{E}_q[\log q(\theta, \mathbf{z})] \\ &\le \log p(\mathbf{w}) \end{aligned}$$

```
model = LatentDirichletAllocation(n_components=20,doc_topic_prior=0.1,topic_word_prior=0.01).fit(X)
```
"""
# The formulas, code blocks and images that extend past the slide's text or past the window.
FIND_CLIPPED = """() => [...document.querySelectorAll('.slide-text :is(math, pre, img, table)')]
  .filter((element) => {
    const box = element.getBoundingClientRect();
    const text = element.closest('.slide-text').getBoundingClientRect();
    return box.left < text.left - 1 || box.right > Math.min(text.right, innerWidth) + 1
      || element.scrollWidth > element.clientWidth + 2;
  }).map((element) => element.textContent)"""


def open_editor(client):
    page = client.open_link("lessons?writing=1").page
    page.locator("input[type=file]").set_input_files(LESSON_V1_PATH)
    expect(page.locator(".outline li")).to_have_count(5)
    return page


@pytest.fixture
def open_published(browser, tmp_path):
    """A function that publishes Markdown and opens it offline. Any error or request fails."""
    contexts, errors = [], []

    def record_request(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            errors.append(request.url)

    def open_published(markdown, **options):
        (tmp_path / "lesson.md").write_text(markdown, "utf-8")
        cli.main(["publish", str(tmp_path / "lesson.md"), "--out", str(tmp_path / "lesson.html")])
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: errors.append(message.text))
        page.on("request", record_request)
        page.goto((tmp_path / "lesson.html").as_uri())
        expect(page.locator(".slide-text")).to_be_visible()
        return page

    yield open_published
    for context in contexts:
        context.close()
    assert errors == []


def test_draft_persists_in_the_browser_and_plays_by_keyboard(client):
    page = open_editor(client)
    page.get_by_label("Caption").fill("")
    page.keyboard.type("Typed quickly, **b**.")
    page.get_by_role("button", name="2. The slider").click()
    expect(page.get_by_label("Caption")).to_have_value(r"And a large $\beta$?")
    with page.expect_download() as download:
        client.click_button("Download the lesson")
    assert "\nTyped quickly, **b**.\n" in download.value.path().read_text("utf-8")

    page.context.clear_cookies()  # detaches the server's copy of the draft
    page.evaluate("localStorage.removeItem('ldaviz-client-token')")
    client.open_link("?lesson=my.draft")
    expect(page.get_by_text("Typed quickly, b.")).to_be_visible()
    for key in ("PageDown", "ArrowRight", "PageDown"):
        page.keyboard.press(key)
    assert client.wait_until_synchronized().get_slider_value("beta") == 100
    client.drag_slider("beta", 0.98, 0.5)
    client.wait_until_synchronized()
    assert float(client.query["beta"]) == client.get_slider_value("beta") < 5
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    client.wait_until_synchronized().page.get_by_role("button", name="Step", exact=True).click()
    assert (client.wait_until_synchronized().query["slide"], client.query["step"]) == ("4", "6")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".slide-text math")).to_be_visible()


def test_draft_stored_by_version_2_opens_with_its_pending_edit(client):
    storage = json.loads(DRAFT_V1_PATH.read_text("utf-8"))
    page = client.open_link("lessons").page
    page.evaluate("(items) => Object.assign(localStorage, items)", storage)
    client.open_link("lessons?writing=1")
    expect(page.get_by_label("The lesson’s title")).to_have_value("Week 1: α & 🐢")
    expect(page.get_by_label("Title", exact=True)).to_have_value("Typed while offline")


def test_double_click_deletes_one_slide(client):
    page = open_editor(client)
    for click_count in (1, 2):
        page.get_by_role("button", name="Delete").hover()
        page.mouse.down(click_count=click_count)
        page.mouse.up(click_count=click_count)
        client.wait_until_synchronized()
        expect(page.locator(".outline li")).to_have_count(4)


@pytest.mark.parametrize("interval_ms", [0, 300])
def test_each_rapid_click_on_earlier_moves_the_slide(client, interval_ms):
    page = open_editor(client)
    page.get_by_role("button", name="5. Words alone").click()
    client.wait_until_synchronized().page.get_by_role("button", name="Earlier").hover()
    for click_count in (1, 2, 3):
        page.mouse.down(click_count=click_count)
        page.mouse.up(click_count=click_count)
        page.wait_for_timeout(interval_ms)
    expect(page.locator(".outline li").nth(1)).to_have_text("2. Words alone")


def test_text_typed_while_the_server_is_down_is_saved(create_client):
    with harness.run_streamlit() as server:
        page = open_editor(create_client(server))
        page.get_by_label("Title", exact=True).clear()
        page.evaluate("addEventListener('focusout', () => (window.hasLostFocus = true))")
    page.wait_for_function("window.hasLostFocus")  # to Streamlit's dialog about the connection
    page.keyboard.type("Typed offline.")
    page.get_by_label("Caption").fill("This too.")
    new_tab = page.context.new_page()
    page.close()
    with harness.run_streamlit(port=server.port):
        new_tab.goto(f"{server.url}/?lesson=my.draft")
        text = new_tab.locator(".slide-text")
        expect(text).to_contain_text("Typed offline. This too.", timeout=30_000)


@pytest.mark.parametrize("name", library.BUILT_IN_LESSONS)
def test_built_in_slides_fit_a_projector(client, name):
    page = client.open_link(f"?lesson={name}").page
    slides = library.load_lesson_file(library.BUILT_IN_LESSONS[name]).slides
    for number, slide in enumerate(slides, 1):
        page.get_by_text(f"{number} of {len(slides)}", exact=True).wait_for()
        if slide.question:
            page.keyboard.press("PageDown")
            page.locator(".reason").wait_for()
        page.evaluate("document.fonts.ready")
        assert page.evaluate(FIND_CLIPPED) == [], slide.title
        assert page.locator(".slide").bounding_box()["height"] <= 721, slide.title
        page.keyboard.press("PageDown")


def test_published_file_works_on_a_phone_and_prints(open_published):
    page = open_published(LESSON_V1_PATH.read_text("utf-8"), **PHONE)
    page.get_by_role("button", name="Push them").tap()
    expect(page.get_by_text("Not quite")).to_be_visible()
    transform = page.locator(".point").first.get_attribute("transform")
    page.get_by_role("slider").press("End")
    expect(page.locator(".point").first).not_to_have_attribute("transform", transform)

    session = page.context.new_cdp_session(page)
    for event_type, xs in (("touchStart", [330]), ("touchMove", [100]), ("touchEnd", [])):
        points = [{"x": x, "y": 30} for x in xs]
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
    expect(page.get_by_role("heading")).to_have_text("The slider moves itself")
    page.evaluate("location.hash = 'slide=4'")
    position = page.get_by_label("Playback position")
    page.get_by_role("button", name="Step", exact=True).tap()
    expect(position).to_have_value("1")
    page.keyboard.press("b")
    expect(position).to_have_value(re.compile(r"^[3-9]|\d\d"))
    page.keyboard.press("b")

    page.get_by_role("button", name="Glossary").tap()
    expect(page.get_by_role("heading", name="simplex")).to_be_visible()
    page.get_by_role("button", name="Close").tap()
    expect(page.get_by_text("It is flat.")).to_have_count(0)
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) >= 2  # the slides, then the answers
    expect(page.get_by_text("It is flat.")).to_be_hidden()
    page.emulate_media(media="print")
    expect(page.get_by_text("It is flat.")).to_be_visible()


def test_published_practice_checks_typed_answers(open_published):
    page = open_published("# T\n## S\n[scene](/practice?game=word&seed=1)")
    answer_box, verdict = page.get_by_label("Your answer"), page.locator(".verdict")
    screen = SITE.resolve_link("practice?game=word&seed=1", UploadStore()).screen
    low, high = screen.get_answer_space().accepted_interval

    answer_box.fill("42 percent")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("alert")).to_contain_text("Type a probability")
    answer_box.fill(f"{(low + high) / 200:.3f}")
    answer_box.press("Enter")
    expect(verdict).to_contain_text("Right")
    expect(answer_box).to_have_value(f"{(low + high) / 200:.3f}")

    page.get_by_role("button", name="Next round").click()
    expect(page.get_by_text("Round 2 of 5")).to_be_visible()
    expect(answer_box).to_have_value("")
    answer_box.fill("100%")
    page.get_by_role("button", name="Check").click()
    expect(verdict).to_contain_text("Not quite")


@pytest.mark.parametrize("options", [{"viewport": {"width": 1280, "height": 720}}, PHONE])
def test_wide_formulas_and_code_are_whole(open_published, options):
    page = open_published(WIDE_CONTENT, **options)
    page.evaluate("document.fonts.ready")
    assert page.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"]
    assert page.evaluate(FIND_CLIPPED) == []
    sizes = page.locator(".slide-text math").evaluate_all(
        "(elements) => elements.map((element) => parseFloat(getComputedStyle(element).fontSize))"
    )
    assert min(sizes) >= (13 if options is PHONE else 20)


def test_published_image_and_k_curve_are_legible_on_a_phone(open_published, tmp_path):
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9"/>'
    )
    link = "how-many-topics?docs=20&tried=3&show=curves&move=none"
    page = open_published(f"# T\n## S\n[scene](/{link})\n![A plot](a.svg)", **PHONE)
    expect(page.get_by_alt_text("A plot")).to_have_js_property("naturalWidth", 900)
    assert page.evaluate(FIND_CLIPPED) == []
    labels = page.locator("[data-slot=curves] .cartesianlayer text")
    expect(labels.first).to_be_visible()
    assert min(label.bounding_box()["height"] for label in labels.all()) >= 12
