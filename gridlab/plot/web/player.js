/** Play, pause, step and scrub. It moves on only when every board has the frame to show. */

/** @import { Part } from "./types.js" */

import { button, h, icon, setText } from "./dom.js";
import { films } from "./film.js";
import { newestOnly } from "./server.js";
import { store } from "./store.js";

const SPEEDS = [2, 10, 60, 600];

/** @type {(signal: AbortSignal) => Part} */
export function player(signal) {
  let last = 0;
  let playing = 0;
  let speedChosen = false;
  const position = () =>
    Math.min(Number.parseInt(store.view.sweep, 10) >= 0 ? Number(store.view.sweep) : last, last);

  /** @param {number} index */
  async function goTo(index) {
    const reels = [...films.values()];
    await Promise.all(reels.map((film) => film.load(film.clamp(index))));
    const ready = reels.every((film) => film.at(film.clamp(index)));
    if (ready && !signal.aborted) store.look("sweep", index >= last ? null : index);
    return ready;
  }

  async function play() {
    const run = setPlaying(true);
    let index = position() >= last ? 0 : position();
    let due = 0;
    let before = await nextFrame();
    while (playing === run && !signal.aborted && (await goTo(index)) && index < last) {
      for (const film of films.values()) film.loadAhead(index);
      for (due %= 1; due < 1;) {
        const now = await nextFrame();
        // Counted in whole frames of a 60 Hz screen, so that jitter neither skips nor repeats one.
        const frames = Math.min(now - before, 50) * 0.06;
        due += ((frames > 0.8 ? Math.round(frames) : frames) * Number(speed.value)) / 60;
        before = now;
      }
      index = Math.min(index + Math.floor(due), last);
    }
    if (playing === run) setPlaying(false);
  }

  /** @param {boolean} on */
  function setPlaying(on) {
    playing = on ? performance.now() : 0;
    toggle.ariaLabel = on ? "Pause" : "Play";
    toggle.replaceChildren(icon(on ? "pause" : "play"));
    return playing;
  }

  /** @type {number | null} Where quick steps have got to, while their frames are on the way. */
  let heading = null;
  const seek = newestOnly(async (/** @type {number} */ index) => {
    await goTo(index);
    if (heading === index) heading = null;
    show();
  });

  /** @param {number} index */
  function jump(index) {
    setPlaying(false);
    heading = index;
    seek(index);
  }

  const from = () => heading ?? position();
  const toggle = button({ label: "Play", icon: "play", bare: true, keys: ["K"] }, () =>
    playing ? setPlaying(false) : play(),
  );
  const back = button(
    { label: "Step back", icon: "back", bare: true, keys: ["PageUp", "ArrowLeft"] },
    () => jump(Math.max(from() - 1, 0)),
  );
  // From the result, a step forward starts the run again: a clicker needs no other key.
  const forward = button(
    { label: "Step forward", icon: "forward", bare: true, keys: ["PageDown", "ArrowRight"] },
    () => jump(from() >= last ? 0 : from() + 1),
  );
  const scrub = h("input", { type: "range", min: 0, oninput: () => jump(scrub.valueAsNumber) });
  const count = h("span", { className: "count" });
  const options = SPEEDS.map((perSecond) => h("option", { value: perSecond }, `${perSecond}/s`));
  const speed = h(
    "select",
    { ariaLabel: "Speed", onchange: () => (speedChosen = true) },
    ...options,
  );

  function show() {
    scrub.value = String(from());
    setText(count, `${position().toLocaleString("en")} / ${last.toLocaleString("en")}`);
  }

  store.on("look change", show, signal);
  return {
    element: h(
      "div",
      { className: "player", role: "group", ariaLabel: "Playback" },
      back,
      toggle,
      forward,
      scrub,
      count,
      speed,
    ),
    update(spec) {
      last = spec.last;
      scrub.max = String(last);
      scrub.ariaLabel = `Go to ${spec.noun}`;
      for (const control of [back, toggle, forward, scrub]) control.disabled = last === 0;
      if (!speedChosen) speed.value = String(spec.speed ?? (last > 60 ? 60 : last > 20 ? 10 : 2));
      show();
    },
  };
}

/** @returns {Promise<number>} */
const nextFrame = () => new Promise(requestAnimationFrame);
