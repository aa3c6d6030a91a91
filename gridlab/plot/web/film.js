/** A board's frames: sent along with it, or fetched from the server a window at a time. */

/** @import { Cell, Frame, Spec } from "./types.js" */

import { ask } from "./server.js";
import { unpack } from "./wire.js";

const WINDOWS_KEPT = 12;

/** The film of each board on the page. @type {Map<object, Film>} */
export const films = new Map();

export class Film {
  /** @type {Map<number, {frames?: Frame[], loading: Promise<void>}>} */
  #windows = new Map();

  /**
   * @param {Frame} still The frame that came with the scene.
   * @param {Spec | null} reel `last`, and either `frames` or a `source` to ask and a `window`.
   */
  constructor(still, reel) {
    this.still = still;
    this.reel = reel ?? { last: 0, index: 0 };
    /** @type {Frame[] | undefined} */
    this.frames = reel?.frames?.map((/** @type {Frame} */ frame) => ({ ...still, ...frame }));
  }

  /** @param {unknown} wanted A view key: a frame's number, or nothing for the last. */
  clamp(wanted) {
    const index = Number.parseInt(String(wanted), 10);
    return index >= 0 ? Math.min(index, this.reel.last) : this.reel.last;
  }

  /**
   * @param {number} index
   * @returns {Frame | undefined} Undefined until it is loaded.
   */
  at(index) {
    const { window } = this.reel;
    if (this.frames) return this.frames[index];
    if (index === this.reel.index) return this.still;
    return this.#windows.get(Math.floor(index / window))?.frames?.[index % window];
  }

  /** @param {number} index */
  async load(index) {
    if (this.at(index)) return;
    const number = Math.floor(index / this.reel.window);
    if (!this.#windows.has(number)) this.#windows.set(number, { loading: this.#fetch(number) });
    await this.#windows.get(number)?.loading;
  }

  /**
   * Start on the frames that follow those around `index`, so that playing need not wait for them.
   * @param {number} index
   */
  loadAhead(index) {
    if (this.reel.window) this.load(this.clamp(index + this.reel.window));
  }

  /**
   * @param {Cell} cell
   * @param {number} index
   * @returns {Promise<Spec | null>} The cell's backup in that frame, if there is one to be had.
   */
  async explain(cell, index) {
    const { source, explained } = this.reel;
    const cameAlong = index === this.reel.index && String(cell) === String(explained?.cell);
    if (cameAlong) return explained.explanation;
    const response = source && (await ask("explain", { ...source, index, cell }));
    return response ? response.json() : null;
  }

  /** @param {number} number */
  async #fetch(number) {
    const response = await ask("frames", { ...this.reel.source, index: number * this.reel.window });
    const window = this.#windows.get(number);
    if (response && window) window.frames = unpack(await response.bytes());
    else this.#windows.delete(number);
    const [oldest] = this.#windows.keys();
    if (this.#windows.size > WINDOWS_KEPT) this.#windows.delete(oldest);
  }
}
