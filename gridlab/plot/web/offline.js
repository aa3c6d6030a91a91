/** Starts the self-contained page that `plot/offline.py` writes. */

import { renderer } from "./render.js";
import { listenForShortcuts } from "./shortcuts.js";
import { store } from "./store.js";
import { unpack } from "./wire.js";

/**
 * @param {HTMLElement} container
 * @param {string} content The page's parts, packed and in Base64.
 */
export function open(container, content) {
  store.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.documentElement.dataset.theme = store.theme;
  renderer(container, new AbortController().signal)([unpack(Uint8Array.fromBase64(content))], 0);
  listenForShortcuts();
}
