/** What buttons can do in the browser alone. */

/** @import { Spec } from "./types.js" */

import { h, save } from "./dom.js";
import { films } from "./film.js";
import { ask } from "./server.js";
import { store } from "./store.js";

/** @type {Record<string, {run: (spec: Spec) => unknown, possible?: () => boolean}>} */
export const ACTIONS = {
  undo: { run: () => store.undo(), possible: () => store.past.length + store.commands.length > 0 },
  redo: { run: () => store.redo(), possible: () => store.future.length > 0 },
  zoom: { run: ({ argument }) => store.emit("zoom", argument) },
  present: { run: () => present(!document.documentElement.classList.contains("presenting")) },
  copyLink: { run: () => withLink((link) => copy(link, "The link is copied.")) },
  copy: { run: ({ argument }) => copy(argument, "Copied.") },
  download: { run: ({ argument }) => download(argument) },
};

/**
 * Use the page's address once its writer has caught up, or say why it is not the experiment's.
 * @param {(link: string) => unknown} use
 */
export function withLink(use) {
  store.emit("address");
  if (store.linkProblem) store.emit("notice", store.linkProblem);
  else use(location.href);
}

/** @param {boolean} on */
function present(on) {
  const root = document.documentElement;
  root.classList.toggle("presenting", on);
  root.onfullscreenchange = () => document.fullscreenElement || present(false);
  // An iframe may not be allowed the whole screen; the mode then fills the frame.
  if (on && document.fullscreenEnabled) root.requestFullscreen();
  if (!on && document.fullscreenElement) document.exitFullscreen();
}

/**
 * The Clipboard API needs HTTPS or localhost, and a permission in an iframe. A lecture hall's
 * network and a course page have neither, and the older command works everywhere.
 * @param {string} text
 * @param {string} confirmation
 */
function copy(text, confirmation) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const field = h("textarea", { value: text, className: "unseen" });
  (document.querySelector("dialog[open]") ?? document.body).append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  focused.focus();
  store.emit(copied ? "confirm" : "notice", copied ? confirmation : "The browser refused to copy.");
}

/** @param {string} kind */
async function download(kind) {
  const shown = [...films.values()]
    .filter(({ reel }) => reel.source)
    .map((film) => ({ ...film.reel.source, index: film.clamp(store.view.sweep) }));
  const response = await ask("export", { kind, world: store.world, shown });
  const name = response?.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
  if (response && name) save(await response.blob(), name);
}
