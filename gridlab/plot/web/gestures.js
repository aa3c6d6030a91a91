/** Mouse, touch and keyboard on a board, turned into strokes, zooms and pans. */

/** @import { Camera } from "./camera.js" */
/** @import { Cell } from "./types.js" */

import { clamp } from "./camera.js";
import { line, rectangle } from "./painting.js";
import { store } from "./store.js";

/**
 * @typedef {object} Surface What gestures act on.
 * @property {Camera} camera
 * @property {(first: Cell, gesture: symbol) => ((cells: Cell[]) => void) | null} begin
 *   Starts a stroke with the selected tool; null if that tool pans.
 * @property {[Cell, Cell] | null} selection The rectangle being drawn.
 * @property {Cell | null} cursor The keyboard's cell.
 * @property {() => void} redraw
 */

/** @type {Record<string, Cell>} */
const STEPS = { ArrowUp: [0, 1], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowLeft: [-1, 0] };

/**
 * @param {HTMLElement} element
 * @param {Surface} surface
 */
export function listenToPointer(element, surface) {
  const { camera } = surface;
  /** Where each finger or button that is down was last. @type {Map<number, [number, number]>} */
  const down = new Map();
  /** @type {{gesture: symbol, paint: (cells: Cell[]) => void, last: Cell} | null} */
  let stroke = null;

  /** @type {(event: MouseEvent) => [number, number]} */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };

  element.onpointerdown = (event) => {
    if (event.button > 1) return;
    element.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pointOf(event));
    surface.cursor = null;
    const { cell, inside } = camera.locate(...pointOf(event));
    if (down.size > 1) {
      // A second finger means a pinch, so what the first one painted was not meant.
      if (stroke) store.retract(stroke.gesture);
      stroke = null;
    } else if (inside && event.button === 0) {
      const gesture = Symbol();
      const paint = surface.begin(cell, gesture);
      stroke = paint && { gesture, paint, last: cell };
      if (stroke && event.shiftKey) surface.selection = [cell, cell];
      else stroke?.paint([cell]);
      store.point(cell);
    }
    surface.redraw();
  };

  element.onpointermove = (event) => {
    const point = pointOf(event);
    const { cell, inside } = camera.locate(...point);
    const before = down.get(event.pointerId);
    if (before) down.set(event.pointerId, point);
    if (before && !stroke)
      return drag(before, point, [...down].find(([id]) => id !== event.pointerId)?.[1]);
    if (surface.selection) surface.selection[1] = cell;
    else if (stroke && String(cell) !== String(stroke.last)) {
      // Leaving the grid paints up to its edge, and nothing along it.
      if (inside || store.hover) stroke.paint(store.hover ? line(stroke.last, cell) : [cell]);
      stroke.last = cell;
    }
    store.point(inside || surface.selection ? cell : null);
  };

  /**
   * Pan by one pointer's movement or, with another one down, pinch.
   * @param {number[]} from
   * @param {number[]} to
   * @param {number[]} [other]
   */
  function drag([x0, y0], [x1, y1], other) {
    if (other) {
      const [x, y] = other;
      camera.zoomBy(
        Math.hypot(x1 - x, y1 - y) / (Math.hypot(x0 - x, y0 - y) || 1),
        (x1 + x) / 2,
        (y1 + y) / 2,
      );
    }
    camera.pan((x1 - x0) / down.size, (y1 - y0) / down.size);
    surface.redraw();
  }

  element.onpointerup = element.onpointercancel = (event) => {
    down.delete(event.pointerId);
    if (surface.selection && event.type === "pointerup")
      stroke?.paint(rectangle(...surface.selection));
    stroke = surface.selection = null;
    surface.redraw();
  };

  // A finger leaves when it lifts; its cell stays explained, as there is no hover to bring it back.
  element.onpointerleave = (event) => event.pointerType === "touch" || store.point(null);

  /** @param {WheelEvent} event */
  function wheel(event) {
    if (event.ctrlKey || event.metaKey) {
      camera.zoomBy(Math.exp(-clamp(event.deltaY, -30, 30) / 100), ...pointOf(event));
    } else if (camera.zoom > 1) camera.pan(-event.deltaX, -event.deltaY);
    else return;
    event.preventDefault();
    surface.redraw();
  }
  element.addEventListener("wheel", wheel, { passive: false });
}

/**
 * @param {HTMLElement} element
 * @param {Surface} surface
 */
export function listenToKeyboard(element, surface) {
  const { camera } = surface;
  /** @type {(cell: Cell) => Cell} */
  const onGrid = ([x, y]) => [clamp(x, 0, camera.columns - 1), clamp(y, 0, camera.rows - 1)];
  const start = () => onGrid(surface.cursor ?? store.hover ?? [0, camera.rows - 1]);

  element.onfocus = () => {
    if (element.matches(":focus-visible")) surface.cursor = start();
    surface.redraw();
  };

  element.onblur = () => {
    surface.cursor = surface.selection = null;
    surface.redraw();
  };

  element.onkeydown = (event) => {
    const step = STEPS[event.key];
    const from = start();
    // While presenting, a clicker's arrow keys belong to the playback.
    if (step && !element.closest(".presenting")) {
      const stride = event.ctrlKey || event.metaKey ? 10 : 1;
      surface.cursor = onGrid([from[0] + step[0] * stride, from[1] + step[1] * stride]);
      surface.selection = event.shiftKey ? [surface.selection?.[0] ?? from, surface.cursor] : null;
      camera.reveal(surface.cursor);
    } else if (event.key === " " || event.key === "Enter") {
      surface.cursor = from;
      surface.begin(from, Symbol())?.(surface.selection ? rectangle(...surface.selection) : [from]);
      surface.selection = null;
    } else return;
    event.preventDefault();
    surface.redraw();
  };
}
