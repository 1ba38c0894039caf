"""The app as installed from its wheel, without the checkout."""

import sys
import zipfile

from hatchling.build import build_wheel

from ldaviz.screens import SITE
from tests.support import harness


def test_wheel_serves_every_page_with_its_config(create_client, tmp_path, monkeypatch):
    monkeypatch.chdir(harness.APP.parent)
    with zipfile.ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        wheel.extractall(tmp_path)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    # `-m` searches the working directory first, so it imports the wheel's copy.
    with harness.run_server(sys.executable, "-m", "ldaviz", cwd=tmp_path) as server:
        client = create_client(server).open_link("full-lda?k=4")
        client.drag_slider("alpha", 0.5, 0.9)
        assert float(client.wait_until_synchronized().query["alpha"]) > 5
        assert not client.page.get_by_text("Deploy").count()
        for screen_class in SITE.screens:
            client.navigate_to(screen_class.name)
            client.page.wait_for_url(f"**/{screen_class.path}?*")
            client.wait_until_synchronized()
    assert (tmp_path / "ldaviz/ui/__pycache__").exists()
