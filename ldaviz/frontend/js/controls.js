// Clicks, keys and swipes on the controls of ui/controls.py. A published lesson uses this too.

import { addInputListeners, getCommittingInputs } from "./inputs.js";

// The `data-key` of the buttons that each key of a presentation remote presses, by priority.
const REMOTE_BINDINGS = {
  PageDown: ["next-slide", "next"],
  ArrowRight: ["next-slide", "ArrowRight", "next"],
  PageUp: ["back-slide", "back"],
  ArrowLeft: ["back-slide", "ArrowLeft", "back"],
  End: ["finish"],
  Escape: ["close", "clear-topic"],
  b: ["play"],
  ".": ["play"],
};
const CLICKABLE = ".ldaviz :is(a[href^='./'], button, [data-set], [data-topic])";
const TEXT_ENTRY = "textarea, select, input:not([type=range], [type=checkbox], [type=file])";
const SWIPE_EXEMPT = "input, textarea, pre, math, .slider, [data-plotly]";
const MIN_SWIPE_PIXELS = 60;
const REVEAL_START_MS = 300; // long enough for the transition in slides.css to start

export const getButton = (key) => document.querySelector(`.ldaviz [data-key="${CSS.escape(key)}"]`);

export function addControlListeners(handlers) {
  addInputListeners(handlers, getButton);
  addEventListener("click", (event) => handleClick(event, handlers));
  addEventListener("keydown", handleRemoteKey, true);
  addSwipeListeners();
}

function handleClick(event, handlers) {
  closeMenus(event.target);
  const control = event.target.closest(CLICKABLE);
  if (!control || control.closest("[data-static]")) return;
  if (control.matches("a")) return followLink(event, control, handlers);
  if (control.dataset.play) return handlers.togglePlay();
  const action = createAction(control, handlers);
  const inputs = getCommittingInputs(control);
  if (action) handlers.dispatch(() => (inputs.some((input) => input.ariaInvalid) ? null : action()));
}

function createAction(control, handlers) {
  const { key, set, command, save, download, topic } = control.dataset;
  if (save) return () => handlers.exportFigure(save);
  if (download !== undefined) return () => handlers.download(control);
  // Looked up again in the latest frame, so that each of several quick presses of Next counts.
  if (key) return () => createRequest(getButton(key), handlers);
  if (set || command) {
    const request = createRequest(control, handlers);
    return () => request;
  }
  if (topic && !control.matches(".point")) return () => ({ change: `topic=${getHighlightedTopic() === topic ? 0 : topic}` });
}

function createRequest(control, handlers) {
  const { set: change, command, reveal } = control?.dataset ?? {};
  if (command) return { command };
  if (!change) return null;
  if (control.matches(".point")) return { change, onRendered: () => scrollToElement(".document.selected") };
  if (control.matches("[data-votes]")) return { change, onRendered: () => animateReveal(handlers) };
  if (new URLSearchParams(change).has("slide")) return { change, onRendered: scrollToTop };
  return { change, onRendered: () => reveal && scrollToElement(`.panel:has([data-slot="${reveal}"])`) };
}

function animateReveal(handlers) {
  const root = document.documentElement;
  root.toggleAttribute("data-revealing", true);
  setTimeout(() => root.removeAttribute("data-revealing"), REVEAL_START_MS);
  if (document.querySelector("[data-plays-on-reveal]") && getButton("play")) handlers.togglePlay();
}

function followLink(event, anchor, handlers) {
  if (event.ctrlKey || event.metaKey || event.shiftKey || anchor.target) return;
  event.preventDefault();
  anchor.closest("[popover]")?.hidePopover();
  const getLink = () => anchor.getAttribute("href").slice("./".length);
  const clickedLink = getLink();
  // The navigation's links carry the scene, which a queued change may still update.
  const isNavigation = anchor.closest("[data-region=navigation]");
  handlers.dispatch(() => ({ link: isNavigation ? getLink() : clickedLink, onRendered: scrollToTop }));
}

function scrollToTop() {
  for (let node = document.querySelector("[data-region=board]"); node; node = node.parentElement) node.scrollTop = 0;
}

const scrollToElement = (selector) => document.querySelector(selector)?.scrollIntoView({ block: "nearest" });
const getHighlightedTopic = () => document.querySelector("[data-highlighted-topic]")?.dataset.highlightedTopic;
const getOpenMenus = () => document.querySelectorAll(".ldaviz details[name][open]");

// A menu stays open while its switches, inputs and submenus are used.
function closeMenus(clickTarget) {
  for (const menu of getOpenMenus()) {
    if (!menu.contains(clickTarget) || clickTarget.closest("a, button:not([role=switch])")) menu.open = false;
  }
}

function handleRemoteKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") {
    if (getOpenMenus().length) return closeMenus(document.body);
    if ([...document.querySelectorAll("[popover]")].some((popover) => popover.checkVisibility())) return;
  }
  const button = (REMOTE_BINDINGS[event.key] ?? [event.key]).map(getButton).find(Boolean);
  const isSliderKey = event.key.startsWith("Arrow") || event.key === "End";
  if (!button || event.target.closest(isSliderKey ? `${TEXT_ENTRY}, [type=range]` : TEXT_ENTRY)) return;
  event.preventDefault();
  event.stopPropagation();
  button.click();
}

function addSwipeListeners() {
  let start = null;
  addEventListener("touchstart", ({ target, touches }) => {
    const canSwipe = touches.length === 1 && visualViewport.scale < 1.05 && !target.closest(SWIPE_EXEMPT);
    start = canSwipe ? touches[0] : null;
  });
  addEventListener("touchend", ({ changedTouches: [end] }) => {
    if (!start) return;
    const [deltaX, deltaY] = [end.clientX - start.clientX, end.clientY - start.clientY];
    const isSwipe = Math.abs(deltaX) > Math.max(MIN_SWIPE_PIXELS, 2 * Math.abs(deltaY));
    if (isSwipe) getButton(deltaX < 0 ? "next-slide" : "back-slide")?.click();
  });
}
