"""`Fit`: construction, top words, and inference for new documents."""

from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest

from ldaviz import Fit, InputError, fit, generate, read_corpus
from ldaviz.model.evaluation.coherence import compute_exclusivity
from ldaviz.model.gibbs import coherence
from ldaviz.model.inference.inputs import convert_to_tokens

WORDS = "river fish boat water tax budget money bank".split()
TEXTS = [
    " ".join(document).capitalize() + "."
    for document in generate(300, phi=np.kron(np.eye(2), [1] * 4), vocabulary=WORDS).documents()
]


@pytest.fixture(scope="module")
def text_fit():
    return fit(read_corpus([*TEXTS, *["Salmon river water."] * 9], keep_all=True), 2)


def build_fit(counts, phi):
    tokens, topic_count = convert_to_tokens(counts, "abcde"), len(phi)
    theta, topics = np.full((len(counts), topic_count), 1 / topic_count), tokens.words * 0
    return Fit(tokens.vocabulary, tokens.words, tokens.lengths, phi, theta, topics, 1, 1)


def test_constructor_restores_a_fit_from_plain_values():
    corpus = generate(10)
    result = fit(corpus, sweeps=8, method="variational")
    values = {field.name: np.array(getattr(result, field.name)).tolist() for field in fields(Fit)}
    restored = Fit(**values)
    for name, value in values.items():
        np.testing.assert_array_equal(getattr(restored, name), value)
    assert restored.score(corpus) == result.score(corpus)
    for name in "phi", "theta", "alpha", "topics", "words", "lengths", "elbo_trace":
        assert not getattr(restored, name).flags.writeable
    invalid = {"phi": result.phi * 2, "theta": result.theta[1:], "topics": [0], "method": "em"}
    for name, value in (invalid | {"beta_source": "learned", "elbo_trace": ["a"]}).items():
        with pytest.raises(InputError, match=f"^{name} "):
            replace(result, **{name: value})


def test_lower_relevance_favours_exclusive_words_but_never_unobserved_ones():
    result = build_fit([[60, 25, 5, 10, 0]], [[0.5, 0.35, 0.1, 0.01, 0.04], [0.7, 0.1, 0, 0.2, 0]])
    assert result.top_words() == [list("abcd"), list("adbc")]
    assert result.top_words(2, relevance=0.5) == [list("ba"), list("ad")]
    assert result.top_words(3, relevance=0) == [list("cba"), list("dab")]
    with pytest.raises(InputError, match=r"^relevance "):
        result.top_words(relevance=2)


def test_coherence_is_npmi_over_documents():
    counts = [[3, 1, 0, 1, 1], [1, 1, 0, 0, 1], [0, 0, 1, 2, 0], [0, 0, 1, 0, 1], [0] * 5]
    pairs = np.eye(5)[[0, 0, 0, 0]] + np.eye(5)[[1, 2, 3, 4]]
    npmi_a_e = np.log(0.5 / (0.5 * 0.75)) / -np.log(0.5)
    np.testing.assert_allclose(coherence(build_fit(counts, pairs / 2), 2), [1, -1, 0, npmi_a_e])


def test_exclusivity_is_the_mean_proportion_of_top_words():
    result = build_fit([[1] * 5], [[0.6, 0.4, 0, 0, 0], [0.2, 0, 0.8, 0, 0]])
    np.testing.assert_allclose(compute_exclusivity(result, 2), [(0.75 + 1) / 2, (1 + 0.25) / 2])


def test_perplexity_of_uniform_topics_is_the_vocabulary_size():
    result = build_fit([[1] * 5], np.full((2, 5), 0.2))
    assert result.compute_perplexity([[3, 0, 1, 0, 2]]) == pytest.approx(5)


def test_perplexity_is_the_exponential_of_the_negative_score(text_fit):
    assert text_fit.compute_perplexity(TEXTS) == pytest.approx(np.exp(-text_fit.score(TEXTS)))


def test_transform_is_the_same_alone_in_a_batch_and_for_every_input_type(text_fit):
    text = "Salmon, and more SALMON!"
    batch = [text, *TEXTS[:199]]
    pruned_batch = read_corpus(batch, min_doc_count=3)
    assert "salmon" not in pruned_batch.vocabulary
    expected = text_fit.transform([["salmon", "salmon"]])[0]
    assert expected.argmax() == text_fit.phi[:, text_fit.vocabulary.index("river")].argmax()
    for texts in [text], batch:
        for new in texts, iter(texts), np.array(texts), pd.Series(texts), read_corpus(texts):
            np.testing.assert_array_equal(text_fit.transform(new)[0], expected)
    np.testing.assert_array_equal(text_fit.transform(pruned_batch)[0], expected)


def test_transform_applies_the_stemming_of_the_fit():
    result = fit(read_corpus(TEXTS, language="en", stem=True, keep_all=True), 2)
    expected = result.transform([["tax", "budget"]])
    for new in ["Taxes, budgets"], read_corpus(["Taxes, budgets"]):
        np.testing.assert_array_equal(result.transform(new), expected)


def test_texts_without_known_words_keep_their_rows(text_fit):
    theta = text_fit.transform(pd.Series([None, "", "zebra", "river"]))
    np.testing.assert_allclose(theta[:3], [text_fit.alpha / text_fit.alpha.sum()] * 3)
    np.testing.assert_array_equal(text_fit.transform(["zebra"]), theta[2:3])
    assert text_fit.transform([]).shape == (0, 2)


def test_transform_rejects_a_bare_string(text_fit):
    with pytest.raises(InputError, match="list of strings"):
        text_fit.transform("river fish")


def test_fit_without_preprocessing_accepts_only_unambiguous_strings():
    result = fit(generate(vocabulary=WORDS), sweeps=8)
    expected = result.transform([["tax", "bank"]])
    for new in ["tax bank"], read_corpus(["Tax, bank."]):
        np.testing.assert_array_equal(result.transform(new), expected)
    with pytest.raises(InputError, match=r"'Tax,' is not in the vocabulary.*read_corpus"):
        result.transform(["Tax, bank."])


def test_theta_frame_joins_back_by_index():
    texts = ["river fish boat", None, "tax money bank", "", "fish river", "money tax"]
    frame = pd.DataFrame({"text": texts}, index=list("fbdace"))
    joined = frame.sort_index().join(fit(read_corpus(frame["text"]), 2, 0.1, 0.1).theta_frame)
    topics = joined[[0, 1]].idxmax(axis=1)
    assert topics["f"] == topics["c"] != topics["d"] == topics["e"]
    assert joined.loc[["a", "b"], 0].tolist() == [0.5, 0.5]
    counts = pd.DataFrame([[1, 2], [3, 0]], index=[7, 3])
    assert fit(counts, sweeps=1).theta_frame.index.tolist() == [7, 3]
