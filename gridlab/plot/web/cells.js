/**
 * Draws the cells: colours, numbers, arrows and glyphs. A number has the top of its cell and the
 * arrows the rest, so they never overlap; as cells shrink, numbers go first, then arrows.
 */

/** @import { Camera } from "./camera.js" */
/** @import { Pen } from "./pens.js" */
/** @import { Frame, Scene, Theme, Tile } from "./types.js" */

import { arrows, CORNER, DISC, SQUARE, wedge } from "./shapes.js";

/**
 * @typedef {object} Picture
 * @property {Scene} scene
 * @property {Frame} frame
 * @property {Theme} theme
 * @property {Camera} camera
 */

export const HIGHLIGHT = { fill: "#ffd21f", stroke: "#1c2128" };
const SMALLEST_TEXT = 8;
export const SMALLEST_ARROWS = 14;
const DIGIT_WIDTH = 0.53;
/** The share of a cell's width that a number may take. */
const ROOM = { cell: 0.9, wedge: 0.28 };
const NO_VALUE = "#b9b4c4";

/**
 * @param {number} value
 * @param {Scene} scene
 */
export function writeNumber(value, { decimals, prefix }) {
  if (Number.isNaN(value)) return "?";
  const digits = Number.isFinite(value) ? Math.abs(value).toFixed(decimals) : "∞";
  return `${prefix}${value < 0 ? "−" : ""}${digits}`;
}

/**
 * @param {Pen} pen
 * @param {Picture} picture
 */
export function drawCells(pen, picture) {
  const { camera, theme } = picture;
  const { size, grid, columns, rows } = camera;
  const { table, colours, inks } = shade(picture);
  pen.mosaic(table, columns, colours, grid);
  if (size >= SMALLEST_ARROWS) drawContents(pen, picture, (i) => inks[table[i]]);
  else drawLandmarks(pen, picture);
  if (size < 7) return;
  const lines = [
    ...Array.from({ length: columns - 1 }, (_, i) => `M${i + 1} 0v${rows}`),
    ...Array.from({ length: rows - 1 }, (_, i) => `M0 ${i + 1}h${columns}`),
  ];
  const width = size > 80 ? 2 : 1;
  const at = { x: grid.x + width / 2 - 1, y: grid.y + width / 2 - 1, scale: size };
  pen.shape(lines.join(""), { ...at, stroke: theme.paper, width, alpha: size < 14 ? 0.3 : 0.7 });
}

/** @type {(tile: Tile, theme: Theme) => string[]} The fill and the ink. */
export const coloursOf = ({ kind, colour, ink }, theme) =>
  ({ wall: [theme.wall, "#ffffff"], floor: [theme.floor, theme.ink] })[kind] ?? [colour, ink];

/**
 * Give each cell its place in a table of colours: by its value, or else by its tile.
 * @param {Picture} picture
 */
function shade({ scene, frame, theme }) {
  const [colours, inks] = [
    [...theme.fills, NO_VALUE],
    [...theme.inks, "#000000"],
  ];
  /** @type {Record<string, number>} */
  const ofTile = {};
  for (const [letter, tile] of Object.entries(scene.tiles)) {
    const [fill, ink] = coloursOf(tile, theme);
    ofTile[letter] = colours.push(fill) - 1;
    inks.push(ink);
  }
  const { states, moves } = scene;
  const { shades, numbers, wedgeShades } = frame;
  const table = new Uint8Array(states.length);
  const letters = shades || wedgeShades ? null : [...scene.map.join("")];
  for (let i = 0; i < states.length; i++) {
    const s = states[i];
    if (letters) table[i] = ofTile[letters[i]];
    else if (s < 0) table[i] = ofTile[scene.wall];
    else if (shades) table[i] = Number.isFinite(numbers?.[s]) ? shades[s] : theme.fills.length;
    else if (wedgeShades)
      table[i] = Math.max(...wedgeShades.subarray(s * moves.length, (s + 1) * moves.length));
  }
  return { table, colours, inks };
}

/** @type {(characters: number, room: number, scene: Scene) => number} A point is half as wide. */
const fitting = (characters, room, { decimals }) =>
  room / (DIGIT_WIDTH * Math.max(characters - (decimals ? 0.5 : 0), 1));

/**
 * The size of the scene's numbers in `room`, or 0 if the longest would be too small to read.
 * It suits one character fewer, so that a few long numbers do not shrink all the others.
 * @param {Scene} scene
 * @param {Float64Array | undefined} numbers
 * @param {number} room
 * @param {number} largest
 */
