"""The main workflows in every browser with a WebDriver. Run by `make other-browsers`.

`LDAVIZ_COMMAND` names an installed `ldaviz` to run in place of the checkout.
"""

import io
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from ldaviz.lessons import library
from ldaviz.screens import SITE
from tests.support import harness
from tests.support.layout_checks import MEASURE_LAYOUT, RENDER_FRAME
from tests.support.lessons import LESSON_V1_PATH
from tests.support.mock_hosts import run_proxy, run_static_site
from tests.support.rendering import RenderedPage
from tests.support.views import VIEWS
from tests.support.webdriver_client import DRIVER_PATHS, WebDriverClient, launch_driver
from tests.support.your_data import LETTERS

COMMAND = os.environ.get("LDAVIZ_COMMAND") or Path(sys.executable).with_name("ldaviz")
GET_FIRST_POINT = "() => document.querySelector('.point')?.getAttribute('transform')"
HAS_POINT_MOVED = f"(before) => ({GET_FIRST_POINT})() !== before"
on_each_device = pytest.mark.parametrize(
    "open_link", [WebDriverClient.open_link, WebDriverClient.open_link_on_phone]
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with harness.run_server(COMMAND, cwd=tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="module", params=DRIVER_PATHS)
def driver(request):
    if not DRIVER_PATHS[request.param]:
        pytest.skip(f"no driver for {request.param} is on the PATH")
    with launch_driver(request.param) as driver:
        yield driver


@pytest.fixture
def client(driver, server):
    return WebDriverClient(driver, server.url)


def test_navigation_reaches_every_page_and_back(client):
    client.open_link("?k=4")
    for screen_class in SITE.screens[1:]:
        link = client.find_element(f'nav a[href^="./{screen_class.path}?"]')
        if menu := client.run_script("(link) => link.closest('details')?.firstChild", link):
            menu.click()
        link.click()
        client.wait_until("(path) => location.pathname === `/${path}`", screen_class.path)
        client.wait_until_synchronized().save_artifact(f"{screen_class.path}.png")
    client.driver.back()
    client.wait_until_synchronized().driver.refresh()
    path = client.wait_until_synchronized().run_script("() => location.pathname")
    assert (path, client.query["k"]) == (f"/{SITE.screens[-2].path}", "4")


@on_each_device
def test_figure_follows_drag(client, open_link):
    before = open_link(client, "varying-mixtures").run_script(GET_FIRST_POINT)
    client.hold_slider("input[name=alpha]", 0.43, 0.6, 0.9)
    value = client.find_element("input[name=alpha]").get_attribute("aria-valuetext")
    assert client.wait_until(HAS_POINT_MOVED, before)
    assert "alpha" not in client.query
    client.release_pointer()
    assert client.wait_until_synchronized().query["alpha"] == value
    client.save_artifact(f"drag-{open_link.__name__}.png")


@on_each_device
def test_no_text_is_clipped_or_overlaps(client, open_link):
    open_link(client, "")
    errors_by_link, is_narrow = {}, open_link is WebDriverClient.open_link_on_phone
    for link in VIEWS:
        client.run_script(RENDER_FRAME, RenderedPage(link, is_narrow=is_narrow).frame)
        client.run_script("() => document.getAnimations().forEach((motion) => motion.finish())")
        errors_by_link[link] = client.run_script(MEASURE_LAYOUT)["errors"]
    assert {link: errors for link, errors in errors_by_link.items() if errors} == {}


def test_play_and_pause(client):
    client.open_link("recover?preset=bars").click_button("Play")
    client.wait_until("() => document.querySelector('.status').textContent.match(/\\d+/)[0] > 5")
    client.send_keys("b")
    assert int(client.wait_until_synchronized().query["sweep"]) > 5
    client.save_artifact("play.png")


def test_held_remote_key_outlasts_history_throttling(client):
    """Safari allows 100 changes of the address in 10 seconds."""
    client.open_link("step-by-step?step=1&show=process").send_keys(Keys.PAGE_DOWN * 250)
    client.wait_until("() => location.search.includes('step=251')")
    client.wait_until_synchronized()


@pytest.mark.parametrize("name", library.BUILT_IN_LESSONS)
def test_lecture_by_clicker(client, name):
    slides = library.load_lesson_file(library.BUILT_IN_LESSONS[name]).slides
    client.open_link(f"lessons?lesson={name}&slide=1")
    for number, slide in enumerate(slides, 1):
        if slide.question:
            client.send_keys(Keys.PAGE_DOWN)
            client.wait_until("() => location.search.includes('vote=')")
        assert client.wait_until_synchronized().query["slide"] == str(number)
        client.save_artifact(f"{name}-{number:02}.png")
        assert client.run_script(MEASURE_LAYOUT)["errors"] == [], number
        if client.run_script("() => document.querySelector('[data-key=play][data-set]')"):
            address = client.run_script("() => location.href")
            client.send_keys("b")
            time.sleep(1.5)
            if client.run_script("() => document.documentElement.hasAttribute('data-playing')"):
                client.send_keys("b")
            assert client.wait_until_synchronized().run_script("() => location.href") != address
        if number < len(slides):
            client.send_keys(Keys.PAGE_DOWN)
            client.wait_until("(next) => location.search.includes(next)", f"slide={number + 1}")


def test_lab_from_upload_to_reopened_fit(client, tmp_path):
    def upload_file(name, content):
        (tmp_path / name).write_bytes(content)
        client.open_link("your-data").find_element("[data-upload]").send_keys(str(tmp_path / name))
        client.wait_until("() => location.search.includes('text_file=')")
        client.wait_until_synchronized()

    def click_and_read(label, slot):
        client.click_button(label).wait_until_synchronized().save_artifact(f"lab-{slot}.png")
        return client.find_element(f"[data-slot={slot}]").get_property("textContent")

    upload_file("letters.csv", LETTERS)
    assert "merged by stem" in click_and_read("Stem", "dropped")
    Select(client.find_element("select[name=method]")).select_by_value("variational")
    assert "stability" in click_and_read("Topics", "topic")
    client.find_element("[data-slot=topic] input").send_keys("Mine" + Keys.ENTER)
    assert "%" in click_and_read("Compare", "comparison")
    client.click_button("Documents").wait_until_synchronized()
    client.find_element("textarea[name=new_text]").send_keys("Herring and zebras")
    assert "zebras" in click_and_read("Classify", "document")
    upload_file("saved.zip", client.download_file("Download"))
    assert "Mine" in click_and_read("Topics", "topics")
    assert client.query["method"] == "variational"


def test_homework_sheet_and_key(client, tmp_path):
    (tmp_path / "roster.csv").write_text("Student ID;Name\n1001;Student A\n1002;Student B\n")
    arguments = ["worksheet", "roster.csv", "--secret", "test", "--out", "homework.zip"]
    subprocess.run([COMMAND, *arguments], cwd=tmp_path, check=True)
    zipfile.ZipFile(tmp_path / "homework.zip").extractall(tmp_path)
    for path in (min(tmp_path.glob("sheets/*.html")), tmp_path / "key.html"):
        client.driver.get(path.as_uri())
        client.wait_until("() => [...document.fonts].some((font) => font.status === 'loaded')")
        client.save_artifact(f"homework-{path.stem}.png")
        assert "Student A" in client.find_element("body").text


def test_upload_behind_proxy_is_fitted_survives_reload_and_downloads(driver, server, tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("boat herring net harbour\nwheat barn plough harvest\n" * 30)
    with run_proxy(server, "/~/+", drops_cookies=True) as proxy:
        client = WebDriverClient(driver, proxy.url).open_link("your-data")
        client.find_element("input[data-upload]").send_keys(str(path))
        client.wait_until("() => location.search.includes('text_file=')")
        client.wait_until_synchronized().driver.refresh()
        client.wait_until_synchronized().save_artifact("upload.png")
        assert "plough" in client.find_element("[data-region=board]").get_property("innerText")
        archive = zipfile.ZipFile(io.BytesIO(client.download_file("Download")))
    assert b"plough" in archive.read("topics.csv")


def test_upload_in_cross_site_iframe(client, tmp_path):
    path = tmp_path / "topics.csv"
    path.write_text("topic,cat,dog\npets,1,1\nroad,0,1\n")
    with run_static_site(tmp_path) as site_url:
        client.driver.get(site_url)
        client.open_narrow_iframe(f"{client.url}/varying-mixtures?tab=edit")
        client.find_element("input[data-upload]").send_keys(str(path))
        client.wait_until("() => location.search.includes('upload=')")
        assert "pets" in client.find_element("[data-slot=heatmap]").get_property("textContent")


@pytest.mark.parametrize("name", ["simplex.png", "simplex.svg", "heatmap.png", "documents.png"])
def test_panel_exports(client, name):
    slot, extension = name.split(".")
    client.open_link("full-lda")
    client.find_element(f"figure:has([data-slot={slot}]) .tools summary").click()
    content = client.download_file(f"Save as {extension.upper()}")
    client.save_artifact(f"saved-{name}", content)
    if extension == "png":
        assert len(Image.open(io.BytesIO(content)).getcolors(2**24)) > 500
    else:
        assert "α = 0.5" in " ".join(ElementTree.fromstring(content).itertext())


@pytest.fixture
def open_published_lesson(client, tmp_path):
    def open_published_lesson(lesson, device):
        path = tmp_path / "lesson.html"
        subprocess.run([COMMAND, "publish", lesson, "--out", path], check=True)
        if device == "phone":  # WebKit loads no local file in an iframe
            client.driver.get(site_url)
            client.open_narrow_iframe(path.name)
        else:
            client.driver.get(path.as_uri())

    with run_static_site(tmp_path) as site_url:
        yield open_published_lesson


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_published_lesson(client, open_published_lesson, device):
    open_published_lesson(LESSON_V1_PATH, device)
    client.click_button("Push them")
    client.wait_until("() => document.body.innerText.includes('Not quite')")
    before = client.run_script(GET_FIRST_POINT)
    client.hold_slider("input[type=range]", 0.5, 0.9)
    client.wait_until(HAS_POINT_MOVED, before)
    client.release_pointer()
    client.save_artifact(f"lesson-{device}.png")
    client.click_button("Next").wait_until("() => location.hash === '#slide=2'")
    client.send_keys(Keys.PAGE_DOWN * 5)
    client.wait_until("() => document.querySelector('h1').innerText === 'Words alone'")


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_published_formula_glossary_and_practice(client, open_published_lesson, device, tmp_path):
    lesson = tmp_path / "lesson.md"
    lesson.write_text(
        "# T\n## S\n[scene](/practice?game=gibbs)\n"
        r"$$\begin{aligned} \mathcal L &= \sum_k \frac{\alpha}{2} \\ &\le \beta \end{aligned}$$"
    )
    open_published_lesson(lesson, device)
    client.wait_until("() => [...document.fonts].some((font) => font.status === 'loaded')")
    client.find_element("input[name=my_chance]").send_keys("100%" + Keys.ENTER)
    client.wait_until("() => document.body.innerText.includes('Not quite')")
    client.save_artifact(f"lesson-practice-{device}.png")
    assert client.run_script(
        "() => [...document.querySelectorAll('.slide .formula')]"
        ".every((formula) => formula.scrollWidth <= formula.clientWidth + 1)"
    )
    client.click_button("Glossary")
    client.wait_until("() => document.querySelector('#glossary').checkVisibility()")
