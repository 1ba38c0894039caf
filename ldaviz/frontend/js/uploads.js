// Sends files to server/uploads.py once they are admitted, and again after a server restart.

import { getParams, getPath } from "./address.js";
import { delay, encodeRequest, fetchJson, postRequest } from "./connection.js";
import { showStatus } from "./dom_patch.js";
import { readItem, writeItem } from "./storage.js";

const ADMISSION_POLL_MS = 500;
const MAX_SEND_ATTEMPTS = 3;
const RESTART_MESSAGE = "The server was restarted, which erased your upload. Upload the same file to continue.";

const sentUploads = new Map(); // { files, link } by upload key
let lastUpload = Promise.resolve();
let handlers;

// The id of the server process that received each upload key. It survives a reload of the tab.
const readServerIds = () => JSON.parse(readItem("ldaviz-uploads", "sessionStorage") || "{}");
const writeServerId = (key, serverId) =>
  writeItem("ldaviz-uploads", JSON.stringify({ ...readServerIds(), [key]: serverId }), "sessionStorage");

const enqueueUpload = (task) => (lastUpload = lastUpload.then(task));

export function addUploadListeners(controllerHandlers) {
  handlers = controllerHandlers;
  const getFileInput = () => document.querySelector("input[data-upload]");
  addEventListener("input", ({ target }) => {
    if (target.matches(".paste-input textarea")) target.toggleAttribute("data-in-use", true);
    if (!target.matches("input[data-upload]")) return;
    uploadFiles([...target.files]);
    target.value = ""; // or choosing the same file again would fire no event
  });
  addEventListener("click", ({ target }) => {
    const pasteInput = target.closest("button[data-upload]")?.closest(".paste-input");
    if (!pasteInput) return;
    const textArea = pasteInput.querySelector("textarea");
    uploadFiles([new File([textArea.value], "")], () => {
      textArea.value = "";
      pasteInput.open = false;
    });
  });
  for (const type of ["dragover", "drop"]) {
    addEventListener(type, (event) => {
      if (!getFileInput() || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (type !== "drop") return;
      const files = [...event.dataTransfer.files];
      if (files.length > 1 && !getFileInput().multiple) showStatus("This page takes one file at a time.");
      else uploadFiles(files);
    });
  }
}

function uploadFiles(files, onAccepted) {
  if (!files.length) return;
  const sentLink = handlers.getLink();
  enqueueUpload(async () => {
    const { error, link, notice, upload_key, server_id } = await sendFiles(files, sentLink);
    if (error) return showStatus(error);
    if (upload_key) {
      sentUploads.set(upload_key, { files, link });
      writeServerId(upload_key, server_id);
    }
    onAccepted?.();
    handlers.dispatch(() => ({ link: mergeLinks(sentLink, link, handlers.getLink()), onResponse: () => showStatus(notice) }));
  });
}

// Applies what an upload changed, from `sentLink` to `resultLink`, to the link as it is by now.
function mergeLinks(sentLink, resultLink, currentLink) {
  const [sent, result, current] = [sentLink, resultLink, currentLink].map(getParams);
  for (const name of [...sent.keys(), ...result.keys()]) {
    if (!result.has(name)) current.delete(name);
    else if (result.get(name) !== sent.get(name)) current.set(name, result.get(name));
  }
  const hasLeftPage = getPath(currentLink) !== getPath(sentLink);
  return `${getPath(hasLeftPage ? currentLink : resultLink)}?${current}`;
}

// Resends the uploads of `frame.link` that an earlier server process held. Expired ones stay gone.
export function restoreUploads(frame) {
  for (const [key, serverId] of Object.entries(readServerIds())) {
    if (serverId === frame.server_id || !frame.link.includes(key)) continue;
    const upload = sentUploads.get(key);
    if (!upload) return showStatus(RESTART_MESSAGE);
    writeServerId(key, frame.server_id);
    enqueueUpload(async () => {
      const { error } = await sendFiles(upload.files, upload.link, "The server was restarted. ");
      showStatus(error ? RESTART_MESSAGE : "");
      handlers.refreshFrame();
    });
  }
}

// Resolves to the server's response, or to { error }.
async function sendFiles(files, link, statusPrefix = "") {
  const subject = files.length > 1 ? `${files.length} files` : files[0].name || "your text";
  const byte_count = files.reduce((total, file) => total + file.size, 0);
  showStatus(`${statusPrefix}Sending ${subject}…`);
  for (let failureCount = 0; failureCount < MAX_SEND_ATTEMPTS; await delay(ADMISSION_POLL_MS)) {
    const admission = await fetchJson("upload/admission", { link, byte_count });
    if (admission?.error) return admission;
    if (!admission) showStatus(`The server does not answer. Waiting to send ${subject}…`);
    else if (admission.position) showStatus(`${statusPrefix}Waiting to send ${subject}: position ${admission.position} in the queue…`);
    else {
      showStatus(`${statusPrefix}Sending ${subject}…`);
      const response = await postFiles(files, link);
      if (response && !response.position) return response;
      failureCount++;
    }
  }
  return { error: `Could not send ${subject}: the file is unreadable, or the connection broke. Nothing was changed.` };
}

// The body is a JSON header followed by the files' bytes. Resolves to null on a network error.
async function postFiles(files, link) {
  const header = new Blob([encodeRequest({ link, files: files.map(({ name, size }) => [name, size]) })]);
  try {
    const response = await postRequest(`upload?header_size=${header.size}`, new Blob([header, ...files]));
    if (response.status === 413) return { error: "A proxy in front of this server refuses an upload of this size." };
    return await response.json();
  } catch {
    return null;
  }
}
