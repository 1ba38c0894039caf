import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ldaviz
from ldaviz.figures.labels import format_short_percent
from ldaviz.model.gibbs import Chain
from ldaviz.model.variational.mean_field import MeanField
from ldaviz.scenes.scene import Scene
from ldaviz.screens import SITE
from ldaviz.screens.recover import run as run_module
from ldaviz.screens.recover.run import RUNS, GibbsRun, RunConfig, Target, VariationalRun
from ldaviz.screens.recover.uncertainty import generate_new_document, sample_posterior
from tests.support.rendering import RenderedPage


def read_distance(page):
    return float(re.search(r"from the truth: ([\d.]+\d)", page.text)[1])


def read_status(page):
    return page.document.find_all(".status")[0].text


def read_probabilities(page):
    rows = page.get_slot("conditional").find_all("tr")[1:]
    return sorted(row.find_all(".meter")[-1].text for row in rows)


def get_run(page):
    return RUNS(page.screen.get_run_configs()[0])


def advance_to(run, sweep):
    while (snapshot := run.get_snapshot(sweep)).sweep < sweep:
        run.advance(Target(sweep))
    return snapshot


@pytest.fixture
def minimal_snapshots(monkeypatch):
    """Make a small run store snapshots and slice its work as the largest one does."""
    monkeypatch.setattr(run_module, "_MAX_SNAPSHOT_BYTES", 0)
    monkeypatch.setattr(run_module, "_SLICE_SECONDS", 0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("method", ["gibbs", "variational"])
def test_true_topics_are_recovered_and_named(seed, method):
    start = RenderedPage(f"recover?model=3&seed={seed}&method={method}")
    end = start.apply_change(sweep=200)
    assert not re.search("sea|land|air", start.get_slot("heatmap").text)
    assert all(f"like {name}" in end.get_slot("heatmap").text for name in ("sea", "land", "air"))
    assert read_distance(start) > 0.5 > 0.12 > read_distance(end)


@pytest.mark.parametrize(("method", "end"), [("gibbs", 300), ("variational", 100)])
def test_play_starts_with_single_steps_stops_and_resumes(method, end):
    frames = list(RenderedPage(f"recover?docs=10&show=curves&method={method}").iter_play_frames())
    sweeps = [int(frame.query["sweep"]) for frame in frames]
    assert (sweeps[:5], sweeps[-1]) == ([1, 2, 3, 4, 5], end)
    assert list(frames[-1].iter_play_frames())[-1].query["sweep"] == str(2 * end)


def test_bars_are_not_called_converged_before_they_emerge():
    early = RenderedPage("recover?preset=bars&seed=2&sweep=75")
    assert read_status(early) == "Sweep 75: not converged"
    assert len(early.get_slot("traces").find_all("polyline")) == 4
    assert (
        read_distance(early) > 0.2 > 0.12 > read_distance(early.apply_change(sweep=300, chains=1))
    )


def test_play_on_a_large_corpus_runs_one_chain_and_claims_no_convergence():
    page = RenderedPage("recover?model=3&docs=1000&sweep=299").click_button("Play")
    assert (page.query["chains"], read_status(page)) == ("1", "Sweep 300")
    assert read_status(page.click_button("Check convergence")) == "Sweep 300: the traces agree"


def test_convergence_verdict_follows_r_hat_of_independent_chains():
    page = RenderedPage("recover?model=3&lens=convergence")
    assert "Too early" in page.text
    assert "Not converged" in page.apply_change(sweep=20).text
    assert "no proof" in page.apply_change(sweep=300).text
    assert len({trace[40] for trace in get_run(page).traces}) == 4
    assert "Not converged" in RenderedPage("recover?preset=stuck&lens=convergence&sweep=900").text


def test_perplexity_is_the_exponential_of_the_plotted_score():
    page = RenderedPage("recover?lens=convergence&sweep=300")
    perplexity = np.exp(-get_run(page).held_out_scores[300])
    assert re.search(rf"Perplexity = exp\([\d.]+\) = {perplexity:.1f};", page.text)


def test_link_names_the_state_of_the_plain_estimators():
    corpus, config = ldaviz.generate(seed=4), RunConfig(Scene(seed=4), 3, 0.5, 0.5)
    chain = Chain(corpus.words, corpus.lengths, 12, 3, seed=8)
    mean_field = MeanField(corpus, 3, topics=chain.topics)
    chain.sweep(37)
    mean_field.iterate(37)
    assert (advance_to(GibbsRun(config), 37).topics == chain.topics).all()
    variational = VariationalRun(config._replace(method="variational"))
    assert (advance_to(variational, 37).phi == mean_field.phi).all()


@pytest.mark.parametrize(
    ("run_class", "method"), [(GibbsRun, "gibbs"), (VariationalRun, "variational")]
)
def test_concurrent_scrubbing_gives_the_same_states_in_bounded_memory(
    monkeypatch, run_class, method
):
    config = RunConfig(Scene(docs=10), 3, 0.5, 0.5, method)
    reference = run_class(config)
    expected = [advance_to(reference, sweep).phi for sweep in range(60)]
    monkeypatch.setattr(run_module, "_MAX_SNAPSHOT_BYTES", 0)
    monkeypatch.setattr(run_module, "_SNAPSHOT_IN_USE_SECONDS", 0)
    run = run_class(config)

    def is_expected_state(sweep):
        return (advance_to(run, sweep).phi == expected[sweep]).all()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_expected_state, np.random.default_rng(0).integers(0, 60, 150)))
    assert run.byte_count <= config.estimate_bytes(4)


