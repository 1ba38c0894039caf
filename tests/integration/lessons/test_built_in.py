"""Every claim of the built-in lessons is true of its slide's scene."""

import math
import re
from functools import cached_property, reduce
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, special, stats

from ldaviz.lessons import library, validation
from ldaviz.lessons.publishing.sequences import select_sequence
from ldaviz.markup import render_html
from ldaviz.model.generating.distinct_outcomes import compute_expected_distinct_count
from ldaviz.model.matching import match_topics, topic_errors, topic_roles
from ldaviz.screens import SITE
from ldaviz.screens.posterior.example import Example
from ldaviz.screens.posterior.gibbs import Samples
from ldaviz.screens.posterior.variational import run_mean_field
from ldaviz.screens.recover.run import RUNS, SWEEPS_PER_PLAY
from ldaviz.screens.shared.lazy_corpus import LazyCorpus
from ldaviz.server.upload_store import UploadStore
from tests.support.rendering import RenderedPage, get_point_coordinates, parse_html

LESSONS = {name: library.load_lesson_file(path) for name, path in library.BUILT_IN_LESSONS.items()}
POSITIONS = {
    slide.title: (name, number)
    for name, lesson in LESSONS.items()
    for number, slide in enumerate(lesson.slides, 1)
}
UPLOAD_STORE = UploadStore("built-in lessons")
TESTED_TITLES = set()


class SlideCase:
    """A slide's page `before` its reveal, when `revealed`, and `after` its Play has finished."""

    def __init__(self, title):
        name, number = POSITIONS[title]
        self.slide = LESSONS[name].slides[number - 1]
        self.before = RenderedPage(f"?lesson={name}&slide={number}", UPLOAD_STORE)

    @cached_property
    def revealed(self):
        return self.before.click_button("Reveal") if self.slide.question else self.before

    @cached_property
    def after(self):
        page = self.revealed
        final_changes = {
            "recover": {"sweep": SWEEPS_PER_PLAY},
            "how-many-topics": {"tried": 8},
            "posterior": {"samples": 1000, "iteration": 20},
        }
        has_play = page.document.find_all("[data-play]")
        return page.apply_change(**final_changes.get(page.path, {})) if has_play else page

    def assert_answer(self, *prefixes):
        """Assert that the correct answer, if the slide asks, starts with one of `prefixes`."""
        if self.slide.question:
            (answer,) = (answer for answer in self.slide.question.answers if answer.is_correct)
            assert answer.text.startswith(prefixes)


@pytest.fixture
def case(request):
    return SlideCase(request.param)


def for_slides(*titles):
    TESTED_TITLES.update(titles)
    return pytest.mark.parametrize("case", titles, indirect=True)


def sample_corpus(page):
    return LazyCorpus(page.screen.scene).sample_documents(range(page.screen.scene.docs))


def get_word_id(page, word):
    return page.screen.scene.vocabulary.index(word)


def get_runs(page):
    return [RUNS(config) for config in page.screen.get_run_configs()]


def get_snapshots(page):
    return [run.get_snapshot(page.screen.view.sweep) for run in get_runs(page)]


def compute_max_error(page, run_index=0):
    snapshot = get_snapshots(page)[run_index]
    return topic_errors(snapshot.phi, snapshot.true_phi).max()


def compute_spread(page):
    return np.std(get_point_coordinates(page.get_slot("simplex")), axis=0).sum()


def get_example(page):
    return Example(page.screen.view.corpus, page.screen.scene)


def compute_log_beta(values):
    return special.gammaln(values).sum(axis=-1) - special.gammaln(np.sum(values, axis=-1))


def get_top_words(page):
    return [set(row.text.split()) for row in page.get_slot("topics").find_all("li")]


# The generative model


@for_slides("Why topics?", "The claim")
def test_three_named_topics_are_shown(case):
    assert re.findall("sea|land|air", case.before.get_slot("topics").text) == ["sea", "land", "air"]


@for_slides("A topic is a loaded die")
def test_word_has_probability_in_two_topics(case):
    phi = sample_corpus(case.before).phi
    assert phi.sum(axis=1) == pytest.approx(1)
    assert phi[:, get_word_id(case.before, "🐢")] == pytest.approx([0.1, 0.1, 0])
    case.assert_answer("Yes")


