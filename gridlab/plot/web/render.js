/** Turns Python's descriptions of parts into elements, and keeps those elements across answers. */

/** @import { Part, Spec } from "./types.js" */

import { board } from "./board.js";
import { brushes } from "./brushes.js";
import { chart } from "./chart.js";
import { action, choice, entry, paste, slider, toggle, upload } from "./controls.js";
import { button, h, setText, whenChanged } from "./dom.js";
import { player } from "./player.js";
import { card, share, shortcuts } from "./sheets.js";
import { inspector, link, listing, table, text } from "./texts.js";

/** @type {Record<string, (signal: AbortSignal) => Part>} */
const PARTS = {
  ...{ group, fold, dialog },
  ...{ text, link, table, listing, inspector, board, player, chart },
  ...{ action, choice, entry, paste, slider, toggle, upload, brushes },
  ...{ card, share, shortcuts },
};

/**
 * Return a function that shows parts in `container`. A part stays while its place and type do.
 * @param {HTMLElement} container
 * @param {AbortSignal} signal Ends the parts' subscriptions.
 * @returns {(specs: (Spec | null)[], seq: number) => void}
 */
export function renderer(container, signal) {
  /** @type {({type: string, part: Part, end: AbortController} | undefined)[]} */
  const slots = [];
  return (specs, seq) => {
    for (let i = 0; i < Math.max(specs.length, slots.length); i++) {
      const spec = specs[i];
      if (slots[i]?.type !== spec?.type) {
        slots[i]?.end.abort();
        slots[i]?.part.element.remove();
        slots[i] = undefined;
      }
      if (!spec) continue;
      if (!slots[i]) {
        const end = new AbortController();
        const part = PARTS[spec.type](AbortSignal.any([signal, end.signal]));
        container.insertBefore(part.element, slots.slice(i).find(Boolean)?.part.element ?? null);
        slots[i] = { type: spec.type, part, end };
      }
      slots[i]?.part.update(spec, seq);
    }
  };
}

/** @type {(signal: AbortSignal) => Part} */
function group(signal) {
  const element = h("div");
  const show = renderer(element, signal);
  return {
    element,
    update(spec, seq) {
      if (element.className !== spec.style) element.className = spec.style;
      show(spec.children, seq);
    },
  };
}

/** @type {(signal: AbortSignal) => Part} */
function fold(signal) {
  const [summary, content] = [h("summary"), h("div", { className: "stack" })];
  const show = renderer(content, signal);
  return {
    element: h("details", { className: "fold" }, summary, content),
    update(spec, seq) {
      setText(summary, spec.label);
      show(spec.children, seq);
    },
  };
}

/** @type {(signal: AbortSignal) => Part} */
function dialog(signal) {
  const [title, content] = [h("h2"), h("div", { className: "stack" })];
  const close = button({ label: "Close", icon: "close", bare: true }, () => sheet.close());
  const sheet = h("dialog", { closedBy: "any" }, h("header", {}, title, close), content);
  const element = h("div");
  const show = renderer(content, signal);
  const label = whenChanged((/** @type {any} */ look) => {
    title.textContent = sheet.ariaLabel = look.label;
    const opener = button(look, () => {
      sheet.showModal();
      sheet.dispatchEvent(new Event("shown"));
    });
    element.replaceChildren(opener, sheet);
  });
  return {
    element,
    update({ children, ...look }, seq) {
      label(look);
      show(children, seq);
    },
  };
}
