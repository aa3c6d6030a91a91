import assert from "node:assert/strict";
import { test } from "node:test";
import { line, paintArrows, paintTiles, rectangle } from "../../gridlab/plot/web/painting.js";

test("a line joins its ends without a gap, in every direction", () => {
  for (const to of rectangle([-4, -4], [4, 4])) {
    const cells = line([0, 0], to);
    assert.deepEqual([cells[0], cells.at(-1)].map(String), ["0,0", String(to)]);
    for (const [i, [x, y]] of cells.slice(1).entries()) {
      assert.equal(Math.max(Math.abs(x - cells[i][0]), Math.abs(y - cells[i][1])), 1);
    }
  }
});

test("a rectangle holds each of its cells once, from either corner", () => {
  const cells = rectangle([2, 1], [0, 0]).map(String).toSorted();
  assert.deepEqual(cells, ["0,0", "0,1", "1,0", "1,1", "2,0", "2,1"]);
});

test("y counts from the bottom, and a letter may be wider than one code unit", () => {
  const [[path, map]] = paintTiles({ map: ["..", "🔥."] }, line([1, 0], [2, 0]), "L");
  assert.deepEqual(path, ["world", "map"]);
  assert.deepEqual(map, ["..", "🔥L"]);
});

test("painting what is there already changes nothing", () => {
  assert.deepEqual(paintTiles({ map: ["L"] }, [[0, 0]], "L"), []);
});

test("an arrow replaces a cell's moves, joins them or leaves them", () => {
  const painted = (mode) => paintArrows([["↑", "→", "."]], line([0, 0], [2, 0]), "→", mode)[0][1];
  assert.deepEqual(["set", "add", "remove"].map(painted), ["→ → →", "↑→ → →", "↑ . ."]);
});