@for_slides("A document is a mixture")
def test_first_document_uses_its_rare_topic_once(case):
    corpus = sample_corpus(case.before)
    assert corpus.theta[0] == pytest.approx([0.3, 0.7, 0], abs=0.01)
    assert corpus.topics[: corpus.lengths[0]].tolist().count(2) == 1


@for_slides("Each word takes two draws", "One word, two draws")
def test_play_alternates_topic_and_word_draws(case):
    pages = case.before.iter_play_frames()
    for pattern in ("Token 1 draws topic", r"Topic \d draws", "Token 2 draws topic"):
        assert re.search(pattern, next(pages).text)


@for_slides("A quick sum")
def test_word_probability_is_the_product_of_two_draws(case):
    corpus, fish = sample_corpus(case.before), get_word_id(case.before, "🐟")
    assert corpus.theta[0, 0] == pytest.approx(0.3, abs=0.005)
    assert corpus.phi[:, fish] == pytest.approx([0.35, 0, 0])
    assert corpus.theta[0] @ corpus.phi[:, fish] == pytest.approx(0.1, abs=0.01)
    assert "Topic 1 draws 🐟" in case.after.text
    case.assert_answer("About 10%")


@for_slides("A map of mixtures")
def test_second_document_is_in_the_bottom_left_corner(case):
    assert sample_corpus(case.before).theta[1, 0] > 0.9
    points = np.array(get_point_coordinates(case.before.get_slot("simplex")))
    x, y = (points[1] - points.min(axis=0)) / np.ptp(points, axis=0)
    assert x < 0.1 < 0.9 < y
    assert "doc 2" in case.after.text
    case.assert_answer("Near the bottom left")


@for_slides("Model 1: one mixture for all", "Model 1: one θ for all")
def test_frequencies_approach_theta_in_long_documents(case):
    assert set(sample_corpus(case.before).lengths) == {5}
    assert set(sample_corpus(case.after).lengths) == {500}
    assert compute_spread(case.after) < compute_spread(case.before) / 5
    case.assert_answer("The dots close in", "They close in")


@for_slides("Model 2: lengths vary", "Model 2: lengths")
def test_lengths_vary_and_theta_does_not(case):
    corpus = sample_corpus(case.before)
    assert corpus.lengths.mean() == pytest.approx(20, abs=3 * math.sqrt(20 / len(corpus.lengths)))
    assert np.ptp(corpus.lengths) > 10
    assert not np.ptp(corpus.theta, axis=0).any()


@for_slides("Model 3: mixtures vary", "In between")
def test_unit_alpha_is_uniform(case):
    scene = case.after.screen.scene
    prior = stats.dirichlet([scene.alpha] * scene.k)
    assert prior.pdf([0.98, 0.01, 0.01]) == pytest.approx(prior.pdf([0.3, 0.3, 0.4]))
    assert stats.kstest(sample_corpus(case.after).theta[:, 0], stats.beta(1, 2).cdf).pvalue > 0.01
    case.assert_answer("Nothing")


@for_slides("What α does", "Model 3: mixtures")
def test_large_alpha_concentrates_theta(case):
    assert (sample_corpus(case.before).theta.max(axis=1) > 0.9).mean() > 0.8
    assert sample_corpus(case.after).theta == pytest.approx(1 / 3, abs=0.1)
    case.assert_answer("Pull them to the centre", "To the centre")


@for_slides("Does α change the topics?")
def test_alpha_does_not_change_phi(case):
    assert (case.before.screen.scene.alpha, case.after.screen.scene.alpha) == (0.05, 20)
    assert case.before.get_slot("heatmap") == case.after.get_slot("heatmap")
    case.assert_answer("Nothing")


@for_slides("Model 4: topics vary")
def test_drawn_topics_have_no_names(case):
    assert case.before.screen.scene.draws_phi
    assert not re.search("sea|land|air", case.before.get_slot("heatmap").text)


@for_slides("What β does")
def test_large_beta_makes_topics_uniform(case):
    assert (np.sort(sample_corpus(case.before).phi)[:, -2:].sum(axis=1) > 0.9).all()
    assert sample_corpus(case.after).phi == pytest.approx(1 / 12, abs=0.03)
    case.assert_answer("Spread")


@for_slides("Does β move the documents?", "Model 4: topics")
def test_beta_does_not_change_theta(case):
    before, after = case.before, case.after
    assert (before.screen.scene.beta, after.screen.scene.beta) == (0.02, 100)
    points = [get_point_coordinates(page.get_slot("simplex")) for page in (before, after)]
    assert points[0] == points[1]
    assert before.get_slot("heatmap") != after.get_slot("heatmap")
    case.assert_answer("Stay", "The topics")


