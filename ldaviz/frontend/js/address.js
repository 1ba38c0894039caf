// Reads and writes the link in the address bar.

const RETRY_DELAY_MS = 1000;

// This module is served at ldaviz/static-HASH/js/ under the base URL, whatever a proxy adds to that.
export const BASE_URL = new URL("../../../", import.meta.url);

const pushState = history.pushState.bind(history);
let retryTimer;

export const readAddress = () => location.pathname.slice(BASE_URL.pathname.length) + location.search + location.hash;

export const getPath = (link) => link.split(/[?#]/)[0];
// The long values of a link follow its "#" (scenes/link.py).
export const getParams = (link) => new URLSearchParams(link.split(/[?#]/).slice(1).join("&"));

// Browsers throttle history updates for some seconds: Safari throws, and Chrome ignores the call.
export function writeAddress(link, replacesHistory = false) {
  clearTimeout(retryTimer);
  const url = new URL(`./${link}`, BASE_URL).href;
  if (location.href === url) return;
  try {
    if (replacesHistory) history.replaceState({}, "", url);
    else pushState({}, "", url);
  } catch {}
  if (location.href !== url) retryTimer = setTimeout(writeAddress, RETRY_DELAY_MS, link, replacesHistory);
}

// Makes the caller the only script that reacts to Back and Forward, or adds history entries.
export function addNavigationListener(onNavigate) {
  history.pushState = () => {};
  const handlePopState = (event) => {
    event.stopImmediatePropagation();
    clearTimeout(retryTimer);
    onNavigate();
  };
  addEventListener("popstate", handlePopState, true);
}
