import pytest

from ldaviz.screens.your_data import tasks


@pytest.fixture(autouse=True)
def disable_automatic_stability(request, monkeypatch):
    """Skip the five refits behind every page, except in the tests that name stability."""
    if "stability" not in request.node.name:
        monkeypatch.setattr(tasks, "_MAX_AUTOMATIC_STABILITY_SECONDS", 0)
