// Sliders, text inputs and selects. An edited input is marked `data-in-use`, so that no frame
// overwrites it, until the server has responded to its latest value.

import { releaseInputs } from "./dom_patch.js";

const PARAMETER_INPUT = ".ldaviz :is(input, select, textarea)[name]";

const uncommittedInputs = new Set();
const editCounts = new WeakMap();
let inputsEditedBeforeClick = [];

// Returns the inputs whose rejection cancels a click on `control`.
export function getCommittingInputs(control) {
  const submitted = [...document.querySelectorAll("[data-submit]")];
  return [...inputsEditedBeforeClick, ...submitted.filter((input) => input.dataset.submit === control.dataset.key)];
}

export function addInputListeners(handlers, getButton) {
  let isKeyDown = false;
  let isPointerDown = false;
  const commitInputs = (predicate = () => true) =>
    [...uncommittedInputs].filter(predicate).forEach((input) => commitInput(input, handlers));

  addEventListener("input", ({ target }) => {
    if (!target.matches(PARAMETER_INPUT)) return;
    recordEdit(target);
    if (isSlider(target)) handlers.preview(getChange(target));
  }, true);
  // A held arrow key previews like a drag, and commits on release.
  addEventListener("change", ({ target }) => {
    if (target.matches(".ldaviz select[name]")) recordEdit(target); // automation fires no input event
    if (!isSlider(target) || !isKeyDown) commitInput(target, handlers);
  });
  addEventListener("focusout", ({ target }) => commitInput(target, handlers));
  addEventListener("click", ({ target }) => target.closest("a, button") && commitInputs(), true);

  // A table cell is replaced whole. U+2028 encodes the line breaks that an <input> would drop.
  addEventListener("focusin", ({ target }) => target.matches("[data-table-cell]") && target.select());
  addEventListener("paste", (event) => {
    const { target, clipboardData } = event;
    if (!target.matches("[data-table-cell]")) return;
    event.preventDefault();
    target.value = clipboardData.getData("text").replace(/\r?\n/g, "\u2028");
    recordEdit(target);
    commitInput(target, handlers);
  });

  addEventListener("keydown", (event) => {
    const { target, key } = event;
    isKeyDown = true;
    inputsEditedBeforeClick = [];
    if (key !== "Enter" || event.isComposing || !target.matches(PARAMETER_INPUT)) return;
    if (target.matches("textarea") && !event.ctrlKey && !event.metaKey) return;
    commitInput(target, handlers);
    if (target.dataset.submit) getButton(target.dataset.submit)?.click();
  });
  addEventListener("keyup", () => {
    isKeyDown = false;
    if (!isPointerDown) commitInputs(isSlider);
  });

  addEventListener("pointerdown", () => {
    isPointerDown = true;
    inputsEditedBeforeClick = [...uncommittedInputs];
  }, true);
  // A drag that ends at its initial value fires no change event.
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      isPointerDown = false;
      const draggedSlider = [...uncommittedInputs].find(isSlider);
      commitInputs(isSlider);
      // After a drag, the arrow keys of a presentation remote must press Next again.
      if (getButton("next") ?? getButton("next-slide")) draggedSlider?.blur();
    }, true);
  }
}

const isSlider = (input) => input.type === "range";
const getValue = (input) => input.dataset.values?.split(" ")[input.value] ?? input.value;
const getChange = (input) => new URLSearchParams({ [input.name]: getValue(input) }).toString();

function recordEdit(input) {
  uncommittedInputs.add(input);
  editCounts.set(input, (editCounts.get(input) ?? 0) + 1);
  input.toggleAttribute("data-in-use", true);
  input.ariaInvalid = null;
  const slider = input.closest(".slider");
  if (!slider) return;
  slider.querySelector("output").firstChild.data = input.ariaValueText = getValue(input);
  slider.style.setProperty("--fraction", (input.value - input.min) / (input.max - input.min));
}

function commitInput(input, handlers) {
  if (!uncommittedInputs.delete(input)) return;
  const [change, editCount] = [getChange(input), editCounts.get(input)];
  const isLatest = () => editCounts.get(input) === editCount;
  const onResponse = (response) => {
    if (!isLatest()) return;
    if (response.is_rejected && !isSlider(input)) input.ariaInvalid = "true";
    else releaseInputs([input]);
  };
  handlers.dispatch(() => (isSlider(input) && !isLatest() ? null : { change, onResponse }));
  if (isSlider(input)) handlers.preview(null);
}
