"""Record a drag of α in the real app, for the README: `make animation`."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from tests.support.harness import get_slider_point, launch_chromium, run_streamlit

OUTPUT_PATH = Path(__file__).with_name("alpha.webp")
VIEWPORT = {"width": 1280, "height": 720}


def main() -> None:
    frames = []
    with run_streamlit() as server, launch_chromium() as browser:
        page = browser.new_page(viewport=VIEWPORT)
        page.goto(f"{server.url}/varying-mixtures?docs=200")
        page.wait_for_selector(".point")
        page.mouse.move(*get_slider_point(page, "alpha", 0.42))
        page.mouse.down()
        for fraction in 0.5 - 0.42 * np.cos(np.linspace(0, np.pi, 30)):
            page.mouse.move(*get_slider_point(page, "alpha", fraction))
            page.wait_for_timeout(300)
            frames.append(Image.open(BytesIO(page.screenshot())))
    first, *rest = frames + frames[-2:0:-1]
    first.save(OUTPUT_PATH, save_all=True, append_images=rest, duration=100, quality=60, method=6)


if __name__ == "__main__":
    main()
