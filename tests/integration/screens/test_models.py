"""The four model pages, and the start page that shares their panels."""

import io
import json
import zipfile

import numpy as np
import pytest

import ldaviz
from ldaviz.formats.scene_file import read_scene_bytes
from ldaviz.model.generating.sampler import Sampler
from ldaviz.scenes.presets import PRESETS
from ldaviz.screens.models import MODEL_SCREENS
from tests.support.rendering import RenderedPage

PATHS = [screen_class.path for screen_class in MODEL_SCREENS]


def read_documents(slot):
    rows = slot.find_all(".document")
    return [[token.text for token in row.find_all(".token")] for row in rows]


def read_topic_indices(elements):
    return [int(element["data-topic"]) - 1 for element in elements]


def read_heatmap(slot):
    return np.array([row["data-cells"].split() for row in slot.find_all("[data-cells]")], float)


def read_plotly_traces(page, name):
    (element,) = page.get_slot(name).find_all("[data-plotly]")
    return json.loads(element["data-plotly"])["data"]


@pytest.mark.parametrize("doc", [1, 38])
def test_page_shows_the_corpus_of_its_link(doc):
    page = RenderedPage(f"full-lda?k=4&alpha=0.33&beta=10.0&xi=7.5&docs=40&v=9&seed=5&doc={doc}")
    corpus = ldaviz.generate(40, 4, 9, alpha=0.33, beta=10, xi=7.5, seed=5)
    documents, simplex = page.get_slot("documents"), page.get_slot("simplex")
    docs = [int(element.text) - 1 for element in documents.find_all(".number")]
    assert doc - 1 in docs
    assert read_documents(documents) == [corpus.documents()[index] for index in docs]
    expected_topics = corpus.part(docs[0], docs[-1] + 1).topics.tolist()
    assert read_topic_indices(documents.find_all(".token")) == expected_topics
    assert read_topic_indices(simplex.find_all(".point")) == corpus.theta.argmax(axis=1).tolist()
    assert f"doc {doc}" in simplex.text


@pytest.mark.parametrize(
    "query", ["alpha=0", "alpha=nan", "k=2.5", "docs=", "tab=x", "pin=k%3D0", "format=pdf"]
)
def test_invalid_link_value_gets_a_notice_and_the_default(query):
    page = RenderedPage(f"full-lda?seed=3&{query}")
    assert f"{query.partition('=')[0]} must be" in page.notices
    assert page.link == "full-lda?seed=3"


def test_invalid_change_is_rejected_with_a_notice():
    page = RenderedPage("full-lda?seed=3").apply_change(seed=-1)
    assert "seed must be" in page.notices
    assert page.click_button("New draw").link == "full-lda?seed=4"


@pytest.mark.parametrize(
    ("path", "expected"), list(zip(PATHS[1:], ["lengths", "simplex", "heatmap"], strict=True))
)
def test_new_variable_has_the_largest_figure(path, expected):
    page = RenderedPage(path)
    areas = {
        name: np.prod([float(value) for value in svg["viewbox"].split()[2:]])
        for name in page.frame["slots"]
        for svg in page.get_slot(name).find_all("svg")
    }
    assert max(areas, key=areas.get) == expected


@pytest.mark.parametrize(
    ("path", "priors"), list(zip(PATHS, [set(), set(), {"alpha"}, {"alpha", "beta"}], strict=True))
)
def test_inactive_prior_has_a_note_instead_of_a_slider(path, priors):
    page = RenderedPage(path)
    assert page.sliders.keys() & {"alpha", "beta"} == priors
    assert ("Model 3 adds α" in page.text) == ("alpha" not in priors)
    assert ("Model 4 adds β" in page.text) == ("beta" not in priors)
    assert page.get_slot("process").text.count("Dirichlet") == len(priors)


@pytest.mark.parametrize("model", [1, 2, 3, 4])
def test_navigation_propagates_the_model_and_the_scene(model):
    page = RenderedPage(f"{PATHS[model - 1]}?k=5").click_button("Step by step")
    assert (page.screen.scene.model, page.screen.scene.k) == (model, 5)
    assert page.click_button("Priors").click_button("Recover").screen.scene.model == model


def test_parameters_survive_a_page_that_does_not_use_them():
    link = "full-lda?beta=3&grouped=1"
    assert RenderedPage(link).click_button("Priors").click_button("4 Full").link == link


