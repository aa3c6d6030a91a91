/** The parts that are words and numbers. */

/** @import { Part, Spec } from "./types.js" */

import { h, setText, whenChanged } from "./dom.js";
import { store } from "./store.js";

/** @type {Record<string, string>} */
const ROLES = { heading: "heading", lead: "status", warning: "status", good: "status" };

/** @returns {Part} */
export function text() {
  const element = h("p");
  return {
    element,
    update: whenChanged(({ text: words, tone }) => {
      element.className = `text ${tone}`;
      element.role = ROLES[tone] ?? null;
      element.ariaLevel = tone === "heading" ? "2" : null;
      setText(element, words);
    }),
  };
}

/** @returns {Part} */
export function link() {
  const element = h("a", { target: "_blank" });
  return {
    element,
    update({ label, address }) {
      setText(element, label);
      element.href = address;
    },
  };
}

/** @returns {Part} */
export function table() {
  const element = h("div", { className: "table", tabIndex: 0, role: "region" });
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  return {
    element,
    update: whenChanged(({ head, rows, label }) => {
      const body = rows.map((/** @type {string[]} */ cells) => row("td", cells));
      element.ariaLabel = label;
      element.replaceChildren(
        h("table", {}, h("thead", {}, row("th", head)), h("tbody", {}, ...body)),
      );
    }),
  };
}

/** @type {(signal: AbortSignal) => Part} */
export function listing(signal) {
  const element = h("div", { className: "pseudocode" });
  store.on("shown", (frame) => (element.dataset.phase = frame.phase), signal);
  return {
    element,
    update: whenChanged(({ lines }) => {
      const line = (/** @type {string[]} */ [words, phase]) =>
        h("div", { className: phase ?? "" }, words);
      element.replaceChildren(...lines.map(line));
      store.emit("redraw");
    }),
  };
}

/** @type {(signal: AbortSignal) => Part} */
export function inspector(signal) {
  const hint = h(
    "p",
    { className: "text muted" },
    "Point at a cell to see its backup; Inspect pins it.",
  );
  const element = h("section", { className: "inspector", ariaLabel: "Backup", tabIndex: 0 }, hint);
  let board = "";

  /** @param {Spec} line */
  const row = ({ move, terms, q, best }) =>
    h(
      "div",
      { className: best ? "line best" : "line" },
      h("b", {}, move),
      h("span", {}, terms),
      h("span", {}, `= ${q}`),
    );

  /** @param {{name: string, explanation: Spec | null}} detail */
  function show({ name, explanation }) {
    if (name !== board) return;
    if (!explanation) return element.replaceChildren(hint);
    element.replaceChildren(
      h("p", { className: "title" }, explanation.title),
      ...explanation.lines.map(row),
      h("p", { className: "total" }, explanation.total),
      h("p", { className: "text muted" }, explanation.note),
    );
  }

  store.on("explained", show, signal);
  return { element, update: (spec) => (board = spec.board) };
}
