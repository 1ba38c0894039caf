"""Play, its buttons and its scrubber. Races show only in many rounds, which run in the page."""

import re

from playwright.sync_api import expect

# Runs `body` `roundCount` times. `sleep` waits for a seeded random time below its argument.
RUN_ROUNDS = """async ([roundCount, body]) => {
  let seed = 1;
  const nextRandom = () => (seed = seed * 48271 % 2147483647);
  const sleep = (maxMs) => new Promise((resolve) => setTimeout(resolve, nextRandom() % maxMs));
  const getButton = (key) => document.querySelector(`[data-key=${key}]`);
  const clickButton = (key) => getButton(key).click();
  const getStep = () => Number(document.querySelector('.status').textContent.match(/\\d+/)[0]);
  const isPlaying = () => getButton('play').innerText.includes('Pause');
  const waitUntil = async (predicate, label) => {
    for (const start = performance.now(); !predicate(); await sleep(2))
      if (performance.now() - start > 10000) throw Error(`${label}: timeout at step ${getStep()}`);
  };
  const runRound = eval(`async (index) => { ${body} }`);
  for (let index = 0; index < roundCount; index++) await runRound(index);
}"""


def test_repeated_play_pause_and_reset_keep_the_link_current(client):
    client.open_link("recover?model=3&show=heatmap")
    body = """
      clickButton('play');
      await waitUntil(() => getStep() > 0, 'Play');
      await sleep(12);
      clickButton('play');
      const pausedStep = getStep();
      await sleep(20);
      if (isPlaying() || getStep() !== pausedStep) throw Error('Pause was ignored');
      if (!location.search.includes(`sweep=${pausedStep}`)) throw Error('the link is stale');
      clickButton('restart');
      await waitUntil(() => getStep() === 0, 'Reset');"""
    client.page.evaluate(RUN_ROUNDS, [150, body])
    assert client.wait_until_synchronized().query == {"model": "3", "show": "heatmap"}


def test_buttons_pause_play_and_move_by_exactly_one_step(client):
    client.open_link("step-by-step?step=50&show=process")
    body = """
      const startStep = getStep();
      clickButton('play');
      if (index % 3) await waitUntil(() => getStep() === startStep + 1, 'Play');
      await sleep(8);
      const step = getStep(), [key, offset] = index % 2 ? ['next', 1] : ['back', -1];
      clickButton(key);
      if (isPlaying()) throw Error(`${key} did not pause`);
      await waitUntil(() => getStep() === step + offset, key);"""
    client.page.evaluate(RUN_ROUNDS, [200, body])
    # The first document has 22 tokens, and ends at step 49.
    for label, step in (("Restart", "0"), ("Finish document", "49")):
        client.click_button("Play")
        client.click_button(label)
        assert client.wait_until_synchronized().query.get("step") == step


def test_every_remote_key_press_counts_after_a_slider_drag(client):
    client.open_link("step-by-step?step=1").drag_slider("alpha", 0.7)
    alpha = client.wait_until_synchronized().query["alpha"]
    for key in ["PageDown"] * 59 + ["PageUp"] * 7:
        client.page.keyboard.press(key)
    assert client.wait_until_synchronized().query == {"alpha": alpha, "step": "53"}
    client.page.keyboard.press(".")
    expect(client.page.get_by_text("Step 55 of")).to_be_visible()
    client.page.keyboard.press(".")
    assert int(client.wait_until_synchronized().query["step"]) >= 55


def test_alpha_animation_pauses_resumes_and_restores_alpha(client):
    client.open_link("priors?alpha=0.3&swept=30").click_button("Resume")
    client.click_button("Pause")
    assert float(client.wait_until_synchronized().query.get("swept", 100)) >= 30
    client.open_link("priors?alpha=0.3&swept=70").click_button("Resume")
    expect(client.page.get_by_role("button", name="Animate α")).to_be_visible()
    assert client.wait_until_synchronized().query == {"alpha": "0.3"}
    client.click_button("Animate α")
    client.page.get_by_role("button", name="β", exact=True).click()
    assert client.wait_until_synchronized().query == {"alpha": "0.3", "question": "beta"}


def test_slider_drag_stops_a_fit_and_resets_its_sweep(client):
    client.open_link("recover?sweep=20").click_button("Play")
    client.drag_slider("beta", 0.4, 0.1)
    assert client.wait_until_synchronized().query.keys() == {"beta"}


def test_scrubber_returns_to_an_earlier_sweep(client):
    client.open_link("recover?sweep=300").page.get_by_role("slider", name="Sweep").fill("25")
    expect(client.page.locator(".status")).to_have_text("Sweep 25: not converged")
    assert client.wait_until_synchronized().query == {"sweep": "25"}


def test_posterior_follows_a_token_click_a_drag_and_replay(client):
    client.open_link("posterior?approach=variational&iteration=18")
    client.get_slot("corpus").get_by_role("button").first.click()
    client.wait_until_synchronized().drag_slider("alpha", 0.3)
    query = client.wait_until_synchronized().query
    assert (query["corpus"], query["iteration"]) == ("baba,cddc,abcd", "18")
    client.click_button("Play")
    expect(client.page.locator(".status")).to_have_text("Iteration 20")
    client.click_button("Replay")
    expect(client.page.locator(".status")).to_have_text(re.compile(r"Iteration \d$"))