function textSize(scene, numbers, room, largest) {
  if (!numbers) return 0;
  let [low, high] = [0, 0];
  for (const n of numbers)
    if (Number.isFinite(n)) [low, high] = [Math.min(low, n), Math.max(high, n)];
  const longest = Math.max(writeNumber(low, scene).length, writeNumber(high, scene).length);
  const size = Math.min(largest, fitting(longest - 1, room, scene));
  return Math.min(size, fitting(longest, room, scene)) >= SMALLEST_TEXT ? size : 0;
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number} value
 * @param {{x: number, y: number, size: number, room: number, colour: string}} place
 */
function drawNumber(pen, scene, value, { x, y, size, room, colour }) {
  const text = writeNumber(value, scene);
  const fitted = Math.min(size, fitting(text.length, room, scene));
  pen.text(text, x, y, { size: fitted, colour, weight: 600 });
}

/**
 * @param {Pen} pen
 * @param {Picture} picture
 * @param {(cell: number) => string} inkOf
 */
function drawContents(pen, picture, inkOf) {
  const { scene, frame, camera } = picture;
  const { size, grid, seen, columns } = camera;
  // Sizes come from the scene's own frame, so they stay put during playback.
  const text = textSize(scene, scene.frame.numbers, size * ROOM.cell, size * 0.35);
  const wedgeText = textSize(scene, scene.frame.wedgeNumbers, size * ROOM.wedge, size * 0.15);
  const drawArrows = arrowDrawer(pen, picture);
  const span = (/** @type {number} */ offset, /** @type {number} */ length) => [
    Math.max(Math.floor(offset / size), 0),
    Math.ceil((offset + length) / size),
  ];
  const [top, bottom] = span(seen.y - grid.y, seen.height);
  const [left, right] = span(seen.x - grid.x, seen.width);

  for (let row = top; row < Math.min(bottom, camera.rows); row++) {
    const letters = [...scene.map[row]];
    for (let column = left; column < Math.min(right, columns); column++) {
      const i = row * columns + column;
      const [s, tile, ink] = [scene.states[i], scene.tiles[letters[column]], inkOf(i)];
      const [x, y] = [grid.x + (column + 0.5) * size, grid.y + (row + 0.5) * size];
      if (s < 0) {
        drawTile(pen, tile, x, y, size * 0.5, ink);
        continue;
      }
      const asWedges = frame.wedgeShades && tile.steerable;
      if (asWedges) drawWedges(pen, picture, s, x, y, wedgeText);
      if (tile.kind === "entry") {
        const width = size > 40 ? 3 : 1.5;
        const at = { x: x - 0.5, y: y - 0.5, scale: size - 1 - width };
        pen.shape(SQUARE, { ...at, stroke: tile.colour, width });
      }
      const number =
        frame.numbers?.[s] ??
        (tile.steerable ? undefined : frame.wedgeNumbers?.[s * scene.moves.length]);
      const fontSize = frame.numbers ? text : wedgeText * 1.5;
      const hasArrows = tile.steerable && Boolean(frame.arrows || frame.greedy);
      const hasNumber = number !== undefined && fontSize > 0;
      const shared = hasNumber && Boolean(frame.arrows || frame.greedy || tile.glyph || tile.badge);
      if (hasNumber) {
        const at = { x, y: shared ? y - 0.25 * size : y, room: size * ROOM.cell };
        drawNumber(pen, scene, number, { ...at, size: fontSize, colour: ink });
      }
      const middle = shared ? y + 0.19 * size : y;
      const radius = size * (shared ? 0.26 : asWedges && wedgeText ? 0.14 : 0.38);
      if (hasArrows) drawArrows(s, x, middle, radius, ink);
      if (hasArrows || asWedges)
        drawTile(pen, tile, x - 0.36 * size, y + 0.36 * size, size * 0.19, ink);
      else drawTile(pen, tile, x, middle, size * (shared ? 0.38 : 0.5), ink);
      if (frame.marked?.[s]) pen.shape(CORNER, { x, y, scale: size - 3, ...HIGHLIGHT, width: 2 });
    }
  }
}

/**
 * A tile's glyph, its letter, and the way its wind blows, in a square of side `room`.
 * @param {Pen} pen
 * @param {Tile} tile
 * @param {number} x
 * @param {number} y
 * @param {number} room
 * @param {string} ink
 */
