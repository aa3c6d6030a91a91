/** Two pens with the same four strokes: one for the screen and PNG, one for SVG. */

/** @import { Box } from "./types.js" */

import { h, svg } from "./dom.js";

/**
 * @typedef {object} ShapeStyle
 * @property {number} [x]
 * @property {number} [y]
 * @property {number} [scale]
 * @property {number} [turn] Clockwise, in radians.
 * @property {string} [fill]
 * @property {string} [stroke] Drawn beneath the fill.
 * @property {number} [width] Of the stroke, in pixels.
 * @property {number} [alpha]
 *
 * @typedef {object} TextStyle
 * @property {number} size
 * @property {string} colour
 * @property {"start" | "center" | "end"} [align]
 * @property {number} [weight]
 * @property {number} [room] The text is squeezed if it is wider.
 *
 * @typedef {CanvasPen | SvgPen} Pen
 */

/** Parsed paths: a board repeats a few shapes thousands of times. @type {Map<string, Path2D>} */
const paths = new Map();

export class CanvasPen {
  /**
   * Clears the canvas.
   * @param {HTMLCanvasElement} canvas
   * @param {{width: number, height: number}} size
   * @param {number} density Device pixels a pixel.
   * @param {string} font
   */
  constructor(canvas, { width, height }, density, font) {
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== across || canvas.height !== down) {
      Object.assign(canvas, { width: across, height: down });
    }
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.density = density;
    this.font = font;
    this.#home();
    this.context.clearRect(0, 0, width, height);
    Object.assign(this.context, { lineJoin: "round", lineCap: "round", textBaseline: "middle" });
    if (paths.size > 2000) paths.clear();
  }

  /**
   * Fill a box with a table of colours.
   * @param {Uint8Array} table Places in `colours`, top row first.
   * @param {number} columns
   * @param {string[]} colours As #rrggbb or #rrggbbaa.
   * @param {Box} box
   */
  mosaic(table, columns, colours, { x, y, width, height }) {
    const rgba = Uint8Array.fromHex(
      colours.map((colour) => colour.slice(1).padEnd(8, "f")).join(""),
    );
    const image = new ImageData(columns, table.length / columns);
    const [words, pixels] = [new Uint32Array(rgba.buffer), new Uint32Array(image.data.buffer)];
    for (let i = 0; i < table.length; i++) pixels[i] = words[table[i]];
    const small = new OffscreenCanvas(image.width, image.height);
    small.getContext("2d")?.putImageData(image, 0, 0);
    this.context.imageSmoothingEnabled = false;
    this.context.drawImage(small, x, y, width, height);
  }

  /**
   * @param {string} path
   * @param {ShapeStyle} style
   */
  shape(path, { x = 0, y = 0, scale = 1, turn = 0, fill, stroke, width = 1, alpha = 1 }) {
    const { context, density } = this;
    const parsed = paths.get(path) ?? new Path2D(path);
    paths.set(path, parsed);
    const [cos, sin] = [Math.cos(turn) * scale * density, Math.sin(turn) * scale * density];
    context.setTransform(cos, sin, -sin, cos, x * density, y * density);
    context.globalAlpha = alpha;
    if (stroke) {
      Object.assign(context, { strokeStyle: stroke, lineWidth: width / scale });
      context.stroke(parsed);
    }
    if (fill) {
      context.fillStyle = fill;
      context.fill(parsed);
    }
    this.#home();
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {TextStyle} style
   */
  text(text, x, y, { size, colour, align = "center", weight = 400, room }) {
    const font = `${weight} ${size}px ${this.font}`;
    if (font !== this.#lastFont) this.context.font = this.#lastFont = font;
    this.context.textAlign = align;
    this.context.fillStyle = colour;
    this.context.fillText(text, x, y, room);
  }

  /**
   * @param {Box} box
   * @param {() => void} draw
   */
  within({ x, y, width, height }, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(x, y, width, height);
    this.context.clip();
    draw();
    this.context.restore();
    this.#lastFont = "";
  }

  #lastFont = "";

  #home() {
    this.context.setTransform(this.density, 0, 0, this.density, 0, 0);
    this.context.globalAlpha = 1;
  }
}

/** A canvas that is drawn again only when what it shows has changed. */
export class Layer {
  canvas = h("canvas");
  /** @type {unknown[]} */
  #shown = [];

  /**
   * @param {unknown[]} shown All that the drawing depends on, compared by identity.
   * @param {(canvas: HTMLCanvasElement) => void} draw
   */
  show(shown, draw) {
    if (shown.some((each, i) => each !== this.#shown[i])) draw(this.canvas);
    this.#shown = shown;
  }
}

export class SvgPen {
  /**
   * @param {{width: number, height: number}} size
   * @param {string} font
   */
  constructor({ width, height }, font) {
    const style = { "font-family": font, "stroke-linejoin": "round", "paint-order": "stroke" };
    this.root = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...style });
  }

  /** @type {CanvasPen["mosaic"]} */
  mosaic(table, columns, colours, { x, y, width, height }) {
    const [across, down] = [width / columns, height / (table.length / columns)];
    for (const [colour, cells] of Map.groupBy(table.keys(), (i) => colours[table[i]])) {
      const d = cells.map((i) => `M${i % columns} ${Math.floor(i / columns)}h1v1h-1z`).join("");
      const transform = `translate(${x} ${y}) scale(${across} ${down})`;
      this.root.append(
        svg("path", { d, fill: colour, transform, "shape-rendering": "crispEdges" }),
      );
    }
  }

  /** @type {CanvasPen["shape"]} */
  shape(d, { x = 0, y = 0, scale = 1, turn = 0, fill = "none", stroke, width = 1, alpha }) {
    const transform = `translate(${x} ${y}) rotate(${(turn * 180) / Math.PI}) scale(${scale})`;
    const outline = stroke ? { stroke, "stroke-width": width / scale } : {};
    this.root.append(svg("path", { d, transform, fill, opacity: alpha, ...outline }));
  }

  /** @type {CanvasPen["text"]} */
  text(text, x, y, { size, colour, align = "center", weight }) {
    const anchor = align === "center" ? "middle" : align;
    const style = { "font-size": size, "font-weight": weight, "text-anchor": anchor, fill: colour };
    this.root.append(svg("text", { x, y: y + 0.33 * size, ...style }, text));
  }

  /**
   * A download shows the whole grid, so there is nothing to cut off.
   * @type {CanvasPen["within"]}
   */
  within(_box, draw) {
    draw();
  }
}
