/** Strokes as cells, and cells as patches of the world. Nothing here touches the page. */

/** @import { Cell, Frame, Patch, Scene, World } from "./types.js" */

/**
 * The cells from one to another, so that a fast drag leaves no gaps.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Cell[]}
 */
export function line([x0, y0], [x1, y1]) {
  const steps = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0));
  return Array.from({ length: steps + 1 }, (_, i) => [
    x0 + Math.round(((x1 - x0) * i) / (steps || 1)),
    y0 + Math.round(((y1 - y0) * i) / (steps || 1)),
  ]);
}

/**
 * @param {Cell} corner
 * @param {Cell} opposite
 * @returns {Cell[]}
 */
export function rectangle([x0, y0], [x1, y1]) {
  return line([x0, y0], [x0, y1]).flatMap(([, y]) => line([x0, y], [x1, y]));
}

/**
 * @param {World} world
 * @param {Cell[]} cells
 * @param {string} letter
 * @returns {Patch} Empty if nothing changes.
 */
export function paintTiles({ map }, cells, letter) {
  const rows = map.map((row) => [...row]);
  return rewrite(rows, cells, () => letter)
    ? [[["world", "map"], rows.map((row) => row.join(""))]]
    : [];
}

/**
 * @param {string[][]} words The policy's table, which this changes.
 * @param {Cell[]} cells
 * @param {string} arrow
 * @param {"set" | "add" | "remove"} mode
 * @returns {Patch} Empty if nothing changes.
 */
export function paintArrows(words, cells, arrow, mode) {
  /** @param {string} word */
  function repaint(word) {
    if (mode === "set") return arrow;
    if (mode === "remove") return word.replace(arrow, "") || ".";
    return word.includes(arrow) ? word : word.replace(/[.#]/g, "") + arrow;
  }
  return rewrite(words, cells, repaint)
    ? [[["world", "settings", "policy"], words.map((row) => row.join(" ")).join("\n")]]
    : [];
}

/**
 * The policy as words, top row first: the painted table, or else the arrows on the board.
 * @param {World} world
 * @param {Scene} scene
 * @param {Frame} frame
 */
export function policyWords({ settings }, { map, moves, states, tiles }, { arrows }) {
  if (!/^[a-z]+$/.test(settings.policy)) {
    return settings.policy.split("\n").map((row) => row.split(" "));
  }
  const width = states.length / map.length;
  return map.map((row, r) =>
    [...row].map((letter, x) => {
      if (!arrows || !tiles[letter].steerable) return ".";
      const first = states[r * width + x] * moves.length;
      const shares = arrows.subarray(first, first + moves.length);
      const most = Math.max(...shares);
      return moves.map(({ arrow }, a) => (shares[a] === most ? arrow : "")).join("");
    }),
  );
}

/**
 * @param {string[][]} table
 * @param {Cell[]} cells Those outside the table are passed over.
 * @param {(old: string) => string} change
 */
function rewrite(table, cells, change) {
  let changed = false;
  for (const [x, y] of cells) {
    const row = table[table.length - 1 - y];
    if (row?.[x] === undefined) continue;
    const next = change(row[x]);
    changed ||= next !== row[x];
    row[x] = next;
  }
  return changed;
}