@for_slides("The joint probability")
def test_log_terms_sum_to_the_log_joint(case):
    text = case.before.get_slot("equation").text.replace("−", "-")
    total, *terms = map(float, re.findall(r"-?\d+\.\d\d", text)[:6])
    assert sum(terms) == pytest.approx(total, abs=0.03)
    assert np.count_nonzero(terms) >= 4


@for_slides("Must α sum to 1?")
def test_concentration_changes_the_spread_but_not_the_mean(case):
    assert "(6, 3, 1)" in case.before.text
    assert "(60, 30, 10)" in case.after.text
    before, after = (page.get_slot("simplex") for page in (case.before, case.after))
    assert before.find_all(".cross") == after.find_all(".cross") != []
    assert compute_spread(case.after) < compute_spread(case.before) / 2
    case.assert_answer("The cloud tightens")


@for_slides("Twelve topics")
def test_sparse_document_uses_two_or_three_topics(case):
    scene = case.after.screen.scene
    assert (scene.k, scene.alpha, scene.xi) == (12, 0.05, 20)
    assert 2 < compute_expected_distinct_count(np.array(scene.alpha), scene.k, scene.xi) < 3
    case.assert_answer("Two or three")


@for_slides("Why a Dirichlet?")
def test_posterior_is_alpha_plus_counts(case):
    counts = re.findall(r"\( ?(\d+) \+ 0.5\)", case.before.get_slot("counts").text)
    assert f"Dirichlet({', '.join(f'{count}.5' for count in counts)})" in case.before.text


@for_slides("Is it clustering?")
def test_small_alpha_gives_one_topic_per_document(case):
    assert (sample_corpus(case.after).theta.max(axis=1) > 0.95).mean() > 0.9
    assert compute_spread(case.after.apply_change(alpha=100)) < compute_spread(case.after) / 10
    case.assert_answer("As α shrinks")


@for_slides("Does order matter?")
def test_reversed_words_give_the_same_prediction(case):
    before, after = (page.get_slot("documents").text.split() for page in (case.before, case.after))
    assert before[:5] == after[:5][::-1] != after[:5]
    assert case.before.get_slot("lda").text == case.after.get_slot("lda").text
    assert case.before.get_slot("lda").text != case.after.apply_change(read=0).get_slot("lda").text
    assert "same" not in case.before.text
    case.assert_answer("No")


@for_slides("Where documents live")
def test_long_documents_approach_their_expected_word_distribution(case):
    def compute_median_distance(page):
        expected, observed = (
            np.array(get_point_coordinates(page.apply_change(full=name).get_slot(name)))
            for name in ("simplex", "observed")
        )
        return np.median(np.hypot(*(expected - observed).T))

    short_distance = compute_median_distance(case.after.apply_change(xi=20))
    assert compute_median_distance(case.after) < short_distance / 3
    case.assert_answer("Between")


# Recovering topics


@for_slides("What is hidden", "Now backwards", "More of them")
def test_topics_are_recovered(case):
    assert compute_max_error(case.before) > 0.5
    assert compute_max_error(case.after) < 0.15
    case.assert_answer("Yes")


@for_slides("Model 1, backwards", "Very short documents", "Documents that are all alike")
def test_topics_are_not_recovered(case):
    assert compute_max_error(case.after) > 0.5
    case.assert_answer("No", "Badly")


@for_slides("The puzzle")
def test_known_assignments_give_the_topics(case):
    corpus = sample_corpus(case.before)
    assert len(corpus.lengths) == 100
    assert topic_errors(corpus.word_shares(), corpus.phi).max() < 0.06


@for_slides("Start at random")
def test_initial_topics_are_alike(case):
    (snapshot,) = get_snapshots(case.before)
    assert snapshot.sweep == 0
    assert np.ptp(snapshot.phi, axis=0).max() < 0.06


