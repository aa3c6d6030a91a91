/** Keeps the whole experiment in the address bar, without adding to the browser's history. */

import { store } from "../../plot/web/store.js";

/** Milliseconds. The board is drawn first, and Safari allows 100 changes in 10 seconds. */
const PAUSE = 110;

let world = "";
let timer = 0;
let page = location.pathname;

/** @param {string} query The world's part of the link, which Python makes. */
export function writeAddress(query) {
  world = query;
  writeSoon();
}

function writeSoon() {
  timer ||= window.setTimeout(write, PAUSE);
}

function write() {
  clearTimeout(timer);
  timer = 0;
  const set = Object.entries(store.view).filter(([, value]) => value !== null && value !== "");
  const search = `?${[world, new URLSearchParams(set).toString()].filter(Boolean).join("&")}`;
  if (!world || location.search === search) return;
  history.replaceState(history.state, "", search);
}

/** A moment of one page's playback means nothing on another. */
function rewindOnNewPage() {
  if (page === location.pathname) return;
  page = location.pathname;
  store.look("sweep", null);
}

store.on("answered", rewindOnNewPage);
store.on("look", writeSoon);
store.on("address", write);
// Streamlit clears the query when it changes page, and Back brings up an older one.
store.on("answered", writeSoon);
window.addEventListener("popstate", () => setTimeout(write));
window.addEventListener("beforeunload", write);
