// Renders a frame by patching the DOM: updating an element costs several times less than creating one.

import { renderPlotlyFigures } from "./plotly_figures.js";

const CLIENT_ATTRIBUTES = ["open", "data-in-use", "aria-invalid", "aria-busy"]; // never set by the server
const SIDEBAR_CONTENT = "[data-region=sliders] > *, [data-region=side] > *";
const IDLE_INPUT = ".ldaviz :is(input, select, textarea):not([data-in-use], [type=file])";

const renderedHtml = new WeakMap(); // by region or slot
let statusText = "";

export function renderFrame({ modes, regions, slots }) {
  const root = document.documentElement;
  if (root.dataset.modes !== modes.join(" ")) root.dataset.modes = modes.join(" ");
  for (const region of document.querySelectorAll("[data-region]")) patchContent(region, regions[region.dataset.region]);
  root.toggleAttribute("data-has-sidebar", document.querySelector(SIDEBAR_CONTENT) !== null);
  for (const slot of document.querySelectorAll("[data-slot]")) patchContent(slot, slots[slot.dataset.slot]);
  for (const input of document.querySelectorAll(IDLE_INPUT)) {
    const value = input.defaultValue ?? input.querySelector("[selected]")?.value;
    if (input.value !== value) input.value = value;
  }
  renderPlotlyFigures();
}

// Lets the next frame overwrite `inputs` again.
export function releaseInputs(inputs) {
  for (const input of inputs) {
    input.removeAttribute("data-in-use");
    input.ariaInvalid = null;
    renderedHtml.delete(input.closest("[data-slot], [data-region]"));
  }
}

// Shows a message from the browser's side, such as the progress of an upload. "" removes it,
// and no argument repeats the last one, which may have preceded the mounting of its region.
export function showStatus(text = statusText) {
  statusText = text;
  const message = Object.assign(document.createElement("p"), { textContent: text, role: "alert" });
  const region = document.querySelector("[data-region=status]");
  if (region && region.textContent !== text) region.replaceChildren(...(text ? [message] : []));
}

function patchContent(element, html) {
  if (html === undefined || renderedHtml.get(element) === html) return;
  renderedHtml.set(element, html);
  patchChildren(element, Object.assign(document.createElement("template"), { innerHTML: html }).content);
}

function patchChildren(parent, targetParent) {
  let node = parent.firstChild;
  for (let target = targetParent.firstChild; node || target; ) {
    const [nextNode, nextTarget] = [node?.nextSibling, target?.nextSibling];
    if (!target) node.remove();
    else if (!node) parent.append(target);
    else patchNode(node, target);
    node = nextNode;
    target = nextTarget;
  }
}

function patchNode(node, target) {
  if (node.nodeName !== target.nodeName) node.replaceWith(target);
  else if (node.nodeType !== Node.ELEMENT_NODE) node.data === target.data || (node.data = target.data);
  else if (node.isEqualNode(target)) return;
  else if (node instanceof HTMLElement) patchHtmlElement(node, target);
  else patchElement(node, target);
}

// An element is reused only for a target with the same key, so that focus and state stay with it.
const getKey = (element) =>
  element.dataset.slot ?? element.dataset.slider ?? element.getAttribute("name") ?? ("plotly" in element.dataset || element.id);

function patchHtmlElement(element, target) {
  const { slot, slider, plotly } = target.dataset;
  if (getKey(element) !== getKey(target)) element.replaceWith(target);
  else if (plotly) patchAttributes(element, target, ["data-plotly", "style", "aria-label"]); // Plotly owns the rest
  else if (!slot && !(slider && element.querySelector("[data-in-use]"))) patchElement(element, target);
}

function patchElement(element, target) {
  const names = target.getAttributeNames();
  patchAttributes(element, target, names);
  const currentNames = element.getAttributeNames();
  if (currentNames.length > names.length) {
    for (const name of currentNames) {
      if (!names.includes(name) && !CLIENT_ATTRIBUTES.includes(name)) element.removeAttribute(name);
    }
  }
  if (element.firstChild || target.firstChild) patchChildren(element, target);
}

function patchAttributes(element, target, names) {
  for (const name of names) {
    const value = target.getAttribute(name);
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}
