"""Helpers for the page Your data, without a server."""

import csv
import io
import json
import re
import zipfile

import pandas as pd

from ldaviz.screens.your_data.examples import build_letters
from tests.support.rendering import RenderedPage

LETTERS = build_letters().data
LETTER_ROWS = list(csv.DictReader(io.StringIO(LETTERS.decode())))
FIRST_LETTERS = b"".join(LETTERS.splitlines(keepends=True)[:41])


def upload_file(content, name="text.csv", page=None):
    return (page or RenderedPage("your-data")).upload_files({name: content})


def list_topics(page):
    """Return each listed topic's name and top words, by its number."""
    items = page.apply_change(part="topics").get_slot("topics").find_all("li")
    return {int(item.find_all(".topic")[0].text): item.find_all("bdi")[0].text for item in items}


def list_words(page):
    return [item.text for item in page.get_slot("words").find_all("li")]


def get_model(page):
    return page.screen.create_task_graph().get_model()


def get_plot_traces(page, slot):
    return json.loads(page.get_slot(slot).find_all("[data-plotly]")[0]["data-plotly"])["data"]


def list_tooltips(page, slot):
    texts = get_plot_traces(page, slot)[0]["hovertext"]
    return [re.sub("</?b>", "", text).split("<br>") for text in texts]


def extract_zip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def build_zip(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def read_table(files, name, **options):
    return pd.read_csv(io.BytesIO(files[name]), keep_default_na=False, **options)
