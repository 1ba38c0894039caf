// Plays a published lesson: looks up the frames that Python rendered (packing.py), and shows them.

import { addControlListeners, getButton } from "../../frontend/js/controls.js";
import { releaseInputs, renderFrame, showStatus } from "../../frontend/js/dom_patch.js";
import { addPointerListeners } from "../../frontend/js/pointer.js";

const INVALID_ANSWER = "Type a probability, such as 35%, 0.35 or 7/20.";
const DEAD_CONTROL = "[data-static] :is(a[href^='./'], button:not([popovertarget]), input, select)";
const PRINT_WIDTH = 460; // pixels of a Plotly figure in the handout

const packElements = document.querySelectorAll("[data-pack]");
const narrowQuery = matchMedia("(width < 768px)");
let currentSlide = null;
let currentVote = "";
let currentFrame = null;
let handoutTemplate = null;
let playTimer = null;
let jobQueue = Promise.resolve();

async function unpackSlide(number) {
  const bytes = Uint8Array.from(atob(packElements[number - 1].textContent), (byte) => byte.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const lines = (await new Response(stream).text()).trimEnd().split("\n");
  return { ...JSON.parse(lines.at(-1)), number, getHtml: (index) => JSON.parse(lines[index]) };
}

// Returns the percentage that `text` denotes, as Practice reads it, or NaN.
function parsePercent(text) {
  const [, number, suffix, denominator] = text.replaceAll(",", ".").match(/^\s*([\d.]+)\s*(%|\/\s*([\d.]+))?\s*$/) ?? [];
  const percent = denominator ? (100 * number) / denominator : !suffix && number < 1 ? 100 * number : Number(number);
  return percent <= 100 ? percent : NaN;
}

async function runJob({ change: query, onResponse, onRendered }) {
  const { slide, vote, ...change } = Object.fromEntries(new URLSearchParams(query));
  if (slide !== undefined) {
    currentSlide = await unpackSlide(Math.min(Math.max(parseInt(slide) || 1, 1), packElements.length));
    [currentVote, currentFrame] = ["", currentSlide.frames.find((frame) => frame.isInitial)];
    releaseInputs(document.querySelectorAll(".slide-controls input"));
  }
  if (Object.hasOwn(currentSlide.regionsByVote, vote)) currentVote = vote;
  showStatus("");

  // A typed answer stays in its input, and selects the frame of a correct or an incorrect one.
  const typedName = document.querySelector(".slide-controls [data-submit]")?.name;
  if (!onResponse || !(typedName in change)) onResponse?.({});
  else if (change[typedName].trim()) {
    const [percent, [low, high]] = [parsePercent(change[typedName]), currentFrame.acceptedInterval];
    if (Number.isNaN(percent)) {
      onResponse({ is_rejected: true });
      return showStatus(INVALID_ANSWER);
    }
    change[typedName] = low <= percent && percent <= high ? "correct" : "incorrect";
  }
  if (Object.keys(change).length) {
    const state = Object.entries({ ...currentFrame.state, ...currentSlide.defaultChange, ...change });
    currentFrame = currentSlide.frames.find((frame) => state.every(([name, value]) => frame.state[name] === value)) ?? currentFrame;
  }
  renderSlide();
  const hash = `#slide=${currentSlide.number}${currentVote && `&vote=${currentVote}`}`;
  if (location.hash !== hash) history.replaceState(null, "", location.href.split("#")[0] + hash);
  onRendered?.();
}

function renderSlide() {
  document.querySelector(".handout")?.remove();
  const { getHtml, awaitingFrame, regionsByVote } = currentSlide;
  const isAwaitingVote = awaitingFrame && !currentVote;
  const { scene, slots, modes } = (isAwaitingVote ? awaitingFrame : currentFrame)[narrowQuery.matches ? "narrow" : "wide"];
  const [text, navigation] = regionsByVote[currentVote].map(getHtml);
  renderFrame({
    modes,
    regions: { text, navigation, scene: getHtml(scene), controls: isAwaitingVote ? "" : getHtml(currentFrame.controls) },
    slots: Object.fromEntries(Object.entries(slots).map(([name, index]) => [name, getHtml(index)])),
  });
  for (const control of document.querySelectorAll(DEAD_CONTROL)) {
    control.removeAttribute("href");
    control.disabled = true;
  }
  for (const image of document.querySelectorAll("img[data-image]:not([src])")) {
    image.src = getHandout().querySelector(`[data-image="${image.dataset.image}"]`).src;
  }
}

function dispatchJob(createJob) {
  jobQueue = jobQueue.then(() => {
    const job = createJob();
    if (!job) return;
    setPlayTimer(null);
    return runJob(job);
  }).catch(console.error);
}

function playNextFrame() {
  const { set: change, last, play: interval } = getButton("play").dataset;
  runJob({ change });
  setPlayTimer(last === undefined ? setTimeout(playNextFrame, Number(interval)) : null);
}

function setPlayTimer(timer) {
  clearTimeout(playTimer);
  playTimer = timer;
  document.documentElement.toggleAttribute("data-playing", timer !== null);
}

function getHandout() {
  handoutTemplate ??= Object.assign(document.createElement("template"), { innerHTML: document.querySelector("noscript").textContent });
  return handoutTemplate.content;
}

// It remains until the next frame, since browsers report the end of printing too early.
function appendHandout() {
  if (document.querySelector(".handout")) return;
  document.body.append(getHandout().cloneNode(true));
  for (const element of document.querySelectorAll(".handout [data-plotly]")) {
    const { data, layout } = JSON.parse(element.dataset.plotly);
    const [width, height] = element.style.aspectRatio.split("/");
    const size = { width: PRINT_WIDTH, height: (PRINT_WIDTH * height) / width };
    Plotly.newPlot(element, data, { ...layout, ...size, font: { color: "#222", size: 11 } }, { staticPlot: true });
  }
}

const openHash = () => dispatchJob(() => ({ change: `slide=1&${location.hash.slice(1)}` }));

addControlListeners({
  dispatch: dispatchJob,
  preview: (change) => change && dispatchJob(() => ({ change })),
  togglePlay: () => (playTimer === null ? playNextFrame() : setPlayTimer(null)),
});
addPointerListeners();
addEventListener("hashchange", openHash);
addEventListener("beforeprint", appendHandout);
matchMedia("print").addEventListener("change", appendHandout);
// Printing changes the media width too, and a new frame would remove the handout.
narrowQuery.addEventListener("change", () => document.querySelector(".handout") || renderSlide());
document.querySelector(".player").hidden = false;
openHash();
