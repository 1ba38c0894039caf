import pytest

from tests.support import harness
from tests.support.playwright_client import PlaywrightClient


@pytest.fixture(scope="package")
def browser():
    if not harness.CHROMIUM:
        pytest.skip("the browser tests need Chromium or Google Chrome on the PATH")
    with harness.launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    path = tmp_path_factory.mktemp("server") / "log"
    with path.open("w") as log, harness.run_streamlit(log=log) as server:
        yield server
    assert "Traceback" not in path.read_text()


@pytest.fixture
def create_client(browser):
    """A factory of clients, each with a separate browser context."""
    contexts = []

    def create_client(server, **options):
        size = {"viewport": {"width": 1280, "height": 720}}
        contexts.append(browser.new_context(**size | options))
        return PlaywrightClient(contexts[-1].new_page(), server.url)

    yield create_client
    for context in contexts:
        context.close()


@pytest.fixture
def client(create_client, server):
    return create_client(server)
