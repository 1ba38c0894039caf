"""The Python lab of docs/your-data.md runs as written."""

import re
from pathlib import Path

from tests.support.your_data import LETTERS, get_model, upload_file

MANUAL = Path(__file__).parents[2] / "docs" / "your-data.md"


def test_lab_ends_in_a_zip_that_the_page_opens(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("letters.csv").write_bytes(LETTERS)
    (code,), variables = re.findall(r"```py\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL), {}
    exec(code, variables)
    model = get_model(upload_file(Path("topics.zip").read_bytes(), "topics.zip"))
    assert len(model.names) == len(variables["stability"]) == 8
    assert len(variables["prevalence"]) == 4 * 8
    assert "river" in model.summary.top_words[variables["theta"].argmax()]
