/** Messages at the foot of the screen: a problem stays until it is closed or the user moves on. */

import { button, h } from "../../plot/web/dom.js";
import { store } from "../../plot/web/store.js";

export function showNotices() {
  const words = h("p", { role: "alert" });
  const close = button({ label: "Dismiss", icon: "close", bare: true }, () => notice.hidePopover());
  const notice = h("div", { className: "gridlab notice", popover: "manual" }, words, close);
  document.body.append(notice);
  let timer = 0;
  let since = 0;

  /** @type {(text: string, kind: string) => void} */
  function show(text, kind) {
    clearTimeout(timer);
    notice.hidePopover();
    notice.showPopover();
    notice.dataset.kind = kind;
    words.textContent = text;
    since = performance.now();
    if (kind === "confirm") timer = window.setTimeout(() => notice.hidePopover(), 2000);
  }

  store.on("notice", (text) => show(text, "problem"));
  store.on("confirm", (text) => show(text, "confirm"));
  store.on("change", () => performance.now() - since > 3000 && notice.hidePopover());
}
