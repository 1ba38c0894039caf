"""`import_model` on models that the other libraries really fitted."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import tomotopy
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

from ldaviz import InputError, generate, import_model, read_corpus, read_topics
from ldaviz.model.gibbs import coherence, held_out_score
from ldaviz.model.matching import topic_error
from tests.support.gensim_process import run_with_gensim

WORDS = "river fish boat water tax budget money bank unused".split()
PHI = np.array([[4, 3, 2, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 2, 3, 4, 0]]) / 10
CORPUS = generate(200, phi=PHI, alpha=0.2, vocabulary=WORDS)


def assert_recovers_corpus(result):
    assert (result.vocabulary, result.method) == (CORPUS.vocabulary, "imported")
    assert result.documents() == CORPUS.documents()
    assert topic_error(result.phi, PHI) < 0.06
    assert result.score(CORPUS) == pytest.approx(
        held_out_score(PHI, 0.2, CORPUS).per_word, abs=0.03
    )
    np.testing.assert_allclose(result.transform(CORPUS), result.theta)
    assert (coherence(result, 4) > 0).all()


def test_scikit_learn_model_keeps_phi_and_priors():
    model = LatentDirichletAllocation(2, doc_topic_prior=0.2, random_state=0).fit(CORPUS.counts())
    result = import_model(model, CORPUS)
    assert_recovers_corpus(result)
    np.testing.assert_allclose(result.phi * model.components_.sum(1)[:, None], model.components_)
    assert (result.alpha.tolist(), result.beta, result.beta_source) == ([0.2, 0.2], 0.5, "given")
    np.testing.assert_allclose(result.theta, model.transform(CORPUS.counts()), atol=0.02)


def test_vectorizer_vocabulary_is_aligned_by_word():
    vectorizer, texts = CountVectorizer(), list(map(" ".join, CORPUS.documents()))
    counts, words = vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()
    model = LatentDirichletAllocation(2, doc_topic_prior=0.2, random_state=0).fit(counts)
    result = import_model(model, CORPUS, words)
    assert_recovers_corpus(result)
    np.testing.assert_allclose(import_model(model, counts, words).theta, result.theta, atol=1e-3)
    from_text = import_model(model, read_corpus(texts, keep_all=True), words)
    np.testing.assert_allclose(
        from_text.transform(["Tax, BANK!"]), result.transform(["tax bank"]), atol=1e-3
    )


def test_tomotopy_model_is_aligned_by_word():
    model = tomotopy.LDAModel(k=2, seed=0)
    for document in CORPUS.documents():
        model.add_doc(document)
    with pytest.raises(InputError, match="untrained"):
        import_model(model, CORPUS)
    model.train(100, workers=1)
    result = import_model(model, CORPUS)
    assert_recovers_corpus(result)
    np.testing.assert_allclose(result.alpha, model.alpha)


GENSIM_MODEL = """
from gensim.corpora import Dictionary
from gensim.models import LdaModel
dictionary = Dictionary(texts)
bags = list(map(dictionary.doc2bow, texts))
model = LdaModel(bags, 2, dictionary, passes=20, alpha=0.2, eta="auto", random_state=0)
names = "alpha", "eta", "num_terms"
result = model.get_topics(), dict(model.id2word), {n: getattr(model, n) for n in names}, bags
"""


def test_gensim_model_is_aligned_by_word():
    phi, id2word, attributes, bags = run_with_gensim(GENSIM_MODEL, texts=CORPUS.documents())
    model = SimpleNamespace(get_topics=lambda: phi, id2word=id2word, **attributes)
    result = import_model(model, CORPUS)
    assert_recovers_corpus(result)
    for word_id, word in id2word.items():
        assert result.beta[WORDS.index(word)] == model.eta[word_id]
    np.testing.assert_allclose(import_model(model, bags).theta, result.theta, atol=1e-3)


def test_phi_may_be_an_array_a_dataframe_a_file_or_a_corpus(tmp_path):
    frame, path = pd.DataFrame(PHI, columns=WORDS), tmp_path / "phi.csv"
    frame.T.to_csv(path)
    for model in PHI * 7, frame.iloc[:, ::-1], read_topics(path), CORPUS:
        result = import_model(model, CORPUS)
        assert_recovers_corpus(result)
        np.testing.assert_allclose(result.phi, PHI)
        assert result.topics.tolist() == CORPUS.topics.tolist()
        assert (result.alpha_source, result.beta_source) == ("default", "default")


def test_words_that_the_model_lacks_are_ignored():
    result = import_model(pd.DataFrame({"b": [1, 3], "c": [3, 1]}), [["a", "b"], ["a"]])
    assert (result.vocabulary, result.documents()) == (("b", "c"), [["b"], []])


@pytest.mark.parametrize(
    ("cause", "model", "vocabulary"),
    [
        ("fitted LatentDirichletAllocation", LatentDirichletAllocation(), None),
        ("fitted LatentDirichletAllocation", NMF(), None),
        ("model has 8 words, but the vocabulary has 9", PHI[:, :8], None),
        ("model must hold numbers", "model.pkl", None),
        ("not negative", -PHI, None),
        ("no word with the model", PHI, list("abcdefghi")),
        ("'river' 2 times", PHI, ["river", *WORDS[:-1]]),
    ],
)
def test_invalid_model_error_names_the_cause(cause, model, vocabulary):
    with pytest.raises(InputError, match=cause):
        import_model(model, CORPUS, vocabulary)