export function drawTile(pen, { kind, glyph, badge, wind }, x, y, room, ink) {
  if (room < 4) return;
  const lettered = badge && (!glyph || kind === "teleport");
  if (lettered) pen.text(badge, x, y, { size: room * 1.1, colour: ink, weight: 700 });
  else if (glyph && kind !== "wind") {
    pen.shape(glyph, { x, y, scale: room / 24, fill: ink, alpha: kind === "wall" ? 0.16 : 0.85 });
  }
  const [dx, dy] = wind;
  const gusts = Math.min(Math.max(Math.abs(dx), Math.abs(dy)), 4);
  for (let gust = 0; gust < gusts; gust++) {
    const along = (gust - (gusts - 1) / 2) * 8;
    const at = { x: kind === "wind" ? x : x + room * 3.8, y, scale: room / 22 };
    pen.shape(`M${along - 3}-9l7 9l-7 9`, {
      ...at,
      turn: Math.atan2(-dy, dx),
      stroke: ink,
      width: 1.5,
    });
  }
}

/**
 * @param {Pen} pen
 * @param {Picture} picture
 * @returns {(s: number, x: number, y: number, radius: number, ink: string) => void}
 */
function arrowDrawer(pen, { scene, frame, theme }) {
  const { moves } = scene;
  // No one ink suits all the wedges that an arrow crosses, so there it gets an outline.
  const outlined = frame.wedgeShades && { fill: theme.ink, stroke: theme.paper, width: 2 };
  /** @type {Map<string, string>} */
  const known = new Map();
  /** @type {(s: number, shares: Uint8Array) => string} */
  const path = (s, shares) => {
    const bumps = scene.bumps.subarray(s * moves.length, (s + 1) * moves.length);
    const key = `${shares}/${bumps}`;
    if (!known.has(key)) known.set(key, arrows(moves, shares, bumps));
    return known.get(key) ?? "";
  };
  return (s, x, y, scale, ink) => {
    const own = (/** @type {Uint8Array} */ all) =>
      all.subarray(s * moves.length, (s + 1) * moves.length);
    if (frame.arrows) {
      const style = { fill: ink, alpha: frame.greedy ? 0.3 : 0.9, ...outlined };
      pen.shape(path(s, own(frame.arrows)), { x, y, scale, ...style });
    }
    if (frame.greedy) {
      const shares = own(frame.greedy).map((chosen) => chosen * 45);
      pen.shape(path(s, shares), { x, y, scale, ...HIGHLIGHT, width: 2 });
    }
  };
}

/**
 * @param {Pen} pen
 * @param {Picture} picture
 * @param {number} s
 * @param {number} x
 * @param {number} y
 * @param {number} fontSize
 */
function drawWedges(pen, { scene, frame, theme, camera: { size } }, s, x, y, fontSize) {
  for (const [a, move] of scene.moves.entries()) {
    const i = s * scene.moves.length + a;
    const [level, q] = [frame.wedgeShades?.[i] ?? 0, frame.wedgeNumbers?.[i] ?? 0];
    const [fill, colour] = Number.isFinite(q)
      ? [theme.fills[level], theme.inks[level]]
      : [NO_VALUE, "#000"];
    pen.shape(wedge(move.wedge), { x, y, scale: size, fill });
    pen.shape(wedge(move.wedge), { x, y, scale: size, stroke: theme.paper, alpha: 0.45 });
    if (!fontSize) continue;
    const at = { x: x + move.dx * 0.325 * size, y: y - move.dy * 0.35 * size };
    drawNumber(pen, scene, q, { ...at, size: fontSize, room: size * ROOM.wedge, colour });
  }
}

/**
 * In cells too small for a glyph, ring the few entries and exits, and fill the marked cells.
 * @param {Pen} pen
 * @param {Picture} picture
 */
function drawLandmarks(pen, { scene, frame, theme, camera }) {
  const { size, columns, rows } = camera;
  const letters = scene.map.join("");
  for (const [letter, { kind, colour }] of Object.entries(scene.tiles)) {
    if (kind !== "entry" && kind !== "exit") continue;
    const gaps = letters.split(letter, 22);
    let i = -1;
    for (const gap of gaps.length > 21 ? [] : gaps.slice(0, -1)) {
      i += 1 + (letters.length === columns * rows ? gap.length : [...gap].length);
      const [x, y] = camera.centreOf([i % columns, rows - 1 - Math.floor(i / columns)]);
      pen.shape(DISC, { x, y, scale: size / 2 + 5, stroke: theme.paper, width: 5 });
      pen.shape(DISC, { x, y, scale: size / 2 + 5, stroke: colour, width: 2.5 });
    }
  }
  const { marked } = frame;
  if (!marked) return;
  const cells = scene.states.keys().filter((i) => marked[scene.states[i]]);
  const dots = cells.map((i) => `M${(i % columns) + 0.5} ${Math.floor(i / columns) + 1}h.5v-.5z`);
  pen.shape([...dots].join(""), { ...camera.grid, width: 1, scale: size, fill: HIGHLIGHT.fill });
}
