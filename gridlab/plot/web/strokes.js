/** Draws what has been painted and not yet solved. */

/** @import { Picture } from "./cells.js" */
/** @import { Pen } from "./pens.js" */
/** @import { Cell, Tile } from "./types.js" */

import { coloursOf, drawTile, SMALLEST_ARROWS } from "./cells.js";

const CLEAR = "#00000000";

/**
 * Cover the cells that have been painted since the scene was solved with their new tiles.
 * @param {Pen} pen
 * @param {Picture} picture
 * @param {string[]} map What is painted now.
 */
export function drawStrokes(pen, { scene, theme, camera }, map) {
  const { size, grid, columns, rows } = camera;
  const [letters, tiles] = [Object.keys(scene.tiles), Object.values(scene.tiles)];
  const table = new Uint8Array(columns * rows);
  /** @type {[Cell, Tile][]} */
  const cells = [];
  for (const [row, painted] of map.entries()) {
    if (painted === scene.map[row]) continue;
    const solved = [...scene.map[row]];
    for (const [column, letter] of [...painted].entries()) {
      if (letter === solved[column] || !scene.tiles[letter]) continue;
      table[row * columns + column] = 1 + letters.indexOf(letter);
      cells.push([[column, rows - 1 - row], scene.tiles[letter]]);
    }
  }
  if (!cells.length) return;
  pen.mosaic(table, columns, [CLEAR, ...tiles.map((tile) => coloursOf(tile, theme)[0])], grid);
  for (const [cell, tile] of size >= SMALLEST_ARROWS ? cells : []) {
    const [x, y] = camera.centreOf(cell);
    drawTile(pen, tile, x, y, size * 0.5, coloursOf(tile, theme)[1]);
  }
}