@for_slides("Resample one token", "How Gibbs sampling does it", "The full conditional")
def test_document_term_decides_the_conditional(case):
    assert case.revealed.query["doc"] == "2"
    rows = [row.text for row in case.revealed.get_slot("conditional").find_all("tr")]
    assert "🐢" in rows[0]
    assert "(20 + 0.5) / (20 + 1.5)" in rows[1]
    percentages = np.array([re.findall(r"(\d+)%", row) for row in rows[1:]], int)
    document_term, word_term, probability = percentages.T
    assert word_term[0] < word_term[1] < 1.5 * word_term[0]
    product = document_term * word_term
    assert probability == pytest.approx(100 * product / product.sum(), abs=1.5)
    assert probability[0] > 90
    case.assert_answer("Topic 1")


@for_slides("Then every token, again and again")
def test_co_occurring_words_share_a_topic(case):
    fish, octopus = (get_word_id(case.after, word) for word in "🐟🐙")
    phi = get_snapshots(case.after)[0].phi
    assert phi[:, fish].argmax() == phi[:, octopus].argmax()
    assert compute_max_error(case.after) < 0.15


@for_slides("When to stop", "Burn-in")
def test_traces_climb_and_then_fluctuate(case):
    assert "the traces agree" in case.after.text
    (run,) = get_runs(case.after)
    assert len(run.traces) == 4
    for trace in (run.held_out_scores, *run.traces):
        late = [value for sweep, value in trace.items() if 100 <= sweep <= SWEEPS_PER_PLAY]
        assert 0 < np.ptp(late) < (min(late) - trace[0]) / 5
    case.assert_answer("Climb, then fluctuate")


@for_slides("Run it twice", "Both methods")
def test_two_runs_find_the_same_topics_with_other_labels(case):
    first, second = get_snapshots(case.after)
    fish = get_word_id(case.after, "🐟")
    assert first.phi[:, fish].argmax() != second.phi[:, fish].argmax()
    assert topic_errors(first.phi, second.phi).max() < 0.1
    case.assert_answer("They need not", "Yes, nearly")


@for_slides("A chain can get stuck")
def test_random_start_merges_two_topics_and_anchors_do_not(case):
    stuck = get_snapshots(case.before)[0]
    merged = [role for role in topic_roles(stuck.phi, stuck.true_phi) if role.kind == "merged"]
    assert [len(role.true_topics) for role in merged] == [2]
    assert len(stuck.true_phi) == 6
    assert "truth" in case.before.frame["slots"]
    assert compute_max_error(case.before, run_index=1) < 0.15


@for_slides("A harder test")
def test_overlapping_bars_are_recovered(case):
    (snapshot,) = get_snapshots(case.after)
    assert ((snapshot.true_phi > 0).sum(axis=0) == 2).all()
    matched = snapshot.true_phi[match_topics(snapshot.phi, snapshot.true_phi)]
    assert ((snapshot.phi > 0.1) == (matched > 0)).all()
    case.assert_answer("Yes")


@for_slides("Too few topics")
def test_wrong_k_merges_or_splits_topics(case):
    def get_role_kinds(page):
        (snapshot,) = get_snapshots(page)
        return {role.kind for role in topic_roles(snapshot.phi, snapshot.true_phi)}

    assert "merged" in get_role_kinds(case.after)
    assert "spare" in get_role_kinds(case.after.apply_change(fit_k=5, sweep=SWEEPS_PER_PLAY))
    case.assert_answer("Merge")


@for_slides("How many topics?", "Choosing K")
def test_only_the_training_score_rises_past_the_true_k(case):
    (panel,) = (
        p for p in case.after.screen.build_page().layout.iter_panels() if p.name == "curves"
    )
    scores = {trace.get("name"): trace["y"] for trace in panel.render().spec["data"]}
    assert np.argmax(scores["held-out"]) + 1 == 3
    assert np.argmax(scores["training"]) + 1 >= 7
    case.assert_answer("That of held-out", "It stops rising")


# The posterior


@for_slides("The problem", "The exact posterior")
def test_exact_posterior_is_symmetric_and_diffuse(case):
    example = get_example(case.before)
    probabilities = example.posterior.probabilities
    assert (len(example.tokens.words), len(probabilities), example.scene.alpha) == (12, 4096, 0.5)
    assert probabilities.max() < 0.1
    assert probabilities == pytest.approx(probabilities[::-1])


@for_slides("Why not compute it?")
def test_hundred_tokens_take_trillions_of_years(case):
    view = case.after.screen.view
    assert "a billion terms a second" in case.before.text
    assert 1e12 < view.topic_count**view.token_count / 1e9 / (365.25 * 86_400) < 1e15
    case.assert_answer("Trillions of years")


