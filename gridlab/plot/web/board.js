/** The board: it is both the picture and the editor. It holds no rules. */

/** @import { Picture } from "./cells.js" */
/** @import { Surface } from "./gestures.js" */
/** @import { Cell, Frame, Part, Scene, Spec } from "./types.js" */

import { Camera } from "./camera.js";
import { downloads, h, setText } from "./dom.js";
import { Film, films } from "./film.js";
import { listenToKeyboard, listenToPointer } from "./gestures.js";
import { paintArrows, paintTiles, policyWords } from "./painting.js";
import { CanvasPen, Layer } from "./pens.js";
import { describeCell, drawOverlay, drawPicture, exportPicture } from "./picture.js";
import { newestOnly } from "./server.js";
import { store } from "./store.js";

/** @type {(signal: AbortSignal) => Part} */
export const board = (signal) => new Board(signal);

/** @implements {Surface} */
class Board {
  camera = new Camera();
  /** @type {[Cell, Cell] | null} */
  selection = null;
  /** @type {Cell | null} */
  cursor = null;

  #solved = new Layer();
  #overlay = new Layer();
  #surface = h(
    "div",
    { className: "surface", role: "application", tabIndex: 0 },
    this.#solved.canvas,
    this.#overlay.canvas,
  );
  #spoken = h("p", { className: "unseen", ariaLive: "polite" });
  element = h("div", { className: "board" }, this.#surface, this.#spoken);

  /** @type {Spec} */
  #spec = {};
  /** @type {Scene} */
  #scene = /** @type {any} */ (null);
  /** @type {Film} */
  #film = /** @type {any} */ (null);
  /** The frame on screen, which stays until the next has arrived. @type {Frame} */
  #frame = /** @type {any} */ (null);
  #seq = 0;
  #font = "";
  #request = 0;
  /** @type {Spec | null} */
  #explanation = null;
  #asked = "";

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const name = () => `${this.#scene.name || "world"} ${this.#frame.caption}`;
    this.element.append(downloads(name, (format) => exportPicture(this.#picture(), format)));
    listenToPointer(this.#surface, this);
    listenToKeyboard(this.#surface, this);

    const resized = new ResizeObserver(() => this.#measure());
    resized.observe(this.#surface);
    document.fonts.ready.then(() => this.redraw());
    store.on("change", () => this.#markBusy(), signal);
    store.on("change adopt hover theme redraw", () => this.redraw(), signal);
    store.on("look", () => this.#draw(), signal);
    store.on("zoom", (factor) => this.#zoom(factor), signal);
    store.on("tool", () => (this.#surface.dataset.tool = store.tool?.id), signal);
    signal.addEventListener("abort", () => {
      resized.disconnect();
      films.delete(this);
    });
  }

  /** @type {Part["update"]} */
  update(spec, seq) {
    const { scene } = spec;
    [this.#spec, this.#scene, this.#frame, this.#seq] = [spec, scene, scene.frame, seq];
    this.#film = new Film(scene.frame, spec.film);
    films.set(this, this.#film);
    const [columns, rows] = [scene.states.length / scene.map.length, scene.map.length];
    this.camera.frame(columns, rows);
    this.element.style.setProperty("--shape", String(rows / columns));
    this.#surface.ariaLabel = `Grid world, ${columns} by ${rows}. Arrow keys move, Space uses the tool.`;
    this.#asked = "";
    this.#draw();
    this.#markBusy();
    store.emit("answered", seq);
  }

  redraw() {
    this.#request ||= requestAnimationFrame(() => this.#draw());
  }

  /** @type {Surface["begin"]} */
  begin(first, gesture) {
    const { tool } = store;
    if (!tool || tool.id === "pan") return null;
    if (tool.key) return this.#picker(tool, first);
    if (!this.#spec.paintable) return null;
    const words = () => policyWords(store.world, this.#scene, this.#frame);
    const has =
      tool.mix &&
      tool.arrows &&
      words()
        .at(-1 - first[1])
        ?.[first[0]]?.includes(tool.arrow);
    const mode = !tool.mix ? "set" : has ? "remove" : "add";
    return (cells) =>
      store.paint(() => {
        const patch = tool.arrows
          ? paintArrows(words(), cells, tool.arrow, mode)
          : paintTiles(store.world, cells, tool.letter);
        return patch.length ? [...patch, ...(tool.patch ?? [])] : [];
      }, gesture);
  }

  /**
   * A tool that paints nothing puts the cell into a view key, once a stroke.
   * @param {Spec} tool
   * @param {Cell} cell
   */
  #picker({ key, append, quiet, patch = [] }, cell) {
    let done = false;
    return () => {
      if (done) return;
      done = true;
      const [old, picked] = [store.view[key], String(cell)];
      const value = append
        ? [old, picked].filter(Boolean).join(";")
        : old === picked
          ? null
          : picked;
      if (quiet) store.look(key, value);
      else store.apply([[["view", key], value], ...patch]);
    };
  }

  /** @param {number} factor */
  #zoom(factor) {
    const cell = this.cursor ?? this.#pinned();
    this.camera.zoomBy(factor, ...(cell ? this.camera.centreOf(cell) : []));
    this.redraw();
  }

  #markBusy() {
    this.#surface.ariaBusy = String(this.#seq !== store.seq);
  }

  #measure() {
    const { fontFamily, fontSize } = getComputedStyle(this.#surface);
    const { clientWidth: width, clientHeight: height } = this.#surface;
    this.#font = fontFamily;
    Object.assign(this.camera, { width, height, em: Number.parseFloat(fontSize) });
    this.camera.pan(0, 0);
    this.#draw();
  }

  /** @returns {Cell | null} */
  #pinned() {
    const [x, y] = String(store.view.pin).split(",").map(Number);
    const fits = (/** @type {number} */ n, /** @type {number} */ size) =>
      Number.isInteger(n) && n >= 0 && n < size;
    return fits(x, this.camera.columns) && fits(y, this.camera.rows) ? [x, y] : null;
  }

  /** @returns {Picture} */
  #picture() {
    const [scene, frame, camera] = [this.#scene, this.#frame, this.camera];
    return { scene, frame, camera, theme: scene.themes[store.theme] };
  }

  #paintedMap() {
    const painted = this.#spec.paintable && this.#seq !== store.seq ? store.world.map : null;
    const fits =
      painted?.length === this.camera.rows && [...painted[0]].length === this.camera.columns;
    return fits ? painted : this.#scene.map;
  }

  #draw() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    if (!this.camera.width) return;
    const film = this.#film;
    const index = film.clamp(store.view.sweep);
    this.#frame = film.at(index) ?? this.#frame;
    if (!film.at(index) && this.#seq === store.seq) {
      film.load(index).then(() => film.at(index) && this.redraw());
    }
    this.#drawLayers();
    store.emit("shown", this.#frame);

    const cell = this.cursor ?? this.#pinned() ?? store.hover;
    if (this.#seq === store.seq && this.#asked !== `${cell} ${index}`) {
      this.#asked = `${cell} ${index}`;
      this.#explain(cell, index);
    }
  }

  /** Strokes and hovering change only the overlay, and playback only the picture below it. */
  #drawLayers() {
    const [picture, map] = [this.#picture(), this.#paintedMap()];
    const attention = {
      pointed: this.cursor ?? store.hover,
      pinned: this.#pinned(),
      focus: picture.frame.focus,
      successors: this.#seq === store.seq ? this.#explanation?.successors : [],
      selection: this.selection,
    };
    const pen = (/** @type {HTMLCanvasElement} */ canvas) =>
      new CanvasPen(canvas, this.camera, devicePixelRatio, this.#font);
    const look = JSON.stringify([
      this.camera,
      store.theme,
      devicePixelRatio,
      document.fonts.status,
    ]);
    this.#solved.show([look, picture.frame], (canvas) => drawPicture(pen(canvas), picture));
    this.#overlay.show(
      [look, picture.scene, map, JSON.stringify(attention), attention.pointed && picture.frame],
      (canvas) => drawOverlay(pen(canvas), picture, map, attention),
    );
  }

  #explain = newestOnly(async (/** @type {Cell | null} */ cell, /** @type {number} */ index) => {
    const explanation = cell && (await this.#film.explain(cell, index));
    if (this.cursor)
      setText(this.#spoken, explanation?.spoken ?? describeCell(this.#picture(), this.cursor));
    if (!explanation && !this.#explanation) return;
    this.#explanation = explanation;
    store.emit("explained", { name: this.#spec.name, explanation });
    this.redraw();
  });
}