@pytest.mark.parametrize("name", PRESETS)
def test_preset_opens_its_page_with_its_instruction(name):
    preset = PRESETS[name]
    page = RenderedPage("fixed-mixtures?k=7&show=heatmap").click_button(preset.title)
    assert (page.path, page.query["preset"]) == (preset.page or "fixed-mixtures", name)
    assert preset.instruction in page.text


@pytest.mark.parametrize("name", ["stuck", "scarce"])
def test_seed_dependent_instruction_disappears_with_a_new_seed(name):
    page = RenderedPage(f"{PRESETS[name].page}?preset={name}")
    assert PRESETS[name].instruction in page.text
    assert PRESETS[name].instruction not in page.click_button("New draw").text


def test_presentation_mode_omits_the_description_but_not_the_captions():
    page = RenderedPage("varying-mixtures?present=1")
    assert "draws its own mixture" in RenderedPage("varying-mixtures").text
    assert "draws its own mixture" not in page.text
    assert "Each dot is a document" in page.text
    assert "Each row is a topic" in page.text


def test_pinned_figures_are_constant_and_stored_in_the_link():
    before = RenderedPage("full-lda?k=4").click_button("Pin")
    after = RenderedPage(before.apply_change(beta=3).link)
    assert after.frame["slots"]["pinned-heatmap"] == before.frame["slots"]["heatmap"]
    assert after.frame["slots"]["heatmap"] != before.frame["slots"]["heatmap"]
    assert after.frame["slots"]["pinned-simplex"] == after.frame["slots"]["simplex"]
    assert "β was 0.5, now 3" in after.text
    assert after.click_button("Unpin").link == "full-lda?k=4&beta=3"


def test_pinned_point_selects_the_document_of_the_pinned_scene():
    page = RenderedPage("full-lda").click_button("Pin").apply_change(beta=0.01)
    assert page.get_slot("pinned-simplex").find_all(".point")[6]["data-set"] == "doc=7"
    page = page.apply_change(doc=7)
    assert "doc 7" in page.get_slot("pinned-simplex").text
    assert read_documents(page.get_slot("pinned-documents")) == [ldaviz.generate().documents()[6]]


def test_frequencies_are_counted_from_the_documents():
    disjoint = RenderedPage("varying-length?tab=drawn&v=3&words=a+b+c")
    assert read_heatmap(disjoint.get_slot("drawn")).tolist() == np.eye(3).tolist()
    page, corpus = RenderedPage("full-lda?tab=drawn&v=3"), ldaviz.generate(vocabulary=3)
    frequencies = read_heatmap(page.get_slot("drawn"))
    np.testing.assert_allclose(frequencies, corpus.word_shares(), atol=0.0051)
    bars = [bar["data-tip"].split() for bar in page.get_slot("lengths").find_all("[data-tip]")]
    lengths, counts = np.unique(corpus.lengths, return_counts=True)
    assert [(int(bar[0]), int(bar[2])) for bar in bars] == list(zip(lengths, counts, strict=True))


def test_show_and_move_filter_the_panels_and_controls():
    page = RenderedPage("full-lda?show=simplex,documents&move=alpha,k")
    assert list(page.frame["slots"]) == ["simplex", "documents"]
    assert list(page.sliders) == ["k", "alpha"]
    assert "New draw" not in page.text
    assert "Edit" not in page.text
    assert page.click_button("documents").query["show"] == "simplex"
    assert page.click_button("K").click_button("α").sliders == {}
    assert "none of the panels" in RenderedPage("full-lda?show=simplx").notices


@pytest.mark.parametrize("path", ["varying-mixtures", "full-lda"])
@pytest.mark.parametrize("names", ["simplex,heatmap", "heatmap,simplex"])
def test_first_panel_of_show_is_primary(path, names):
    (panel,) = RenderedPage(f"{path}?show={names}").get_region("board").find_all(".primary")
    assert panel.find_all("[data-slot]")[0]["data-slot"] == names.split(",")[0]


def test_overview_samples_only_the_visible_documents(monkeypatch):
    requested_ranges, sample_documents = [], Sampler.sample_documents

    def record_range(sampler, docs):
        requested_ranges.append(docs)
        return sample_documents(sampler, docs)

    monkeypatch.setattr(Sampler, "sample_documents", record_range)
    RenderedPage("full-lda?k=20&v=100&docs=5000&xi=500&doc=4000")
    assert sum(map(len, requested_ranges)) == 3


