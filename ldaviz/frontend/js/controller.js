// The entry module. The link is the tab's entire state: this module owns it, requests its frames
// one at a time, renders them, and passes the link on to the address bar and to Streamlit.

import { addNavigationListener, readAddress, writeAddress } from "./address.js";
import { addCommandListeners, requestWithDraft } from "./commands.js";
import { delay } from "./connection.js";
import { addControlListeners, getButton } from "./controls.js";
import { releaseInputs, renderFrame, showStatus } from "./dom_patch.js";
import { downloadFile, exportFigure, saveBlob } from "./downloads.js";
import { addPointerListeners } from "./pointer.js";
import { mountRegions, switchStreamlitPage } from "./streamlit.js";
import { addUploadListeners, restoreUploads } from "./uploads.js";

const KEEP_ALIVE_INTERVAL_MS = 30_000;
const RETRY_DELAY_MS = 1000;
const narrowScreen = matchMedia("(width < 600px)");

let link = readAddress(); // excludes the change of a slider in mid-drag
let frame = null;
// Each action is called when it reaches the head of the queue, and returns nothing or a request.
// All fields of a request are optional:
//   link, change, command, export, isBackground, isPreview: see FrameRequest in server/protocol.py
//   replacesHistory: the resulting link replaces the current history entry
//   onResponse, onRendered: called before and after the frame is rendered
//   isAction: it comes from the queue; playback: it comes from that playback; isLast: and ends it
const actionQueue = [];
let previewChange = null; // of the slider in mid-drag
let requestedPreviewChange = null;
let playback = null; // while playing: { dueTime } of the next frame
let pollDueTime = 0; // of the next request for pending work
let queueTimer;
let isRequestInFlight = false;

function dispatch(action) {
  showStatus("");
  pausePlayback();
  actionQueue.push(action);
  processQueue();
}

function preview(change) {
  if (change !== null) pausePlayback();
  previewChange = change;
  processQueue();
}

function refreshFrame() {
  actionQueue.push(() => ({ isBackground: true }));
  processQueue();
}

function loadAddress() {
  setPlayback(null);
  releaseInputs(document.querySelectorAll("[data-in-use]"));
  const target = readAddress();
  actionQueue.length = 0;
  dispatch(() => ({ link: target, replacesHistory: true }));
}

function togglePlay() {
  if (playback) return pausePlayback();
  setPlayback({ dueTime: 0 });
  processQueue();
}

// Playback does not write the address, so that it adds one history entry in all.
function pausePlayback() {
  if (!playback) return;
  setPlayback(null);
  writeAddress(link);
}

function setPlayback(state) {
  playback = state;
  document.documentElement.toggleAttribute("data-playing", state !== null);
}

async function processQueue() {
  clearTimeout(queueTimer);
  if (isRequestInFlight) return;
  const request = takeNextRequest();
  if (!request) return;
  isRequestInFlight = true;
  const response = await requestFrame(request);
  isRequestInFlight = false;
  request.onResponse?.(response);
  if (response.error) handleError(response.error, request);
  // A frame that was in flight at Pause is dropped, so the visible one stays.
  else if (!request.playback || request.playback === playback) handleFrame(response, request);
  processQueue();
}

function takeNextRequest() {
  while (actionQueue.length) {
    const request = actionQueue.shift()();
    if (request) return { ...request, isAction: true };
  }
  if (previewChange !== requestedPreviewChange) {
    requestedPreviewChange = previewChange;
    return { change: previewChange, isPreview: previewChange !== null };
  }
  if (frame?.has_pending_work) {
    const request = { change: previewChange, isPreview: previewChange !== null, isBackground: true };
    return isDue(pollDueTime) ? request : null;
  }
  return playback && takePlaybackRequest();
}

function takePlaybackRequest() {
  const button = getButton("play")?.dataset;
  if (!button?.set) return pausePlayback();
  if (!isDue(playback.dueTime)) return null;
  playback.dueTime = performance.now() + Number(button.play);
  return { change: button.set, playback, isBackground: true, isLast: "last" in button };
}

// If `dueTime` is still ahead, the queue is processed again then.
function isDue(dueTime) {
  const remainingMs = dueTime - performance.now();
  if (remainingMs > 0) queueTimer = setTimeout(processQueue, remainingMs);
  return remainingMs <= 0;
}

async function requestFrame(request) {
  const message = {
    link: request.link ?? link,
    change: request.change ?? "",
    command: request.command ?? "",
    export: request.export ?? "",
    is_background: Boolean(request.isBackground),
    is_preview: Boolean(request.isPreview),
    is_narrow: narrowScreen.matches,
  };
  for (let attempt = 0; ; attempt++) {
    const response = await requestWithDraft(message);
    if (response) {
      if (attempt > 1) showStatus("");
      return response;
    }
    if (attempt) showStatus("The server does not answer. This page continues when it is back.");
    await delay(RETRY_DELAY_MS);
  }
}

function handleError(message, request) {
  showStatus(message);
  pausePlayback();
  if (!frame) return;
  frame.has_pending_work = false;
  if (!request.isPreview) renderFrame(frame); // resets the input whose change failed
}

function handleFrame({ file, ...response }, request) {
  const isUserAction = request.isAction && !request.isBackground;
  if (request.isBackground) delete response.regions.notices; // the last action's stay visible
  frame = { ...response, regions: { ...frame?.regions, ...response.regions } };
  pollDueTime = performance.now() + 1000 * frame.poll_delay;
  if (!request.isPreview) link = frame.link;
  if (request.isAction) requestedPreviewChange = null;
  if (request.isLast) pausePlayback();
  // The server renders the next frame of a drag while the browser renders this one.
  if (request.isPreview && !actionQueue.length && previewChange !== null) processQueue();
  if (isUserAction && !frame.is_rejected) releaseInputs(document.querySelectorAll("[data-in-use][aria-invalid]"));
  renderFrame(frame);
  if (file) saveBlob(new Blob([file[1]]), file[0]);
  switchStreamlitPage(link);
  if (frame.is_upload_missing) restoreUploads(frame);
  if (!isUserAction) return;
  writeAddress(link, request.replacesHistory);
  if (frame.is_rejected) document.querySelector("[data-region=notices]")?.scrollIntoView({ block: "nearest" });
  else if (!actionQueue.length) request.onRendered?.();
}

const handlers = {
  dispatch,
  preview,
  togglePlay,
  refreshFrame,
  getLink: () => link,
  download: (button) => void downloadFile(button, link),
  exportFigure: (fileName) => void exportFigure(fileName, (name) => requestFrame({ export: name })),
};

// Called by loader.js for each Streamlit component that holds regions.
export async function mount(component) {
  await mountRegions(component);
  if (frame) renderFrame(frame);
  showStatus();
  switchStreamlitPage(link);
}

document.documentElement.toggleAttribute("data-embedded", window.top !== window);
addControlListeners(handlers);
addCommandListeners(handlers);
addUploadListeners(handlers);
addPointerListeners();
addNavigationListener(loadAddress);
narrowScreen.addEventListener("change", refreshFrame);
setInterval(() => frame?.uses_upload_store && !isRequestInFlight && refreshFrame(), KEEP_ALIVE_INTERVAL_MS);
loadAddress();
