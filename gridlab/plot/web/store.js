/** What the browser holds: the whole experiment, its history, and where the user is looking. */

/** @import { Cell, Patch, Path, Spec, World } from "./types.js" */

const UNDO_STEPS = 300;

export class Store extends EventTarget {
  /** Without a map until the server sends one. @type {World} */
  world = { map: [], settings: { policy: "" } };
  /** Keys that go into the link beside the world. @type {Record<string, any>} */
  view = {};
  /** Pasted or uploaded data, which is too long for a link. @type {Record<string, any>} */
  input = {};
  /** Edits that only Python can make, kept until it has made them. @type {Spec[]} */
  commands = [];
  /** Counts the changes that need an answer. */
  seq = 0;
  /** @type {World[]} */
  past = [];
  /** @type {World[]} */
  future = [];
  /** @type {Cell | null} */
  hover = null;
  /** The selected brush. @type {Spec | null} */
  tool = null;
  theme = "light";
  /** Why the address does not hold this experiment, if it does not. */
  linkProblem = "";
  /** @type {unknown} */
  #gesture;
  /**
   * How things stood before the edits that Python has yet to accept, and the strokes made since.
   * Whatever it makes of those edits, the strokes are painted again on the outcome.
   * @type {{world: World, past: World[], strokes: (() => void)[]} | null}
   */
  #unsure = null;

  /**
   * @param {string} type
   * @param {unknown} [detail]
   */
  emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /**
   * @param {string} types Separated by spaces.
   * @param {(detail: any) => void} listener
   * @param {AbortSignal} [signal] Ends the subscription.
   */
  on(types, listener, signal) {
    for (const type of types.split(" ")) {
      const forward = (/** @type {any} */ event) => listener(event.detail);
      this.addEventListener(type, forward, { signal });
    }
  }

  /**
   * Apply a patch. Patches with the same `gesture`, such as those of one drag, undo together.
   * @param {Patch} patch
   * @param {unknown} [gesture]
   */
  apply(patch, gesture) {
    this.#unsure ??= { world: this.world, past: this.past, strokes: [] };
    this.#patch(patch, gesture);
  }

  /**
   * @param {() => Patch} stroke Gives its patch for the world as it is when called.
   * @param {unknown} gesture
   */
  paint(stroke, gesture) {
    this.#unsure?.strokes.push(() => this.paint(stroke, gesture));
    const patch = stroke();
    if (patch.length) this.#patch(patch, gesture);
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  command(name, args) {
    this.commands = [...this.commands, { name, args }];
    this.#unsure = { world: this.world, past: this.past, strokes: [] };
    this.#changed();
  }

  /**
   * Python has accepted every edit so far.
   * @param {World} [world] What it made of the commands, if they changed anything.
   */
  accept(world) {
    const strokes = this.#settle()?.strokes ?? [];
    if (!world) return;
    this.#replaceWorld(world);
    this.emit("adopt");
    for (const repeat of strokes) repeat();
  }

  /** Python has refused the world: take back the edits that it had yet to accept. */
  refuse() {
    const before = this.#settle();
    if (!before || before.world === this.world) return this.retract();
    ({ world: this.world, past: this.past } = before);
    this.#gesture = undefined;
    for (const repeat of before.strokes) repeat();
    this.#changed();
  }

  /**
   * Change a view key that the browser can show without asking.
   * @param {string} key
   * @param {unknown} value
   */
  look(key, value) {
    this.view = { ...this.view, [key]: value };
    this.emit("look");
  }

  /** @param {Cell | null} cell */
  point(cell) {
    if (String(cell) === String(this.hover)) return;
    this.hover = cell;
    this.emit("hover");
  }

  /** A command that is still under way is the last edit, so it is what gets undone. */
  undo() {
    if (!this.commands.length) return this.#travel(this.past, this.future);
    this.#settle();
    this.#changed();
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /**
   * Take back the last edit for good; with a `gesture`, only if that gesture made it.
   * @param {unknown} [gesture]
   */
  retract(gesture) {
    if (gesture === undefined || gesture === this.#gesture) this.#travel(this.past, []);
  }

  #settle() {
    const unsure = this.#unsure;
    [this.#unsure, this.commands] = [null, []];
    return unsure;
  }

  /**
   * @param {Patch} patch
   * @param {unknown} [gesture]
   */
  #patch(patch, gesture) {
    let state = { world: this.world, view: this.view, input: this.input };
    for (const [path, value] of patch) {
      const from = /** @type {any} */ (value)?.$from;
      state = assoc(state, path, from ? from.reduce(dig, state) : value);
    }
    ({ view: this.view, input: this.input } = state);
    this.#replaceWorld(state.world, gesture);
    this.#changed();
  }

  /**
   * @param {World[]} from
   * @param {World[]} to
   */
  #travel(from, to) {
    const world = from.pop();
    if (!world) return;
    this.#unsure = null;
    to.push(this.world);
    this.world = world;
    this.#gesture = undefined;
    this.#changed();
  }

  /**
   * @param {World} world
   * @param {unknown} [gesture]
   */
  #replaceWorld(world, gesture) {
    if (world === this.world) return;
    if (this.world.map.length && (gesture === undefined || gesture !== this.#gesture)) {
      this.past = [...this.past.slice(1 - UNDO_STEPS), this.world];
    }
    this.future = [];
    this.world = world;
    this.#gesture = gesture;
  }

  #changed() {
    this.seq += 1;
    this.emit("change");
  }
}

/** @type {(node: any, key: string | number) => any} */
const dig = (node, key) => node?.[key];

/**
 * Return a copy of `node` with `value` at `path`, or `node` itself if that changes nothing.
 * @param {any} node
 * @param {Path} path
 * @param {unknown} value
 * @returns {any}
 */
function assoc(node, [key, ...rest], value) {
  const child = rest.length ? assoc(node[key], rest, value) : value;
  if (child === node[key]) return node;
  return Array.isArray(node) ? node.with(Number(key), child) : { ...node, [key]: child };
}

export const store = new Store();
