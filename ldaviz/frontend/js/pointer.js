// Hovering over a topic dims the others in every figure. Hovering over or tapping a mark shows its tooltip.

const dimmingStyle = document.createElement("style");
const tooltip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });

export function addPointerListeners() {
  document.head.append(dimmingStyle);
  document.body.append(tooltip);
  addEventListener("pointerover", ({ target, pointerType, buttons }) => {
    const isHovering = pointerType === "mouse" && !buttons;
    dimOtherTopics(isHovering && target.closest?.("[data-slot] [data-topic]:not([data-set], .point)")?.dataset.topic);
  });
  addEventListener("pointermove", updateTooltip);
  addEventListener("pointerdown", updateTooltip);
  for (const type of ["scroll", "keydown"]) addEventListener(type, () => (tooltip.hidden = true), true);
}

function dimOtherTopics(topic) {
  const selector = `[data-slot] [data-topic]:not([data-topic="${topic}"])`;
  const rule = topic && !document.querySelector("[data-highlighted-topic]") ? `${selector}{opacity:.2}` : "";
  if (dimmingStyle.textContent !== rule) dimmingStyle.textContent = rule;
}

function updateTooltip(event) {
  const text = event.target.closest?.("[data-tip]")?.dataset.tip ?? describeHeatmapCell(event);
  if (tooltip.hidden !== !text) tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth))}px`;
  tooltip.style.top = `${event.clientY - tooltip.offsetHeight - 12}px`;
}

// A heatmap has too many cells for one element each, so a row lists its values in `data-cells`.
function describeHeatmapCell({ target, clientX }) {
  const row = target.closest?.("[data-cells]");
  if (!row) return "";
  const { left, width } = row.getBoundingClientRect();
  const values = row.dataset.cells.split(" ");
  const column = Math.min(Math.floor(((clientX - left) / width) * values.length), values.length - 1);
  const word = row.closest("[data-columns]").dataset.columns.split("␟")[column];
  return `${word} in topic ${row.closest("[data-topic]").dataset.topic}: ${values[column]}`;
}
