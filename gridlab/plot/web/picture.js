/** Draws a board in two layers: the solved picture, and over it whatever follows the hand. */

/** @import { Picture } from "./cells.js" */
/** @import { Pen } from "./pens.js" */
/** @import { Cell } from "./types.js" */

import { Camera, clamp, MARGIN } from "./camera.js";
import { drawCells, HIGHLIGHT, writeNumber } from "./cells.js";
import { h } from "./dom.js";
import { CanvasPen, SvgPen } from "./pens.js";
import { DISC, outline, polyline, SQUARE } from "./shapes.js";
import { drawStrokes } from "./strokes.js";

/**
 * @typedef {object} Attention What the user is pointing at.
 * @property {Cell | null} [pointed]
 * @property {Cell | null} [pinned]
 * @property {number | null} focus The state just backed up.
 * @property {number[]} [successors] States.
 * @property {[Cell, Cell] | null} [selection]
 */

const MOST_TELEPORT_LINES = 24;

/**
 * @param {Pen} pen
 * @param {Picture} picture
 */
export function drawPicture(pen, picture) {
  pen.within(picture.camera.seen, () => {
    drawCells(pen, picture);
    drawTeleports(pen, picture);
    drawAgent(pen, picture);
  });
  drawAxes(pen, picture);
  drawHeading(pen, picture);
}

/**
 * @param {Pen} pen
 * @param {Picture} picture
 * @param {string[]} map What is painted now, which may be ahead of the scene.
 * @param {Attention} attention
 */
export function drawOverlay(pen, picture, map, attention) {
  pen.within(picture.camera.seen, () => {
    drawStrokes(pen, picture, map);
    drawAttention(pen, picture, attention);
  });
  if (attention.pointed) drawReadout(pen, picture, attention.pointed, map);
}

/**
 * The whole grid on white paper, whatever the zoom and the theme.
 * @param {Picture} shown
 * @param {"svg" | "png"} format
 * @returns {Promise<Blob>}
 */
export async function exportPicture(shown, format) {
  const { columns, rows } = shown.camera;
  const camera = Object.assign(new Camera(), { columns, rows, em: 16 });
  const size = Math.floor(clamp(1200 / Math.max(columns, rows), 6, 110));
  camera.width = Math.max(columns * size + 2 * Math.ceil(MARGIN.x * camera.em), 480);
  camera.height = rows * size + 2 * Math.ceil(MARGIN.y * camera.em);
  const theme = shown.scene.themes.light;
  const [canvas, font] = [h("canvas"), "Source Sans, Source Sans 3, Helvetica, Arial, sans-serif"];
  const pen = format === "svg" ? new SvgPen(camera, font) : new CanvasPen(canvas, camera, 2, font);
  pen.shape(outline({ x: 0, y: 0, width: camera.width, height: camera.height }), {
    fill: theme.paper,
  });
  drawPicture(pen, { ...shown, camera, theme });
  if (pen instanceof SvgPen) return new Blob([new XMLSerializer().serializeToString(pen.root)]);
  return new Promise((resolve) => canvas.toBlob((png) => png && resolve(png)));
}

/**
 * @param {Picture} picture
 * @param {number} state
 */
function centreOfState({ scene, camera }, state) {
  const i = scene.states.indexOf(state);
  return camera.centreOf([i % camera.columns, camera.rows - 1 - Math.floor(i / camera.columns)]);
}

/** @type {(pen: Pen, picture: Picture) => void} */
function drawTeleports(pen, { scene, theme, camera }) {
  const { size, rows } = camera;
  for (const [letter, { targets, colour }] of Object.entries(scene.tiles)) {
    if (!targets.length) continue;
    /** @type {Cell[]} */
    const sources = scene.map.flatMap((row, r) =>
      [...row].flatMap((c, x) => (c === letter ? [[x, rows - 1 - r]] : [])),
    );
    const few = sources.length * targets.length <= MOST_TELEPORT_LINES;
    for (const target of sources.length ? targets.slice(0, 200) : []) {
      // Lines run between the cells' lower right corners, clear of numbers and arrows.
      const corner = (/** @type {Cell} */ cell) =>
        camera.centreOf(cell).map((n) => n + 0.37 * size);
      const [x, y] = corner(target);
      for (const [fromX, fromY] of few ? sources.map(corner) : []) {
        const bend = 0.26 * size;
        const curve = `M${fromX} ${fromY}Q${(fromX + x) / 2 + bend} ${(fromY + y) / 2 + bend} ${x} ${y}`;
        pen.shape(curve, { stroke: theme.paper, width: 5, alpha: 0.7 });
        pen.shape(curve, { stroke: colour, width: 2.5 });
      }
      const radius = Math.max(size * 0.11, 3);
      pen.shape(DISC, { x, y, scale: radius, fill: colour, stroke: theme.paper, width: 2 });
      if (radius > 6)
        pen.text(`${letter}′`, x, y, { size: radius * 1.3, colour: "#fff", weight: 700 });
    }
  }
}

