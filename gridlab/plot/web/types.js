/**
 * The shapes that the modules share. Python makes them, in `plot/scene.py` and `plot/parts.py`.
 *
 * @typedef {[x: number, y: number]} Cell (0, 0) is the bottom left.
 * @typedef {(string | number)[]} Path Keys from the store down, such as ["view", "layer"].
 * @typedef {[Path, unknown][]} Patch A value `{$from: path}` copies what stands at that path.
 * @typedef {{map: string[], settings: {policy: string}}} World And more, which only Python reads.
 * @typedef {Record<string, any>} Spec The description of one part of a page.
 *
 * @typedef {object} Part
 * @property {HTMLElement} element
 * @property {(spec: Spec, seq: number) => void} update `seq` is the change that `spec` answers.
 *
 * @typedef {object} Tile
 * @property {string} kind
 * @property {string} label
 * @property {string} colour
 * @property {string} ink
 * @property {string | null} glyph
 * @property {string} badge
 * @property {boolean} steerable
 * @property {Cell} wind
 * @property {Cell[]} targets
 *
 * @typedef {{dx: number, dy: number, arrow: string, wedge: Cell[]}} Move
 *
 * @typedef {object} Theme
 * @property {string} paper
 * @property {string} ink
 * @property {string} muted
 * @property {string} wall
 * @property {string} floor
 * @property {string[]} fills
 * @property {string[]} inks
 *
 * @typedef {object} Frame Arrays have one entry a state, or one a state and move.
 * @property {string} caption
 * @property {string | null} phase
 * @property {number | null} focus
 * @property {Float64Array} [numbers]
 * @property {Uint8Array} [shades]
 * @property {Float64Array} [wedgeNumbers]
 * @property {Uint8Array} [wedgeShades]
 * @property {Uint8Array} [arrows] Percent.
 * @property {Uint8Array} [greedy]
 * @property {Uint8Array} [marked]
 * @property {number[]} [trail]
 *
 * @typedef {object} Scene
 * @property {string} name
 * @property {string[]} map
 * @property {Record<string, Tile>} tiles
 * @property {string} wall The letter of a wall.
 * @property {Move[]} moves
 * @property {Int32Array} states Each cell's state, top row first; -1 at a wall.
 * @property {Uint8Array} bumps
 * @property {Record<string, Theme>} themes
 * @property {string[] | null} legend
 * @property {number} decimals
 * @property {string} prefix
 * @property {Frame} frame
 *
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

export {};
