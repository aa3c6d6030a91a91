/** Where the grid lies in its board: centred, with square cells, zoomed and panned. */

/** @import { Box, Cell } from "./types.js" */

/** Room for the axes, the caption and the legend, in units of the text's size. */
export const MARGIN = { x: 2.1, y: 2.6 };
const LARGEST_CELL = 12;

export class Camera {
  zoom = 1;
  /** The offset of the grid's centre from the board's, in cells. */
  panX = 0;
  panY = 0;
  columns = 1;
  rows = 1;
  width = 0;
  height = 0;
  /** The size of the axes' text in pixels, which scales everything around the grid. */
  em = 14;

  /** The room inside the margins. @returns {Box} */
  get room() {
    const [x, y] = [Math.round(MARGIN.x * this.em), Math.round(MARGIN.y * this.em)];
    return {
      x,
      y,
      width: Math.max(this.width - 2 * x, 1),
      height: Math.max(this.height - 2 * y, 1),
    };
  }

  /** Pixels a cell. */
  get size() {
    const { width, height } = this.room;
    const fitted = Math.min(width / this.columns, height / this.rows, LARGEST_CELL * this.em);
    const size = fitted * this.zoom;
    return size >= 12 ? Math.floor(size) : size;
  }

  /** The whole grid, which may reach beyond the board. @returns {Box} */
  get grid() {
    const { size } = this;
    const [width, height] = [this.columns * size, this.rows * size];
    const x = Math.round((this.width - width) / 2 + this.panX * size);
    const y = Math.round((this.height - height) / 2 + this.panY * size);
    return { x, y, width, height };
  }

  /** The part of the grid that can be seen. @returns {Box} */
  get seen() {
    const { room, grid } = this;
    const [x, y] = [Math.max(room.x, grid.x), Math.max(room.y, grid.y)];
    return {
      x,
      y,
      width: Math.min(room.x + room.width, grid.x + grid.width) - x,
      height: Math.min(room.y + room.height, grid.y + grid.height) - y,
    };
  }

  /**
   * @param {number} columns
   * @param {number} rows
   */
  frame(columns, rows) {
    if (columns !== this.columns || rows !== this.rows) this.zoom = 1;
    Object.assign(this, { columns, rows });
    this.pan(0, 0);
  }

  /**
   * The cell nearest to a point of the board, and whether the point lies in it.
   * @param {number} px
   * @param {number} py
   * @returns {{cell: Cell, inside: boolean}}
   */
  locate(px, py) {
    const { grid, seen, size } = this;
    const x = clamp(px, seen.x, seen.x + seen.width - 0.01);
    const y = clamp(py, seen.y, seen.y + seen.height - 0.01);
    const column = clamp(Math.floor((x - grid.x) / size), 0, this.columns - 1);
    const row = clamp(Math.floor((y - grid.y) / size), 0, this.rows - 1);
    return { cell: [column, this.rows - 1 - row], inside: x === px && y === py };
  }

  /**
   * @param {Cell} cell
   * @returns {[number, number]}
   */
  centreOf([x, y]) {
    const { grid, size } = this;
    return [grid.x + (x + 0.5) * size, grid.y + (this.rows - y - 0.5) * size];
  }

  /**
   * @param {number} dx Pixels.
   * @param {number} dy
   */
  pan(dx, dy) {
    const { size, columns, rows } = this;
    // The grid goes on covering the place that it has when it is not zoomed.
    const spare = (1 - 1 / this.zoom) / 2;
    this.panX = clamp(this.panX + dx / size, -spare * columns, spare * columns);
    this.panY = clamp(this.panY + dy / size, -spare * rows, spare * rows);
  }

  /**
   * Zoom so that what lies under a point stays there. A factor of 0 shows the whole grid.
   * @param {number} factor
   */
  zoomBy(factor, px = this.width / 2, py = this.height / 2) {
    const before = this.size;
    this.zoom = Math.max(this.zoom * Math.min(factor, (LARGEST_CELL * this.em) / before), 1);
    const growth = this.size / before - 1;
    this.pan((this.width / 2 - px) * growth, (this.height / 2 - py) * growth);
  }

  /** @param {Cell} cell */
  reveal(cell) {
    const { room, size } = this;
    const [x, y] = this.centreOf(cell);
    this.pan(
      clamp(x, room.x + size / 2, room.x + room.width - size / 2) - x,
      clamp(y, room.y + size / 2, room.y + room.height - size / 2) - y,
    );
  }
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