@pytest.mark.usefixtures("minimal_snapshots")
def test_clients_at_different_sweeps_of_one_run_never_fall_back():
    run = GibbsRun(RunConfig(Scene(docs=10), 3, 0.5, 0.5))
    shown = [0] * 40
    for round_index in range(60):
        for client, previous in enumerate(shown[:round_index]):
            target = run.get_next_play_sweep(previous)
            run.advance(Target(target))
            shown[client] = run.get_snapshot(target).sweep
            assert shown[client] > previous


@pytest.mark.usefixtures("minimal_snapshots")
def test_one_client_leaves_no_trail_of_snapshots():
    config = RunConfig(Scene(docs=10), 3, 0.5, 0.5)
    run = GibbsRun(config)
    advance_to(run, 100)
    assert run.byte_count <= config.estimate_bytes(4)


@pytest.mark.usefixtures("minimal_snapshots")
@pytest.mark.parametrize("method", ["gibbs", "variational"])
def test_scores_are_the_same_when_requested_after_the_sweeps(method):
    config = RunConfig(Scene(docs=10), 3, 0.5, 0.5, method)
    run_class = GibbsRun if method == "gibbs" else VariationalRun
    runs, target = [run_class(config), run_class(config)], Target(60, needs_scores=True)
    advance_to(runs[1], 60)
    assert list(runs[1].held_out_scores) == [0]
    for run in runs:
        while not run.has_reached(target):
            run.advance(target)
    assert runs[0].held_out_scores == runs[1].held_out_scores
    assert max(runs[0].held_out_scores) > 50


def test_waits_for_memory_instead_of_evicting_a_run_in_use(monkeypatch):
    page = RenderedPage("recover?seed=91")
    screen = SITE.resolve_link("recover?seed=92&sweep=5", page.upload_store).screen
    monkeypatch.setattr(RUNS, "try_get", lambda *_: None)
    screen.advance_work()
    assert screen.has_pending_work()
    assert screen.get_poll_delay() > 0
    assert "memory" in screen.build_page().warning


@pytest.mark.parametrize(
    "change", [{"beta": 1}, {"seed": 1}, {"guess": 1}, {"model": 3}, {"method": "variational"}]
)
def test_sweep_resets_with_the_corpus_or_fit_but_not_with_the_view(change):
    page = RenderedPage("recover?sweep=9")
    assert "sweep" not in page.apply_change(**change).query
    assert page.apply_change(lens="chains", doc=7).query["sweep"] == "9"


def test_both_scores_rank_too_few_topics_below_the_truth():
    pages = [
        RenderedPage(f"recover?sweep=300&guess=1&fit_k={k}&show=heatmap,curves") for k in (1, 2, 3)
    ]
    scores = [np.mean(list(get_run(page).held_out_scores.values())[-10:]) for page in pages]
    assert scores[0] < scores[1] < scores[2]
    assert read_distance(pages[0]) > read_distance(pages[1]) > read_distance(pages[2])


def test_merged_and_split_topics_are_labelled_in_full():
    merged = RenderedPage("recover?model=3&guess=1&sweep=300")
    assert re.search(r"Topic \d merges the true topics \w+ and \w+", merged.text)
    split = merged.apply_change(fit_k=6, sweep=300).get_slot("heatmap").text
    assert "part of land" in split
    assert "…" not in split + merged.get_slot("heatmap").text


