// The only script that knows Streamlit. It places the regions in Streamlit's components, and tells
// Streamlit which page is shown (server/streamlit_script.py).

import { getPath, readAddress } from "./address.js";

const REGIONS_BY_COMPONENT = {
  sidebar: ["sliders", "side"],
  head: ["navigation", "menu", "head", "notices", "status", "popovers"],
  board: ["board"],
};

function createRegion(name) {
  const region = Object.assign(document.createElement("div"), { className: "ldaviz" });
  region.dataset.region = name;
  return region;
}

// The elements outlive Streamlit's components, which it may recreate in any run.
const regions = Object.fromEntries(
  Object.entries(REGIONS_BY_COMPONENT).map(([key, names]) => [key, names.map(createRegion)]),
);
const stylesheetLoaded = new Promise((resolve, reject) => {
  const href = new URL("../css/app.css", import.meta.url);
  // In the body, so that it follows and overrides the styles that Streamlit adds to the head.
  document.body.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: resolve, onerror: reject }));
});

let boardComponent = null;
let streamlitPath = getPath(readAddress());

export async function mountRegions(component) {
  const elements = regions[component.data.name];
  await stylesheetLoaded;
  if (elements[0].parentElement !== component.parentElement) component.parentElement.append(...elements);
  if (component.data.name === "board") boardComponent = component;
}

export function switchStreamlitPage(link) {
  if (!boardComponent || streamlitPath === getPath(link)) return;
  streamlitPath = getPath(link);
  boardComponent.setStateValue("path", streamlitPath);
}

// Streamlit reports a lost connection or an unknown page in a modal dialog, which would take the
// keyboard. The controller reports the former, and opens the start page for the latter.
addEventListener("focusin", ({ target, relatedTarget }) => {
  if (!target.matches("[role=dialog]:not(.ldaviz *)")) return;
  queueMicrotask(() => {
    target.querySelector("[aria-label=Close]")?.click();
    queueMicrotask(() => relatedTarget?.focus()); // after React has closed the dialog
  });
});

// React has no handler for these events of a drag, but would search its tree for one each time.
for (const type of ["input", "mousemove", "pointermove", "touchmove"]) {
  addEventListener(type, (event) => event.target.type === "range" && event.stopPropagation(), true);
}
