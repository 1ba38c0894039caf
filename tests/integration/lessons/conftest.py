import shutil

import pytest

from ldaviz.lessons import library
from tests.support.lessons import LESSON_V1_PATH


@pytest.fixture
def serve_lesson(tmp_path, monkeypatch):
    """Serve `lesson-v1`, and return a function that serves Markdown as the lesson `custom`."""
    monkeypatch.setenv(library.LESSON_PATH_VARIABLE, str(tmp_path))
    shutil.copy(LESSON_V1_PATH, tmp_path)

    def serve_lesson(markdown):
        (tmp_path / "custom.md").write_text(markdown, "utf-8")
        return tmp_path / "custom.md"

    return serve_lesson