def test_collapsing_integral_is_a_ratio_of_beta_functions():
    counts, alpha = np.array([3, 1]), np.array([1.5, 1.5])
    integral, _ = integrate.quad(lambda x: x**3 * (1 - x) * stats.beta.pdf(x, *alpha), 0, 1)
    assert math.log(integral) == pytest.approx(
        compute_log_beta(counts + alpha) - compute_log_beta(alpha)
    )


@for_slides("Gibbs sampling")
def test_collapsed_joint_and_full_conditional_match_the_exact_posterior(case):
    example, index = get_example(case.before), 1234
    tokens, posterior = example.tokens, example.posterior
    alpha, beta, topics = example.scene.alpha, example.scene.beta, posterior.assignments[index]
    docs = np.repeat(np.arange(3), tokens.lengths)
    n_dk, n_kw = np.zeros((3, 2)), np.zeros((2, 4))
    np.add.at(n_dk, (docs, topics), 1)
    np.add.at(n_kw, (topics, tokens.words), 1)
    log_joint = sum(
        (compute_log_beta(counts + prior) - compute_log_beta(0 * counts + prior)).sum()
        for counts, prior in ((n_dk, alpha), (n_kw, beta))
    )
    assert math.exp(log_joint - posterior.log_evidence) == pytest.approx(
        posterior.probabilities[index]
    )

    n_dk[docs[-1], topics[-1]] -= 1  # the last token is the last bit of the index
    n_kw[topics[-1], tokens.words[-1]] -= 1
    weights = (n_dk[-1] + alpha) * (n_kw[:, tokens.words[-1]] + beta) / (n_kw.sum(1) + 4 * beta)
    exact = posterior.probabilities[index : index + 2]
    assert weights / weights.sum() == pytest.approx(exact / exact.sum())


@for_slides("Sampling is not searching")
def test_samples_approach_the_exact_marginal(case):
    samples = Samples(get_example(case.after), case.after.screen.view.sweep_count)
    assert samples.distances[-1] < 0.06
    assert len(np.unique(samples.assignments[-100:], axis=0)) > 20
    case.assert_answer("Keep moving")


@for_slides("Mixing")
def test_chain_stays_in_one_mode_at_small_priors(case):
    example = get_example(case.after)
    assert example.exact_marginal[[0, -1]] == pytest.approx(0.5, abs=0.01)
    assert Samples(example, 1000).histograms[-1].max() > 0.95
    case.assert_answer("No")


@for_slides("Has it converged?")
def test_r_hat_is_large(case):
    assert get_runs(case.after)[0].compute_r_hat(75, 4).value > 2
    case.assert_answer("Only that these chains agree")


@for_slides("The ELBO")
def test_elbo_rises_and_stays_below_the_log_evidence(case):
    example = get_example(case.after)
    elbo_trace, _ = run_mean_field(example, 20)
    assert (np.diff(elbo_trace) > -1e-9).all()
    assert elbo_trace[-1] - elbo_trace[-2] < 1e-3
    assert example.posterior.log_evidence - elbo_trace[-1] > 1
    case.assert_answer("No")


@for_slides("The mean-field update")
def test_update_is_the_product_of_exponentiated_expected_logs(case):
    mean_field = get_snapshots(case.before)[0].mean_field
    rows = case.before.get_slot("conditional").find_all("tr")[1:]
    arguments = [re.findall(r"Ψ\( ?([\d.]+)", row.text.replace(",", "")) for row in rows]
    weights = np.exp(special.digamma(np.array(arguments, float)) @ [1, -1, 1, -1])
    token_index = get_runs(case.before)[0].tokens.offsets[1]
    expected = mean_field.explain_update(token_index).probabilities
    assert sorted(weights / weights.sum()) == pytest.approx(sorted(expected), abs=1e-3)


@for_slides("What mean-field misses")
def test_mean_field_takes_one_mode(case):
    example = get_example(case.after)
    _, responsibilities = run_mean_field(example, 20)
    assert reduce(np.convolve, responsibilities[:4]).max() > 0.95
    assert example.exact_marginal.max() < 0.5
    case.assert_answer("Take one")


@for_slides("How sure is θ?")
def test_intervals_narrow_with_more_tokens(case):
    def compute_max_width(page):
        bounds = re.findall(r"(\d+)–(\d+)%", page.get_slot("intervals").text)
        return np.diff(np.array(bounds, int)).max()

    assert compute_max_width(case.after) < compute_max_width(case.before) / 3
    case.assert_answer("Much narrower")


