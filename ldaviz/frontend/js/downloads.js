// Saves a page's download, or a panel as SVG or PNG (ui/figure_export.py).

import { encodeRequest, postRequest } from "./connection.js";
import { showStatus } from "./dom_patch.js";
import { exportPlotlyFigure } from "./plotly_figures.js";

const PNG_SCALE = 3;
const OBJECT_URL_LIFETIME_MS = 60_000;

export async function downloadFile(button, link) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    const response = await postRequest("download", encodeRequest({ link, name: button.dataset.download }));
    const fileName = response.headers.get("content-disposition")?.split("filename=")[1];
    if (fileName) saveBlob(await response.blob(), fileName);
    else showStatus((await response.json()).error);
  } catch {
    showStatus("The download did not arrive. Try again.");
  }
  button.ariaBusy = null;
}

export async function exportFigure(fileName, requestExport) {
  const [panelName, extension] = fileName.split(".");
  const { kind, markup, error } = await requestExport(panelName);
  if (error) return showStatus(error);
  const plot = document.querySelector(`[data-slot="${panelName}"] [data-plotly]`);
  const svg = kind === "html" ? wrapHtmlInSvg(markup) : plot ? await embedPlot(markup, plot) : markup;
  saveBlob(extension === "svg" ? new Blob([svg], { type: "image/svg+xml" }) : await rasterizeSvg(svg), `ldaviz-${fileName}`);
}

export function saveBlob(blob, fileName) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
}

// Fills the empty <image> that the server leaves above the caption of a Plotly figure.
async function embedPlot(svg, plot) {
  const svgDocument = new DOMParser().parseFromString(svg, "image/svg+xml");
  const image = svgDocument.querySelector("image");
  image.setAttribute("href", await exportPlotlyFigure(plot, image.width.baseVal.value, image.height.baseVal.value));
  return new XMLSerializer().serializeToString(svgDocument);
}

function wrapHtmlInSvg(html) {
  const host = document.body.appendChild(document.createElement("div"));
  const content = host.attachShadow({ mode: "open" }).appendChild(document.createElement("div"));
  content.style.cssText = "width:1000px;padding:12px;font:16px sans-serif;color:#222;background:#fff";
  content.innerHTML = html;
  const size = `width="${content.offsetWidth}" height="${content.offsetHeight}"`;
  host.remove();
  const xml = new XMLSerializer().serializeToString(content);
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}><foreignObject ${size}>${xml}</foreignObject></svg>`;
}

async function rasterizeSvg(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const [width, height] = [image.width * PNG_SCALE, image.height * PNG_SCALE];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
