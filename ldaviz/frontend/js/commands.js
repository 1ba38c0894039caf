// Inputs that send commands, and the lesson draft that the browser stores (server/draft_sync.py).

import { sendFrameRequest } from "./connection.js";
import { releaseInputs, showStatus } from "./dom_patch.js";
import { readItem, writeItem } from "./storage.js";

// These keys are a stored format: drafts of earlier versions are under them.
const DRAFT_KEY = "ldaviz-draft";
const DRAFT_HASH_KEY = "ldaviz-draft-stamp";
const PENDING_EDITS_KEY = "ldaviz-draft-typed"; // JSON: the latest unacknowledged text, by command
const COMMAND_INPUT = ".ldaviz :is(input, textarea)[data-command]";
const STORAGE_DENIED = "This browser does not let the page store your draft. Download it before you leave.";

const readPendingEdits = () => JSON.parse(readItem(PENDING_EDITS_KEY) || "{}");
const appendText = (command, text) => `${command}&${new URLSearchParams({ text })}`;

function storeItem(key, value) {
  if (!writeItem(key, value)) showStatus(STORAGE_DENIED);
}

// Pending edits go with the next foreground request, even after a reload or from another tab.
// Background requests omit them, or an idle tab would race the one being typed in.
export async function requestWithDraft(request) {
  const edits = request.is_background || request.export ? [] : Object.entries(readPendingEdits());
  const withEdits = { ...request, pending_edits: edits.map(([command, text]) => appendText(command, text)) };
  let response = await sendFrameRequest({ ...withEdits, draft_hash: readItem(DRAFT_HASH_KEY) });
  if (response?.needs_draft) response = await sendFrameRequest({ ...withEdits, draft: readItem(DRAFT_KEY) });
  if (response?.draft) {
    storeItem(DRAFT_KEY, response.draft.text);
    storeItem(DRAFT_HASH_KEY, response.draft.content_hash);
  }
  if (response && !response.error && edits.length) acknowledgeEdits(edits);
  return response;
}

function acknowledgeEdits(edits) {
  const pendingEdits = readPendingEdits();
  for (const [command, text] of edits) {
    if (pendingEdits[command] === text) delete pendingEdits[command];
  }
  storeItem(PENDING_EDITS_KEY, JSON.stringify(pendingEdits));
}

export function addCommandListeners({ dispatch, refreshFrame }) {
  suppressRepeatedCommands();
  addEventListener("input", async ({ target }) => {
    if (!target.matches(COMMAND_INPUT)) return;
    const { command, maxBytes } = target.dataset;
    if (target.type !== "file") {
      target.toggleAttribute("data-in-use", true);
      storeItem(PENDING_EDITS_KEY, JSON.stringify({ ...readPendingEdits(), [command]: target.value }));
      dispatch(() => (command in readPendingEdits() ? {} : null));
    } else if (target.files.length) {
      const text = await encodeBase64(target.files[0].slice(0, maxBytes));
      target.value = "";
      dispatch(() => ({ command: appendText(command, text) }));
    }
  });
  // Queued behind the input's edits, so frames overwrite it only once they include all of them.
  addEventListener("focusout", ({ target }) => {
    if (target.matches("[data-command][data-in-use]")) dispatch(() => releaseInputs([target]));
  });
  addEventListener("storage", ({ key }) => key === DRAFT_HASH_KEY && refreshFrame());
}

// A command changes what is under the pointer, so the second click of a double click is ignored.
function suppressRepeatedCommands() {
  const isSingleUse = (target) => Boolean(target.closest(".ldaviz button[data-command]:not([data-key])"));
  let wasFirstClickSingleUse = false;
  addEventListener("click", (event) => {
    if (event.detail <= 1) {
      wasFirstClickSingleUse = isSingleUse(event.target);
    } else if (wasFirstClickSingleUse || isSingleUse(event.target)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && isSingleUse(event.target)) event.preventDefault();
  });
}

function encodeBase64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.readAsDataURL(blob);
  });
}
