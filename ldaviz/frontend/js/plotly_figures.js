// Draws each [data-plotly] element from the JSON in that attribute. Evaluating plotly.js blocks the page
// for a second, so it is loaded only once a figure is well in view. `layout.uirevision` preserves zoom and camera.

const BASE_FONT_SIZE = 16;

const plottedSpecs = new Map(); // by element; null until it is drawn
const plotResizeObserver = new ResizeObserver((entries) => entries.forEach(({ target }) => plotFigure(target)));
const plotVisibilityObserver = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && initializePlot(target)),
  { rootMargin: "0px 0px -150px 0px" },
);
let plotlyLoaded;

export function renderPlotlyFigures() {
  for (const [element, spec] of plottedSpecs) {
    if (!element.isConnected) removePlot(element);
    else if (spec && spec !== element.dataset.plotly) plotFigure(element);
  }
  for (const element of document.querySelectorAll("[data-plotly]")) {
    if (plottedSpecs.has(element)) continue;
    plottedSpecs.set(element, null);
    if (window.Plotly) initializePlot(element);
    else plotVisibilityObserver.observe(element);
  }
}

// Resolves to the data URL of an SVG image of `element`, in its current view and in dark text.
export async function exportPlotlyFigure(element, width, height) {
  if (!element.layout) await initializePlot(element); // its menu comes into view before it does
  plotFigure(element); // copies the current camera into `element.layout`
  const layout = { ...element.layout, font: { ...element.layout.font, color: "#222", size: BASE_FONT_SIZE } };
  return Plotly.toImage({ data: element.data, layout }, { format: "svg", width, height });
}

function loadPlotly() {
  return new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: new URL("../plotly.min.js", import.meta.url) });
    script.onload = () => resolve(true);
    script.onerror = () => resolve((plotlyLoaded = null));
    document.head.append(script);
  });
}

async function initializePlot(element) {
  plotVisibilityObserver.unobserve(element);
  if (window.Plotly || (await (plotlyLoaded ??= loadPlotly()))) {
    // The others too: one at the bottom of a page that does not scroll is never well in view.
    for (const figure of plottedSpecs.keys()) {
      if (figure.layout) continue;
      plotVisibilityObserver.unobserve(figure);
      figure.replaceChildren();
      plotResizeObserver.observe(figure); // its first notification draws the figure
    }
  } else {
    element.textContent = "This figure needs plotly.js, which could not be loaded.";
    plottedSpecs.delete(element); // so that the next frame retries
  }
}

function removePlot(element) {
  plotVisibilityObserver.unobserve(element);
  plotResizeObserver.unobserve(element);
  plottedSpecs.delete(element);
  window.Plotly?.purge(element);
}

function plotFigure(element) {
  const { clientWidth: width, clientHeight: height } = element;
  if (!width || !height) return;
  const isFirstPlot = !element.layout;
  plottedSpecs.set(element, element.dataset.plotly);
  const spec = JSON.parse(element.dataset.plotly);
  const { color, fontSize } = getComputedStyle(element);
  const font = { ...spec.layout.font, color, size: parseFloat(fontSize) };
  const hoverlabel = { ...spec.layout.hoverlabel, font: { ...spec.layout.hoverlabel?.font, size: font.size } };
  // Marker sizes are given for the base font size, and scale with the text.
  for (const { marker } of spec.data) if (Array.isArray(marker?.size)) marker.sizeref = BASE_FONT_SIZE / font.size;
  Plotly.react(element, spec.data, { ...spec.layout, font, hoverlabel, width, height }, { ...spec.config, responsive: false });
  if (isFirstPlot) element.on("plotly_click", ({ points }) => applyPointChange(element, points[0].customdata));
}

// A point whose `customdata` is a query acts as a control with that change.
function applyPointChange(element, change) {
  if (typeof change !== "string" || !change) return;
  const control = Object.assign(document.createElement("span"), { hidden: true });
  control.dataset.set = change;
  element.append(control);
  control.click();
  control.remove();
}
