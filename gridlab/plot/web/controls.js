/**
 * Controls. Each shows the value that Python sent and reports the user's change to the store.
 * An answer to an older change is passed over, so a control never jumps back under the hand.
 */

/** @import { Part, Spec } from "./types.js" */

import { ACTIONS } from "./actions.js";
import { button, h, setText, whenChanged } from "./dom.js";
import { store } from "./store.js";

/**
 * Send a control's value where its spec says: to a path, or as a command's last argument.
 * @param {Spec} spec
 * @param {unknown} value
 * @param {unknown} [gesture]
 */
function report({ target }, value, gesture) {
  if (Array.isArray(target)) store.apply([[target, value]], gesture);
  else store.command(target.name, [...target.args, value]);
}

/**
 * Do what a button or an option stands for.
 * @param {Spec} effect
 */
export function perform({ patch, command }) {
  if (patch?.length) store.apply(patch);
  if (command) store.command(command.name, command.args);
}

/**
 * Read a typed number, with a decimal point or comma. Anything else, and the ambiguous "1,000",
 * goes on as text, so that Python can say what is wrong with it.
 * @param {string} typed
 */
export function readNumber(typed) {
  const text = typed.trim().replace("−", "-");
  if (text === "") return null;
  const number = Number(text.replace(",", "."));
  return Number.isFinite(number) && !/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text) ? number : typed;
}

/** @param {unknown} value */
const writeValue = (value) =>
  typeof value === "number" && value !== 0 && Math.abs(value) < 1e-4
    ? value.toExponential()
    : String(value ?? "");

/**
 * Return a function that puts a value into a field, unless the user is typing there.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
function filler(field) {
  let typing = false;
  field.addEventListener("input", () => (typing = true));
  for (const type of ["change", "blur"]) field.addEventListener(type, () => (typing = false));
  return (/** @type {unknown} */ value) => {
    if (!typing && field.value !== writeValue(value)) field.value = writeValue(value);
  };
}

/** @type {(signal: AbortSignal) => Part} */
export function action(signal) {
  const element = h("span", { className: "action" });
  /** @type {Spec} */
  let spec = {};
  let control = h("button");
  const dress = whenChanged((/** @type {any} */ look) => {
    control = button(look, () => (spec.action ? ACTIONS[spec.action].run(spec) : perform(spec)));
    element.replaceChildren(control);
  });
  const enable = () => {
    control.disabled = spec.disabled || ACTIONS[spec.action]?.possible?.() === false;
  };
  store.on("change adopt", enable, signal);
  return {
    element,
    update(next) {
      spec = next;
      dress({ label: spec.label, icon: spec.icon, bare: spec.bare, keys: spec.keys });
      enable();
    },
  };
}

/** @returns {Part} */
export function choice() {
  const element = h("div", { className: "field choice" });
  /** @type {Spec[]} */
  let options = [];
  /** @type {(index: number) => void} */
  let select = () => {};

  const build = whenChanged((/** @type {Spec} */ { label, names, menu }) => {
    const choose = (/** @type {number} */ index) => {
      select(index);
      perform(options[index]);
    };
    if (menu) {
      const list = h("select", { onchange: () => choose(list.selectedIndex) });
      list.append(...names.map((/** @type {string} */ name) => h("option", {}, name)));
      select = (index) => (list.selectedIndex = index);
      element.replaceChildren(h("label", {}, h("span", {}, label), list));
    } else {
      /** @type {HTMLElement[]} */
      const buttons = [...names.keys()].map((i) => button({ label: names[i] }, () => choose(i)));
      select = (index) => {
        for (const [i, each] of buttons.entries()) each.ariaPressed = String(i === index);
      };
      const segments = { className: "segments", role: "group", ariaLabel: label };
      element.replaceChildren(h("span", {}, label), h("div", segments, ...buttons));
    }
  });

  return {
    element,
    update(spec, seq) {
      options = spec.options;
      build({ label: spec.label, names: options.map((option) => option.label), menu: spec.menu });
      if (seq === store.seq) select(spec.selected);
    },
  };
}