@pytest.mark.parametrize("path", ["varying-mixtures", "priors"])
@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_caption_names_the_density_only_if_it_is_drawn(path, k):
    page = RenderedPage(f"{path}?k={k}")
    simplex = page.get_slot("simplex")
    is_drawn = bool(simplex.find_all("image")) or len(simplex.find_all("polygon")) == 2
    assert ("Purple is" in page.text) == is_drawn


@pytest.mark.parametrize("link", ["?", "full-lda?", "priors?", "priors?question=use&", "why-lda?"])
def test_single_topic_warns_that_alpha_has_no_effect(link):
    assert "α has no effect" in RenderedPage(f"{link}k=1").text
    assert "α has no effect" not in RenderedPage(f"{link}k=2").text


@pytest.mark.parametrize(("k", "trace_type"), [(3, "scatterternary"), (4, "scatter3d")])
def test_explore_plots_every_document_with_its_words(k, trace_type):
    page = RenderedPage(f"full-lda?tab=explore&k={k}&docs=300&xi=4")
    points = read_plotly_traces(page, "simplex")[0]
    assert points["type"] == trace_type
    assert points["customdata"] == [f"doc={doc}" for doc in range(1, 301)]
    assert " ".join(ldaviz.generate(300, k, xi=4).documents()[299]) in points["hovertext"][299]
    assert read_plotly_traces(page, "prior")[0]["type"] == "mesh3d"
    assert read_plotly_traces(page, "heatmap")[0]["type"] == "heatmap"


def test_explore_omits_the_prior_and_empty_documents_if_theta_is_fixed():
    page = RenderedPage("varying-length?tab=explore&xi=1")
    assert "prior" not in page.frame["slots"]
    lengths = ldaviz.generate(xi=1).lengths
    expected = [f"doc={doc + 1}" for doc in np.flatnonzero(lengths)]
    assert 0 < len(expected) < len(lengths)
    assert read_plotly_traces(page, "simplex")[0]["customdata"] == expected


def test_explore_handles_a_corpus_without_tokens():
    seed = next(seed for seed in range(50) if not ldaviz.generate(1, xi=1, seed=seed).lengths[0])
    page = RenderedPage(f"varying-length?tab=explore&xi=1&docs=1&seed={seed}")
    assert read_plotly_traces(page, "simplex")[0]["customdata"] == []


def test_edited_cell_updates_the_table_the_heatmap_and_the_documents():
    page = RenderedPage("fixed-mixtures?tab=edit&k=1&v=3&words=a+b+c")
    assert "rescaled" not in page.text
    page = page.apply_change(phi_0_0="0 0 5")
    assert [cell["value"] for cell in page.get_slot("phi-table").find_all("input")] == list("005")
    assert read_heatmap(page.get_slot("heatmap")).tolist() == [[0, 0, 1]]
    assert read_documents(page.get_slot("documents")) == [["c"] * 20] * 3
    assert "rescaled" in page.text
    rejected = page.apply_change(phi_0_2="0")
    assert (rejected.link, "Nothing was changed" in rejected.notices) == (page.link, True)


def test_downloads_follow_the_link():
    page = RenderedPage("full-lda?tab=export&docs=4&seed=78")
    assert read_scene_bytes(page.download("scene").data) == page.screen.scene
    assert "seed=78" in page.get_slot("python").text
    archive = zipfile.ZipFile(io.BytesIO(page.download("corpus").data))
    lines = archive.read("documents.txt").decode().splitlines()
    assert [line.split() for line in lines] == ldaviz.generate(4, seed=78).documents()
    ldac_download = page.click_button("LDA-C").download("corpus")
    assert "documents.ldac" in zipfile.ZipFile(io.BytesIO(ldac_download.data)).namelist()


def test_start_defines_a_topic_before_it_mentions_alpha():
    text = RenderedPage("").get_region("head").text
    assert text.index("A topic gives every word") < text.index("α")


def test_start_mentions_emoji_only_for_the_default_vocabulary():
    assert "emoji" in RenderedPage("").text
    assert "emoji" not in RenderedPage("?words=tea+jam+bun&v=3").text


def test_start_never_rounds_a_positive_proportion_to_zero():
    assert 0 < ldaviz.generate().theta[0, 2] < 0.005
    assert "(.30, .69, <.01)" in RenderedPage("").get_slot("notation").text