@pytest.mark.usefixtures("minimal_snapshots")
@pytest.mark.parametrize("method", ["gibbs", "variational"])
def test_both_runs_reach_the_sweep_and_switch_labels(method):
    page = RenderedPage(f"recover?model=3&seed=77&sweep=100&lens=chains&method={method}")
    first, second = (RUNS(config).get_snapshot(100) for config in page.screen.get_run_configs())
    assert (first.sweep, second.sweep) == (100, 100)
    verdict = page.get_slot("verdict").text
    assert "Much the same topics" in verdict
    assert ("other numbers" in verdict) == (first.topic_ids != second.topic_ids).any()
    for a, b in re.findall(r"A(\d) is B(\d)", verdict):
        assert first.topic_ids[int(a) - 1] == second.topic_ids[int(b) - 1]


@pytest.mark.parametrize("sweep", [100, 300, 900])
def test_stuck_chain_is_shown_beside_the_truth_and_an_anchor_start(sweep):
    page = RenderedPage(f"recover?preset=stuck&lens=chains&good_start=1&sweep={sweep}")
    assert "Different topics" in page.text
    assert len(page.get_slot("truth").find_all("li")) == 6
    assert len(page.get_slot("topics-A").find_all(".merged")) == 1
    assert len(page.get_slot("topics-B").find_all(".one")) == 6


def test_token_view_follows_the_chain_through_one_sweep():
    page = RenderedPage("recover?lens=token&docs=2&xi=4&sweep=2")
    corpus = ldaviz.generate(2, xi=4)
    chain = Chain(corpus.words, corpus.lengths, 12, 3)
    chain.sweep(2)
    for token in range(len(corpus.words)):
        expected = map(format_short_percent, chain.conditional(token).probabilities)
        assert read_probabilities(page) == sorted(expected)
        chain.redraw()
        page = page.click_button("Sample its topic")
        count = chain.topic_word_counts[chain.topics[token]].sum()
        assert page.get_slot("conditional").find_all("mark")[-1].text == f"{count - 1} → {count}"
        page = page.click_button("Next token")
    assert page.query["sweep"] == "3"


def test_token_view_shows_the_responsibilities_of_mean_field():
    page = RenderedPage("recover?lens=token&method=variational&docs=2&xi=4&sweep=2")
    for responsibilities in get_run(page).get_snapshot(2).mean_field.compute_responsibilities():
        assert read_probabilities(page) == sorted(map(format_short_percent, responsibilities))
        page = page.click_button("Next token")
    assert page.query["sweep"] == "3"


def test_credible_intervals_narrow_as_tokens_are_observed():
    widths = []
    for observed in (0, 20, 200):
        text = RenderedPage(f"recover?lens=theta&observed={observed}").get_slot("intervals").text
        widths.append(sum(int(high) - int(low) for low, high in re.findall(r"(\d+)–(\d+)%", text)))
    assert widths[0] > widths[1] > widths[2] > 0


@pytest.mark.parametrize("token_count", [10, 200])
def test_90_percent_intervals_cover_the_true_theta(token_count):
    coverages = []
    for seed in range(12):
        run = GibbsRun(RunConfig(Scene(beta=0.1, v=24, seed=seed), 3, 0.5, 0.1))
        advance_to(run, 300)
        for index in range(6):
            tokens, true_theta = generate_new_document(run, index, token_count)
            low, high = np.quantile(sample_posterior(run, tokens), [0.05, 0.95], axis=0)
            coverages.append(np.mean((low <= true_theta) & (true_theta <= high)))
    by_corpus = np.reshape(coverages, (12, 6)).mean(axis=1)
    standard_error = by_corpus.std(ddof=1) / np.sqrt(12)
    assert standard_error < 0.04
    assert by_corpus.mean() == pytest.approx(0.9, abs=3 * standard_error)


@pytest.mark.parametrize("model", [1, 2])
def test_shared_theta_is_reported_as_unrecoverable_and_is(model):
    page = RenderedPage(f"recover?model={model}&sweep=300&present=1")
    assert "cannot be recovered" in page.text
    assert read_distance(page) > 0.35
    assert "cannot be recovered" not in RenderedPage("recover?model=3").text


def test_largest_corpus_is_truncated_with_a_note():
    page = RenderedPage("recover?docs=5000&xi=500&k=20&v=100&doc=5000")
    assert "the first 2,000 documents" in page.text
    assert get_run(page).byte_count < 20 * 2**20


@pytest.mark.parametrize(
    "query", ["show=curves", "show=simplex", "lens=chains&show=documents-A", "k=9&show=traces"]
)
def test_panel_outside_the_default_layout_appears_when_named(query):
    page = RenderedPage(f"recover?sweep=5&{query}")
    assert list(page.frame["slots"]) == [page.query["show"]]
