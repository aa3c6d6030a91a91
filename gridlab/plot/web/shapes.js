/** The outlines that the board draws, as SVG paths. */

/** @import { Box, Cell, Move } from "./types.js" */

export const SQUARE = "M-.5-.5h1v1h-1z";
export const CORNER = "M.5 .2V.5H.2z";
export const DISC = "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z";

/** @param {Box} box */
export const outline = ({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`;

/** @param {number[][]} points */
export const polyline = (points) => `M${points.map((p) => p.map((n) => n.toFixed(3))).join("L")}`;

/** @param {Cell[]} corners With y upwards. */
export const wedge = (corners) => `${polyline(corners.map(([x, y]) => [x, -y]))}z`;

/**
 * A cell's arrows, within a radius of 1. A likelier move is longer and bolder, a move that bumps
 * ends in a bar instead of a point, and staying is a ring.
 * @param {Move[]} moves
 * @param {ArrayLike<number>} shares Each move's probability in percent.
 * @param {ArrayLike<number>} bumps
 */
export function arrows(moves, shares, bumps) {
  const alone = moves.filter((_, a) => shares[a]).length === 1;
  const shapes = moves.map(({ dx, dy }, a) => {
    if (!shares[a]) return "";
    const weight = Math.sqrt(shares[a] / 100);
    if (!dx && !dy) return ring(0.15 + 0.45 * weight);
    const [tail, tip] = [alone ? -0.9 : 0, alone ? 0.9 : Math.min(0.3 + 1.1 * weight, 1)];
    const shaft = 0.02 + 0.1 * weight;
    const head = 0.1 + 0.36 * weight;
    const half = bumps[a]
      ? [
          [tail, shaft],
          [tip - 1.7 * shaft, shaft],
          [tip - 1.7 * shaft, 0.85 * head],
          [tip, 0.85 * head],
        ]
      : [
          [tail, shaft],
          [tip - 1.4 * head, shaft],
          [tip - 1.4 * head, head],
          [tip, 0],
        ];
    const both = [...half, ...half.toReversed().map(([along, across]) => [along, -across])];
    const [ux, uy] = [dx / Math.hypot(dx, dy), -dy / Math.hypot(dx, dy)];
    const turned = both.map(([along, across]) => [
      along * ux - across * uy,
      along * uy + across * ux,
    ]);
    return `${polyline(turned)}z`;
  });
  return shapes.join("");
}

/** @param {number} radius */
function ring(radius) {
  /** @type {(r: number, sweep: number) => string} */
  const circle = (r, sweep) =>
    `M${-r} 0a${r} ${r} 0 1 ${sweep} ${2 * r} 0a${r} ${r} 0 1 ${sweep} ${-2 * r} 0z`;
  return circle(radius, 0) + circle(radius * 0.6, 1);
}
