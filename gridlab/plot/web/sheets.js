/** What the dialogs hold: the gallery's cards, the QR code and the list of shortcuts. */

/** @import { Part } from "./types.js" */

import { withLink } from "./actions.js";
import { perform } from "./controls.js";
import { h, whenChanged } from "./dom.js";
import { address, ask } from "./server.js";

/**
 * Call `listener` whenever the dialog around `element` opens.
 * @param {HTMLElement} element
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
function whenShown(element, listener, signal) {
  /** @param {any} event */
  const ifAround = (event) => event.target.contains(element) && listener();
  document.addEventListener("shown", ifAround, { capture: true, signal });
}

/** @returns {Part} */
export function card() {
  const element = h("button", { type: "button", className: "card" });
  return {
    element,
    update: whenChanged((spec) => {
      element.onclick = () => {
        element.closest("dialog")?.close();
        perform(spec);
      };
      element.replaceChildren(
        h("img", { loading: "lazy", alt: "", src: address(spec.picture) }),
        h("b", {}, spec.label),
        h("span", {}, spec.teaches),
        h("small", {}, spec.source),
      );
    }),
  };
}

/** @type {(signal: AbortSignal) => Part} */
export function share(signal) {
  const element = h("div", { className: "share" });
  /** @param {string} link */
  async function draw(link) {
    const answer = await (await ask("qr", { link }))?.json();
    if (!answer) return;
    const picture = answer.picture ? [h("img", { src: answer.picture, alt: "QR code" })] : [];
    element.replaceChildren(...picture, h("p", { className: "text" }, answer.message));
  }
  function refresh() {
    element.replaceChildren();
    withLink(draw);
  }
  whenShown(element, refresh, signal);
  return { element, update() {} };
}

/** @type {(signal: AbortSignal) => Part} */
export function shortcuts(signal) {
  const element = h("dl", { className: "shortcuts" });
  /** @type {string[][]} */
  let onBoard = [];
  function list() {
    const buttons = /** @type {NodeListOf<HTMLElement>} */ (
      document.querySelectorAll("[data-keys]")
    );
    const onPage = [...buttons].map((each) => [each.dataset.keys ?? "", each.ariaLabel ?? ""]);
    const rows = [
      ...onBoard,
      ...onPage.map(([keys, name]) => [keys.replaceAll(" ", " or "), name]),
    ];
    element.replaceChildren(
      ...rows.map(([keys, name]) =>
        h("div", {}, h("dt", {}, h("kbd", {}, keys)), h("dd", {}, name)),
      ),
    );
  }
  whenShown(element, list, signal);
  return { element, update: (spec) => (onBoard = spec.rows) };
}
