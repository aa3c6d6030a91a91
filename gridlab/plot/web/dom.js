/** Small helpers for building elements. Strings always become text, never markup. */

/** Outlines in a box of 24 by 24. @type {Record<string, string>} */
const ICONS = {
  arrows: "M12 12V3M9 6l3-3 3 3M12 12h9M18 9l3 3-3 3",
  back: "M18 6v12l-9-6zM6 6v12",
  clear: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  close: "M6 6l12 12M18 6L6 18",
  files: "M4 15v5h16v-5M12 4v11M8 11l4 4 4-4",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  forward: "M6 6v12l9-6zM18 6v12",
  help: "M3 6h18v12H3zM7 10h.1M11 10h.1M15 10h2M8 14h8",
  inspect: "M10 4a6 6 0 1 0 0 12a6 6 0 0 0 0-12M15 15l6 6",
  link: "M10 14l4-4M9 9l-4 4a4 4 0 0 0 6 6l2-2M15 15l4-4a4 4 0 0 0-6-6l-2 2",
  minus: "M5 12h14",
  pan: "M12 3v18M3 12h18M10 5l2-2 2 2M10 19l2 2 2-2M5 10l-2 2 2 2M19 10l2 2-2 2",
  pause: "M8 5v14M16 5v14",
  play: "M7 4v16l13-8z",
  plus: "M5 12h14M12 5v14",
  present: "M3 4h18v12H3zM12 16v4M8 20h8",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  share: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2h-2zM18 18h2v2h-2z",
  steer: "M6 3l13 9-6 1-3 7z",
  undo: "M9 5l-5 5 5 5M4 10h10a5 5 0 0 1 0 10h-3",
  worlds: "M4 4h16v16H4zM4 12h16M12 4v16",
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, unknown>} attributes Those that are undefined are left out.
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/** @param {string} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * A button with an icon, a label or both. `shortcuts.js` clicks it when one of its keys is pressed.
 * @param {{label: string, icon?: string | null, bare?: boolean, keys?: string[]}} look
 * @param {() => void} onclick
 */
export function button({ label, icon: name, bare = false, keys = [] }, onclick) {
  const element = h("button", { type: "button", onclick, ariaLabel: label });
  if (name) element.append(icon(name));
  if (!bare) element.append(h("span", {}, label));
  if (bare || keys.length) element.title = keys.length ? `${label} (${keys[0]})` : label;
  if (keys.length) element.dataset.keys = keys.join(" ");
  return element;
}

/**
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Return `action`, changed to do nothing when its argument equals the previous one.
 * @template T
 * @param {(value: T) => void} action
 * @returns {(value: T) => void}
 */
export function whenChanged(action) {
  let previous = "";
  return (value) => {
    const current = JSON.stringify(value);
    if (current !== previous) action(value);
    previous = current;
  };
}

/**
 * Hand the user a file.
 * @param {Blob} content
 * @param {string} name
 */
export function save(content, name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A picture's two download buttons.
 * @param {() => string} name
 * @param {(format: "svg" | "png") => Promise<Blob>} draw
 */
export function downloads(name, draw) {
  const buttons = /** @type {const} */ (["svg", "png"]).map((format) => {
    const stem = () =>
      name()
        .toLowerCase()
        .replace(/[^\p{L}\p{N}.]+/gu, "-");
    const element = button({ label: format.toUpperCase() }, async () =>
      save(await draw(format), `${stem()}.${format}`),
    );
    element.ariaLabel = `Download as ${format.toUpperCase()}`;
    return element;
  });
  return h("div", { className: "downloads" }, ...buttons);
}
