// Requests to server/routes.py. Each carries the client token.

import { BASE_URL } from "./address.js";
import { readItem, writeItem } from "./storage.js";

const RESPONSE_TIMEOUT_MS = 20_000; // a socket can die without a close event, as when a phone sleeps
const RECONNECT_DELAY_MS = 5000;
const TOKEN_KEY = "ldaviz-client-token";
const FRAMES_PATH = `preview?${new URLSearchParams({ base_path: BASE_URL.pathname })}`;

let socket;
let connectTime = -Infinity;
let lastRequest = Promise.resolve();

export const delay = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Identifies this browser where the cookie does not reach the server (server/client_token.py).
export function getClientToken() {
  if (!readItem(TOKEN_KEY)) writeItem(TOKEN_KEY, btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(33)))));
  return readItem(TOKEN_KEY);
}

export const encodeRequest = (request) => JSON.stringify({ ...request, token: getClientToken() });

export const postRequest = (path, body) => fetch(getRouteUrl(path), { method: "POST", body });

// Resolves to the JSON response, or to null if the server cannot be reached.
export const fetchJson = (path, request) =>
  postRequest(path, encodeRequest(request)).then((response) => response.json()).catch(() => null);

// Like fetchJson, in order of the calls. HTTP serves while the socket connects or a proxy blocks it.
export function sendFrameRequest(request) {
  const sendRequest = () => (ensureSocket() ? sendOverSocket(request) : fetchJson(FRAMES_PATH, request));
  return (lastRequest = lastRequest.then(sendRequest));
}

const getRouteUrl = (path) => new URL(`ldaviz/${path}`, BASE_URL).href;

// Connects if necessary, and returns whether the socket is open.
function ensureSocket() {
  const isClosed = !socket || socket.readyState > WebSocket.OPEN;
  if (isClosed && performance.now() - connectTime > RECONNECT_DELAY_MS) {
    connectTime = performance.now();
    socket = new WebSocket(getRouteUrl(FRAMES_PATH).replace(/^http/, "ws"));
  }
  return socket.readyState === WebSocket.OPEN;
}

function sendOverSocket(request) {
  const requestSocket = socket;
  return new Promise((resolve) => {
    const finishRequest = (response) => {
      clearTimeout(timer);
      if (!response) requestSocket.close();
      resolve(response);
    };
    const timer = setTimeout(finishRequest, RESPONSE_TIMEOUT_MS, null);
    requestSocket.onmessage = (message) => finishRequest(JSON.parse(message.data));
    requestSocket.onclose = () => finishRequest(null);
    requestSocket.send(encodeRequest(request));
  });
}