/** @returns {Part} */
export function slider() {
  const name = h("span");
  const range = h("input", { type: "range" });
  const typed = h("input", { type: "text", inputMode: "decimal", className: "number" });
  const fill = filler(typed);
  /** @type {Spec} */
  let spec = {};
  let drag = Symbol();

  range.oninput = () => {
    const position = range.valueAsNumber;
    const value = spec.log ? Number((10 ** position).toPrecision(1)) : position;
    fill(value);
    report(spec, value, drag);
  };
  range.onchange = () => (drag = Symbol());
  typed.onchange = () => report(spec, readNumber(typed.value));

  return {
    element: h("div", { className: "field slider" }, name, typed, range),
    update(next, seq) {
      spec = next;
      const position = spec.log ? Math.log10 : Number;
      setText(name, spec.label);
      Object.assign(range, { min: position(spec.low), max: position(spec.high), step: spec.step });
      range.ariaLabel = spec.label;
      typed.ariaLabel = `${spec.label}, typed`;
      range.disabled = typed.disabled = spec.disabled;
      if (seq !== store.seq) return;
      fill(spec.value);
      range.ariaValueText = writeValue(spec.value);
      // Several positions of a logarithmic slider round to one value; the thumb stays where it is.
      const shown = spec.log ? Number((10 ** range.valueAsNumber).toPrecision(1)) : null;
      if (shown !== spec.value) range.value = String(position(spec.value));
    },
  };
}

/** @returns {Part} */
export function entry() {
  const element = h("label", { className: "field entry" });
  /** @type {Spec} */
  let spec = {};
  /** @type {(value: unknown) => void} */
  let fill = () => {};

  const build = whenChanged((/** @type {Spec} */ { label, kind, placeholder, disabled }) => {
    const field = h("input", { placeholder, disabled, className: kind, spellcheck: false });
    fill = filler(field);
    field.onchange = () => report(spec, kind === "number" ? readNumber(field.value) : field.value);
    element.replaceChildren(h("span", {}, label), field);
  });

  return {
    element,
    update(next, seq) {
      spec = next;
      const { label, kind, placeholder, disabled } = spec;
      build({ label, kind, placeholder, disabled });
      if (seq === store.seq) fill(spec.value);
    },
  };
}

/**
 * A box for several lines. They go to a path as they are typed, and to a command by a button.
 * @returns {Part}
 */
export function paste() {
  const [name, field] = [h("span"), h("textarea", { spellcheck: false })];
  const fill = filler(field);
  /** @type {Spec} */
  let spec = {};
  const send = () => submit(spec, field, new Blob([field.value]).size, async () => field.value);
  const open = button({ label: "Open" }, send);
  return {
    element: h("div", { className: "paste" }, h("label", {}, name, field), open),
    update(next, seq) {
      spec = next;
      const live = Array.isArray(spec.target);
      setText(name, spec.label);
      Object.assign(field, { placeholder: spec.placeholder, oninput: live ? send : null });
      open.hidden = live;
      if (live && seq === store.seq) fill(spec.value);
    },
  };
}

/**
 * Send pasted or uploaded data, unless it is over the limit, and close the dialog it came from.
 * @param {Spec} spec
 * @param {HTMLElement} field
 * @param {number} size In bytes.
 * @param {() => Promise<unknown>} read
 */
async function submit(spec, field, size, read) {
  field.closest("dialog")?.close();
  if (size > spec.limit) store.emit("notice", spec.refusal);
  else report(spec, await read());
}

/** @returns {Part} */
export function toggle() {
  const [box, name] = [h("input", { type: "checkbox" }), h("span")];
  return {
    element: h("label", { className: "toggle" }, box, name),
    update(spec, seq) {
      setText(name, spec.label);
      box.onchange = () => report(spec, box.checked);
      if (seq === store.seq) box.checked = spec.value;
    },
  };
}

/** @returns {Part} */
export function upload() {
  const [picker, name] = [h("input", { type: "file" }), h("span")];
  return {
    element: h("label", { className: "field upload" }, name, picker),
    update(spec) {
      setText(name, spec.label);
      picker.onchange = async () => {
        const [file] = picker.files ?? [];
        if (!file) return;
        const read = async () => ({ name: file.name, data: (await file.bytes()).toBase64() });
        await submit(spec, picker, file.size, read);
        picker.value = "";
      };
    },
  };
}
