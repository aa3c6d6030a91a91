import assert from "node:assert/strict";
import { test } from "node:test";
import { Camera } from "../../gridlab/plot/web/camera.js";
import { rectangle } from "../../gridlab/plot/web/painting.js";

const camera = (columns, rows) =>
  Object.assign(new Camera(), { columns, rows, width: 900, height: 480 });

test("the centre of each cell lies in that cell, and (0, 0) is at the bottom left", () => {
  const view = camera(17, 8);
  for (const cell of rectangle([0, 0], [16, 7])) {
    assert.deepEqual(view.locate(...view.centreOf(cell)), { cell, inside: true });
  }
  assert.deepEqual(view.locate(0, 480), { cell: [0, 0], inside: false });
});

test("zooming keeps a cell under the pointer, and zooming out centres the grid again", () => {
  for (const cell of rectangle([0, 0], [4, 4]).map(([x, y]) => [49 * x + 1, 49 * y + 1])) {
    const view = camera(200, 200);
    const [whole, point] = [view.grid, view.centreOf(cell)];
    for (let step = 0; step < 8; step++) view.zoomBy(1.5, ...point);
    assert.deepEqual(view.locate(...point).cell, cell);
    view.zoomBy(0);
    assert.deepEqual(view.grid, whole);
  }
});

test("any corner can be brought into view", () => {
  const view = camera(200, 50);
  view.zoomBy(8);
  for (const cell of rectangle([0, 0], [1, 1]).map(([x, y]) => [199 * x, 49 * y])) {
    view.reveal(cell);
    assert.deepEqual(view.locate(...view.centreOf(cell)), { cell, inside: true });
  }
});