/** @type {(pen: Pen, picture: Picture) => void} */
function drawAgent(pen, picture) {
  const { frame, camera } = picture;
  // The agent walks below the numbers, where the arrows are.
  const trail = (frame.trail ?? [])
    .map((state) => centreOfState(picture, state))
    .map(([x, y]) => [x, y + 0.19 * camera.size]);
  const [x, y] = trail.at(-1) ?? [];
  if (x === undefined) return;
  const width = clamp(camera.size / 12, 2, 7);
  pen.shape(polyline(trail), { stroke: HIGHLIGHT.stroke, width: width + 2, alpha: 0.55 });
  pen.shape(polyline(trail), { stroke: HIGHLIGHT.fill, width });
  pen.shape(DISC, { x, y, scale: Math.max(camera.size * 0.2, 5), ...HIGHLIGHT, width: 4 });
}

/** @type {(pen: Pen, picture: Picture, attention: Attention) => void} */
function drawAttention(pen, picture, { pointed, pinned, focus, successors = [], selection }) {
  const { camera } = picture;
  /** @type {(centre: number[], colour: string, width: number) => void} */
  const ring = ([x, y], colour, width) => {
    const at = { x: x - 0.5, y: y - 0.5, scale: Math.max(camera.size - 1, 6) };
    pen.shape(SQUARE, {
      ...at,
      stroke: colour === "#fff" ? HIGHLIGHT.stroke : "#fff",
      width: width + 2,
    });
    pen.shape(SQUARE, { ...at, stroke: colour, width });
  };
  for (const state of successors.slice(0, 200)) ring(centreOfState(picture, state), "#b02fd0", 2.5);
  if (focus !== null) ring(centreOfState(picture, focus), HIGHLIGHT.fill, 4);
  if (pinned) ring(camera.centreOf(pinned), HIGHLIGHT.stroke, 4);
  if (pointed) ring(camera.centreOf(pointed), "#fff", 2);
  if (selection) {
    const [[x0, y0], [x1, y1]] = selection.map((cell) => camera.centreOf(cell));
    const [x, y] = [Math.min(x0, x1) - camera.size / 2, Math.min(y0, y1) - camera.size / 2];
    const box = {
      x,
      y,
      width: Math.abs(x1 - x0) + camera.size,
      height: Math.abs(y1 - y0) + camera.size,
    };
    pen.shape(outline(box), { fill: "#fff", stroke: HIGHLIGHT.stroke, width: 5, alpha: 0.5 });
  }
}

/** @type {(pen: Pen, picture: Picture) => void} */
function drawAxes(pen, { theme, camera }) {
  const { seen, size, em } = camera;
  const every = [1, 2, 5, 10, 20, 50, 100, 200].find((n) => n * size >= 1.9 * em) ?? 500;
  const style = { size: em * 0.92, colour: theme.muted };
  for (let i = 0; i < Math.max(camera.columns, camera.rows); i += every) {
    const [x, y] = camera.centreOf([i, i]);
    if (x > seen.x && x < seen.x + seen.width)
      pen.text(`${i}`, x, seen.y + seen.height + 0.8 * em, style);
    if (y > seen.y && y < seen.y + seen.height)
      pen.text(`${i}`, seen.x - 0.4 * em, y, { ...style, align: "end" });
  }
}

/**
 * The left and right end of the lines above and below the grid, which are never very short.
 * @param {Camera} camera
 */
function textSpan({ seen, room, width, em }) {
  const length = Math.min(Math.max(seen.width, 27 * em), room.width);
  return [(width - length) / 2, (width + length) / 2];
}

/** @type {(pen: Pen, picture: Picture) => void} */
function drawHeading(pen, { scene, frame, theme, camera }) {
  const { seen, em } = camera;
  const [left, right] = textSpan(camera);
  const width = scene.legend ? Math.min(14 * em, (right - left) * 0.42) : 0;
  const caption = {
    size: em * 1.1,
    colour: theme.ink,
    weight: 600,
    room: right - left - width - em,
  };
  pen.text(frame.caption, left, seen.y - 0.95 * em, { ...caption, align: "start" });
  if (!scene.legend) return;
  const bar = { x: right - width, y: seen.y - 1.1 * em, width, height: 0.65 * em };
  pen.mosaic(Uint8Array.from(theme.fills.keys()), theme.fills.length, theme.fills, bar);
  for (const [i, align] of /** @type {const} */ (["start", "center", "end"]).entries()) {
    const label = scene.legend[i].replace("-", "−");
    pen.text(label, bar.x + (i * width) / 2, bar.y - 0.55 * em, {
      size: em * 0.86,
      colour: theme.muted,
      align,
    });
  }
}

/** @type {(pen: Pen, picture: Picture, cell: Cell, map: string[]) => void} */
function drawReadout(pen, picture, cell, map) {
  const { theme, camera } = picture;
  const [x, y] = [textSpan(camera)[0], camera.seen.y + camera.seen.height + 1.95 * camera.em];
  pen.text(describeCell(picture, cell, map), x, y, {
    size: camera.em,
    colour: theme.ink,
    align: "start",
  });
}

/**
 * A cell that has just been painted has its new tile, and no number yet.
 * @type {(picture: Picture, cell: Cell, map?: string[]) => string}
 */
export function describeCell({ scene, frame, camera }, [x, y], map = scene.map) {
  const row = camera.rows - 1 - y;
  const [painted, solved] = [map, scene.map].map((rows) => [...(rows[row] ?? "")][x]);
  const tile = scene.tiles[painted];
  const number = frame.numbers?.[scene.states[row * camera.columns + x]];
  const value = number === undefined || painted !== solved ? "" : `: ${writeNumber(number, scene)}`;
  return tile ? `${tile.label} at (${x}, ${y})${value}` : "";
}
