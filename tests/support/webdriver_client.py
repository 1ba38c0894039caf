"""A client through WebDriver, since Playwright drives only its own Firefox and WebKit builds."""

import base64
import os
import shutil
import time
from pathlib import Path
from urllib.parse import urlencode

from selenium import webdriver
from selenium.webdriver.common.by import By

from ldaviz.scenes.link import split_link
from tests.support.playwright_client import FIND_MISMATCH

SCREENSHOT_DIRECTORY = Path(__file__).parents[2] / ".pytest_cache" / "screenshots"
DRIVER_PATHS = {
    "firefox": shutil.which("geckodriver"),
    "webkit": shutil.which("WebKitWebDriver"),
    "chromium": shutil.which("chromedriver"),
}

_RECORD_ERRORS = """() => {
  window.errors = [];
  addEventListener('error', (event) => errors.push(event.message));
  addEventListener('unhandledrejection', (event) => errors.push(String(event.reason)));
}"""
# WebKit would ask where to save a file, in a window that WebDriver cannot reach.
_INTERCEPT_DOWNLOAD = """() => {
  window.download = null;
  HTMLAnchorElement.prototype.click = async function () {
    const reader = new FileReader();
    reader.onload = () => (window.download = reader.result.split(',')[1]);
    reader.readAsDataURL(await (await fetch(this.href)).blob());
  };
}"""
_FIND_CONTROL = """(label) => [...document.querySelectorAll('button, summary, a')].find((control) =>
  control.checkVisibility() && `${control.innerText} ${control.ariaLabel}`.includes(label))"""


def launch_driver(name):
    """Return a driver whose viewport is 1280×720."""
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        options.binary_location = os.environ.get("FIREFOX") or shutil.which("firefox")
        driver = webdriver.Firefox(options, webdriver.FirefoxService(DRIVER_PATHS[name]))
    elif name == "chromium":
        options = webdriver.ChromeOptions()
        options.add_argument("--headless")
        options.add_argument("--no-sandbox")  # as Playwright starts it, for containers
        options.binary_location = shutil.which("chromium")
        driver = webdriver.Chrome(options, webdriver.ChromeService(DRIVER_PATHS[name]))
    else:
        driver = webdriver.WebKitGTK(service=webdriver.WebKitGTKService(DRIVER_PATHS[name]))
    driver.implicitly_wait(20)
    driver.set_window_size(1280, 720)
    time.sleep(1)  # WebKit responds before its window has that size
    width, height = driver.execute_script("return [innerWidth, innerHeight]")
    driver.set_window_size(2 * 1280 - width, 2 * 720 - height)
    return driver


class WebDriverClient:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def run_script(self, function, *arguments):
        return self.driver.execute_script(f"return ({function})(...arguments)", *arguments)

    def wait_until(self, function, *arguments):
        """Return the first truthy result of the JavaScript `function`."""
        deadline = time.monotonic() + 30
        while not (result := self.run_script(function, *arguments)):
            assert time.monotonic() < deadline, (function, self.run_script("() => window.errors"))
            time.sleep(0.05)
        return result

    @property
    def query(self):
        return split_link(self.run_script("() => location.href"))[1]

    def find_element(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def open_link(self, link):
        self.driver.get(f"{self.url}/{link}")
        self.run_script(_RECORD_ERRORS)
        return self.wait_until_synchronized()

    def open_link_on_phone(self, link):
        self.driver.get(f"{self.url}/_stcore/health")
        self.open_narrow_iframe(f"{self.url}/{link}")
        return self.wait_until_synchronized()

    def open_narrow_iframe(self, url):
        """Open `url` 390 px wide, which is narrower than either browser's minimum window."""
        iframe = f'<iframe src="{url}" style="width: 390px; height: 720px; border: 0"></iframe>'
        self.run_script("(iframe) => { document.body.innerHTML = iframe }", iframe)
        self.driver.switch_to.frame(self.find_element("iframe"))
        self.find_element(".ldaviz")
        self.run_script(_RECORD_ERRORS)

    def click_button(self, label):
        """Click the first visible control whose text or accessible name contains `label`."""
        self.wait_until(_FIND_CONTROL, label).click()
        return self

    def send_keys(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def hold_slider(self, selector, *fractions):
        """Press the slider at the first of `fractions`, and drag it through the others."""
        slider, actions = self.find_element(selector), webdriver.ActionChains(self.driver)
        first, *others = (int(slider.rect["width"] * (fraction - 0.5)) for fraction in fractions)
        actions.move_to_element_with_offset(slider, first, 0).click_and_hold()
        for offset in others:
            actions.move_to_element_with_offset(slider, offset, 0)
        actions.perform()

    def release_pointer(self):
        webdriver.ActionChains(self.driver).release().perform()

    def download_file(self, label):
        """Return the bytes that the control with `label` downloads."""
        self.run_script(_INTERCEPT_DOWNLOAD)
        return base64.b64decode(self.click_button(label).wait_until("() => window.download"))

    def wait_until_synchronized(self, **held_sliders):
        """See `PlaywrightClient.wait_until_synchronized`."""
        deadline, match_count = time.monotonic() + 60, 0
        while match_count < 2:
            time.sleep(0.1)
            mismatch = self.run_script(FIND_MISMATCH, [self.url, urlencode(held_sliders)])
            match_count = 0 if mismatch else match_count + 1
            errors = self.run_script("() => window.errors")
            assert not errors, errors
            assert not mismatch or time.monotonic() < deadline, mismatch
        return self

    def save_artifact(self, name, content=None):
        """Write `content`, by default a screenshot, to SCREENSHOT_DIRECTORY for inspection."""
        SCREENSHOT_DIRECTORY.mkdir(parents=True, exist_ok=True)
        self.run_script("() => document.getAnimations().forEach((motion) => motion.finish())")
        self.run_script(
            "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        path = SCREENSHOT_DIRECTORY / f"{self.driver.name.replace('MiniBrowser', 'webkit')}-{name}"
        path.write_bytes(content or self.driver.get_screenshot_as_png())
