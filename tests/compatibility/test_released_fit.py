"""A fit that a release saved still opens in full. Never regenerate the zip."""

from pathlib import Path

import numpy as np
import pytest

from tests.support.your_data import extract_zip, get_model, list_topics, read_table, upload_file

VERSION_1 = Path(__file__).with_name("fit-v1.zip").read_bytes()


@pytest.mark.parametrize("is_saved_again", [False, True])
def test_version_1_fit_opens_with_its_topics_names_and_tokens(is_saved_again):
    page, files = upload_file(VERSION_1, "fit-v1.zip"), extract_zip(VERSION_1)
    if is_saved_again:
        page = upload_file(page.download().data, "fit-v2.zip")
    model, theta = get_model(page), read_table(files, "theta.csv")
    assert list(list_topics(page)) == read_table(files, "topics.csv")["topic"].tolist()
    assert sorted(model.names) == ["", "", "Boats, nets"]
    assert (page.query["drop"], page.query["seed"]) == ("editor", "7")
    assert model.documents.texts == theta["letter"].tolist()
    assert np.allclose(model.fit.theta[:, model.display_order], theta.iloc[:, 5:])
    assert model.documents.documents() == [
        list(words) for _, words in read_table(files, "tokens.csv").groupby("doc")["word"]
    ]
    document = page.apply_change(part="documents").get_slot("document")
    assert "year 2005 district Hilltop" in document.text
    assert len(document.find_all("mark")) == model.fit.lengths[0]


def test_version_1_priors_are_not_called_estimates():
    page = upload_file(VERSION_1, "fit-v1.zip").apply_change(part="how-many")
    assert get_model(page).fit.beta_source == "unknown"
    assert "concentrates" not in page.get_slot("priors").text


def test_version_2_fit_opens_with_its_method_names_and_preprocessing():
    data = Path(__file__).with_name("fit-v2.zip").read_bytes()
    page = upload_file(data, "fit-v2.zip")
    model = get_model(page)
    assert (page.query["method"], sorted(model.names)) == ("variational", ["first", "second"])
    assert np.allclose(
        model.fit.theta[:, model.display_order],
        read_table(extract_zip(data), "theta.csv").iloc[:, -2:],
    )
    # The stemmer maps "floods" to the saved word "flooded".
    assert model.fit.transform(["floods"]).tolist() == model.fit.transform(["flooded"]).tolist()
    assert model.fit.transform(["floods"]).tolist() != model.fit.transform(["zebras"]).tolist()
