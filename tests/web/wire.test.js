import assert from "node:assert/strict";
import { test } from "node:test";
import { unpack } from "../../gridlab/plot/web/wire.js";

function pack(data, block) {
  const header = new TextEncoder().encode(JSON.stringify(data));
  return Uint8Array.of(
    ...new Uint8Array(Uint32Array.of(header.length).buffer),
    ...header,
    ...block,
  );
}

const array = (kind, block, shape) => ({ $array: kind, start: 0, end: block.length, shape });

test("an array keeps its rows and its NaN, inside a part that was packed beforehand", () => {
  const numbers = new Uint8Array(Float64Array.of(1, Number.NaN, -0.5, 4).buffer);
  const inner = pack({ name: "γ", q: array("f64", numbers, [2, 2]) }, numbers);
  const outer = pack([{ $packed: array("u8", inner, [inner.length]) }, null], inner);
  const q = [Float64Array.of(1, Number.NaN), Float64Array.of(-0.5, 4)];
  assert.deepEqual(unpack(outer), [{ name: "γ", q }, null]);
});
