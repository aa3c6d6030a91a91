/** Draws each of gridlab's Streamlit components, and sets the page up before the first. */

import { h } from "../../plot/web/dom.js";
import { renderer } from "../../plot/web/render.js";
import { address } from "../../plot/web/server.js";
import { listenForShortcuts } from "../../plot/web/shortcuts.js";
import { store } from "../../plot/web/store.js";
import { unpack } from "../../plot/web/wire.js";
import { receive } from "./connection.js";
import { showNotices } from "./notices.js";

const SHEETS = [
  "plot/web/controls",
  "plot/web/parts",
  "plot/web/layout",
  "ui/web/streamlit",
  "ui/web/panels",
  "ui/web/desk",
];

/** @type {WeakMap<HTMLElement, {show: ReturnType<typeof renderer>, end: AbortController}>} */
const mounted = new WeakMap();

await Promise.all(
  SHEETS.map((sheet) => {
    const { promise, resolve } = Promise.withResolvers();
    document.head.append(
      h("link", { rel: "stylesheet", href: address(`${sheet}.css`), onload: resolve }),
    );
    return promise;
  }),
);
listenForShortcuts();
showNotices();

/**
 * Streamlit calls this whenever a component's data or the theme changes.
 * @param {{data: Uint8Array, parentElement: HTMLElement, setStateValue: (key: string, value: unknown) => void}} component
 */
export function mount({ data, parentElement, setStateValue }) {
  const { seq, parts, receipt } = unpack(data);
  followTheme(parentElement);
  if (receipt) receive(receipt, seq, (message) => setStateValue("message", message));

  let place = mounted.get(parentElement);
  if (!place) {
    const container = h("div", { className: "gridlab" });
    const stack = h("div", { className: "stack" });
    container.append(stack);
    parentElement.append(container);
    const end = new AbortController();
    end.signal.onabort = () => container.remove();
    place = { show: renderer(stack, end.signal), end };
    mounted.set(parentElement, place);
  }
  place.show(parts, seq);
  return () => {
    // Streamlit also cleans up after a call that a newer one has overtaken; the parts then stay.
    if (parentElement.isConnected) return;
    place.end.abort();
    mounted.delete(parentElement);
  };
}

/** @param {HTMLElement} element */
function followTheme(element) {
  const paper = getComputedStyle(element).getPropertyValue("--st-background-color");
  const theme = Number.parseInt(paper.slice(1, 3), 16) < 128 ? "dark" : "light";
  if (theme === store.theme) return;
  document.documentElement.dataset.theme = store.theme = theme;
  store.emit("theme");
}
