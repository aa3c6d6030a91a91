/** The tools: a brush for each tile, the arrow brush, and those that paint nothing. */

/** @import { Part, Spec } from "./types.js" */

import { button, h, svg, whenChanged } from "./dom.js";
import { store } from "./store.js";

/** The arrow brush's own choices, which outlive a change of page. */
const pen = { arrow: "", mix: false };

/** @param {Spec} tile */
function swatch({ kind, colour, ink, glyph, badge, wind: [dx, dy] }) {
  const transform =
    kind === "wind" ? `rotate(${(Math.atan2(-dy, dx) * 180) / Math.PI})` : undefined;
  const letter = { fill: ink, "font-size": 22, y: 8, "text-anchor": "middle" };
  return svg(
    "svg",
    { class: "swatch", viewBox: "-17 -17 34 34", "aria-hidden": true },
    svg("rect", { x: -17, y: -17, width: 34, height: 34, rx: 6, fill: colour }),
    glyph ? svg("path", { d: glyph, fill: "#fff", transform }) : svg("text", letter, badge),
  );
}

/** @returns {Part} */
export function brushes() {
  const element = h("div", { className: "brushes", role: "group", ariaLabel: "Tools" });
  /** @type {Spec[]} */
  let tools = [];
  /** @type {Map<HTMLElement, () => boolean>} */
  const pressed = new Map();
  let arrowPalette = h("div");

  /** @param {string} [id] Without a tool of this id, the first is selected. */
  function select(id) {
    const tool = tools.find((each) => each.id === id) ?? tools[0];
    if (tool.arrows && !tool.arrows.includes(pen.arrow)) pen.arrow = tool.arrows[0];
    store.tool = { ...tool, ...pen };
    for (const [control, isOn] of pressed) control.ariaPressed = String(isOn());
    arrowPalette.hidden = !tool.arrows;
    store.emit("tool");
  }

  /**
   * @param {Parameters<typeof button>[0]} look
   * @param {string} id
   * @param {() => boolean} isOn
   * @param {() => unknown} [choose]
   */
  function option(look, id, isOn, choose) {
    const control = button(look, () => {
      choose?.();
      select(id);
    });
    pressed.set(control, isOn);
    return control;
  }

  /** @param {Spec} tool */
  function build(tool) {
    const control = option(/** @type {any} */ (tool), tool.id, () => store.tool?.id === tool.id);
    if (tool.tile) control.prepend(swatch(tool.tile));
    if (!tool.arrows) return control;
    const arrows = tool.arrows.map((/** @type {string} */ arrow) =>
      option(
        { label: arrow },
        tool.id,
        () => pen.arrow === arrow,
        () => (pen.arrow = arrow),
      ),
    );
    const mix = option(
      { label: "Mix" },
      tool.id,
      () => pen.mix,
      () => (pen.mix = !pen.mix),
    );
    mix.title = "Add the move to a cell, or take it out, instead of replacing what is there";
    arrowPalette = h("div", { className: "arrow-palette" }, ...arrows, mix);
    return h("div", { className: "arrow-brush" }, control, arrowPalette);
  }

  return {
    element,
    update: whenChanged((spec) => {
      tools = spec.tools;
      pressed.clear();
      element.replaceChildren(...tools.map(build));
      select(store.tool?.id);
    }),
  };
}
