import assert from "node:assert/strict";
import { test } from "node:test";
import { readNumber } from "../../gridlab/plot/web/controls.js";
import { newestOnly } from "../../gridlab/plot/web/server.js";
import { Store } from "../../gridlab/plot/web/store.js";

function opened() {
  const store = new Store();
  store.accept({ map: ["."], settings: { gamma: 0.9 } });
  return store;
}

const gamma = (value) => [[["world", "settings", "gamma"], value]];

test("one gesture is one step of undo", () => {
  const [store, drag] = [opened(), Symbol()];
  for (const value of [0.8, 0.7]) store.apply(gamma(value), drag);
  store.apply(gamma(0.1));
  const after = (step) => {
    store[step]();
    return store.world.settings.gamma;
  };
  assert.deepEqual(["undo", "undo", "undo", "redo"].map(after), [0.7, 0.9, 0.9, 0.7]);
});

test("a new edit ends what could be redone, and a view key does not", () => {
  const store = opened();
  store.apply(gamma(0.5));
  store.undo();
  store.apply([[["view", "layer"], "q"]]);
  assert.equal(store.future.length, 1);
  store.apply(gamma(0.4));
  assert.equal(store.future.length, 0);
});

test("only the gesture that made an edit can take it back", () => {
  const [store, finger] = [opened(), Symbol()];
  store.apply(gamma(0.5), finger);
  store.retract(Symbol());
  assert.equal(store.world.settings.gamma, 0.5);
  store.retract(finger);
  assert.deepEqual([store.world.settings.gamma, store.future], [0.9, []]);
});

const lava = (store) => () => [[["world", "map"], [`L${store.world.map[0].slice(1)}`]]];

test("a stroke is painted again on what a command that it overtook has made", () => {
  const store = opened();
  store.command("resize", ["width", 3]);
  store.paint(lava(store), Symbol());
  store.accept({ ...store.world, map: ["..."] });
  assert.deepEqual([store.world.map, store.commands], [["L.."], []]);
});

test("a refused value is taken back, and the strokes after it stay", () => {
  const store = opened();
  store.apply(gamma(1.5));
  store.paint(lava(store), Symbol());
  store.refuse();
  assert.deepEqual(store.world, { map: ["L"], settings: { gamma: 0.9 } });
  store.undo();
  assert.deepEqual([store.world, store.past], [opened().world, []]);
});

test("a typed number may have a decimal comma, unless that could be a thousands mark", () => {
  const typed = ["0,5", " −2 ", "1e-4", "", "1,000", "0,999", "x"];
  assert.deepEqual(typed.map(readNumber), [0.5, -2, 1e-4, null, "1,000", 0.999, "x"]);
});

test("of the calls that wait, only the newest runs", async () => {
  const ran = [];
  const task = newestOnly(async (n) => ran.push(n));
  await Promise.all([1, 2, 3].map((n) => task(n)));
  assert.deepEqual(ran, [1, 3]);
});