@for_slides("Perplexity")
def test_uniform_perplexity_is_the_vocabulary_size(case):
    word_count = len(case.before.screen.scene.vocabulary)
    assert math.exp(-get_runs(case.before)[0].held_out_scores[0]) == pytest.approx(12, abs=0.6)
    case.assert_answer(str(word_count))


def test_dirichlet_covariance_formula():
    alpha = np.array([2, 3, 5])
    assert stats.dirichlet(alpha).cov()[0, 1] == pytest.approx(-2 * 3 / (10**2 * (10 + 1)))


# Text


@for_slides("Ordinary text")
def test_example_has_600_letters_and_eight_topics(case):
    assert "600 letters" in RenderedPage("your-data", UPLOAD_STORE).text
    assert len(get_top_words(case.before)) == 8


@for_slides("Words in place of emoji")
def test_stop_words_fill_every_topic_until_dropped(case):
    assert ["the" in words for words in get_top_words(case.before)] == [True] * 8
    assert ["the" in words for words in get_top_words(case.after)] == [False] * 8
    case.assert_answer("Drop")


@for_slides("What it leaves out", "What LDA cannot do")
def test_simulated_documents_have_no_function_words(case):
    assert " the " in case.before.get_slot("originals").text
    assert len(case.before.get_slot("look-alikes").text.split()) > 20
    assert " the " not in case.before.get_slot("look-alikes").text


@for_slides("Read the documents too")
def test_document_has_two_main_topics(case):
    percentages = map(int, re.findall(r"(?<![–\d])(\d+)%", case.before.get_slot("document").text))
    assert sum(25 < percentage < 75 for percentage in percentages) == 2


@for_slides("Who sets α and β?")
def test_priors_are_estimated(case):
    assert re.search("learned|estimated", case.before.get_slot("priors").text, re.IGNORECASE)
    assert "Coherence" in case.before.get_slot("coherence").text


# Every slide


def test_every_slide_with_a_scene_has_a_test_and_a_unique_title():
    slides = [slide for lesson in LESSONS.values() for slide in lesson.slides]
    assert len(POSITIONS) == len(slides)
    assert {slide.title for slide in slides if slide.scene} == TESTED_TITLES


@pytest.mark.parametrize("case", POSITIONS, indirect=True)
def test_slide_is_valid_and_its_controls_are_in_the_published_file(case):
    page = case.revealed
    assert not page.notices
    assert not validation.find_slide_errors(SITE.base_router, case.slide, UPLOAD_STORE)

    overlay = SITE.resolve_link(page.link, UPLOAD_STORE).overlay
    sequence = select_sequence(SITE.base_router, page.screen, overlay.build_page(), ())
    assert sequence.list_omitted_controls() == []
    controls = parse_html(render_html(next(sequence.iter_frames()).create_controls(2)))
    text = " ".join(case.slide.iter_texts())
    for sentence in re.findall(r"Press [^.]*", text):
        for label in re.findall(r"\*\*(\w+)\*\*", sentence):
            assert label in controls.text
            assert any(label in button.text for button in page.document.find_all("button"))
    assert "Drag" not in text or controls.find_all(".slider")
    assert not re.search(
        r"\b(Click|Tap|Press|Type)\b", page.document.find_all(".slide-scene")[0].text
    )


@pytest.mark.parametrize("name", LESSONS)
def test_lesson_has_no_warning_and_its_links_resolve(name):
    assert validation.find_lesson_warnings(LESSONS[name]) == []
    text = " ".join(text for slide in LESSONS[name].slides for text in slide.iter_texts())
    for link in re.findall(r"\]\(/(?!glossary)([^)]*)\)", text):
        assert link.partition("?")[0] in {screen.path for screen in SITE.screens}
        assert not RenderedPage(link, UPLOAD_STORE).notices


def test_teaching_guide_links_to_slides_by_their_titles():
    guide = (Path(__file__).parents[3] / "docs" / "teaching.md").read_text("utf-8")
    links = re.findall(r"\[([^\]]*)\]\(\S*lesson=(\w+)&slide=(\d+)\)", guide)
    assert len(links) > 25
    for title, name, number in links:
        assert POSITIONS[title] == (name, int(number))
