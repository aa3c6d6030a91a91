/**
 * Sends the store to Python. Each message holds the whole experiment, so none needs the one before:
 * a stroke cannot get lost, and a restarted server needs no memory.
 *
 * Python sends a receipt before it solves, and the boards afterwards. A new message cancels the
 * solve in progress, so one waits for the answer first, but only as long as answers usually take.
 */

/** @import { Spec } from "../../plot/web/types.js" */

import { store } from "../../plot/web/store.js";
import { writeAddress } from "./address.js";

/** Milliseconds. */
const PATIENCE = { least: 150, most: 1000 };
const RESEND_AFTER = 2000;
/** Commands come before the receipt, and one may take a request's whole budget. */
const RESEND_COMMANDS_AFTER = 15000;

/** @type {(message: object) => void} */
let transmit = () => {};
let sent = { seq: 0, at: 0, answered: true };
let patience = PATIENCE.least;
let waiting = 0;
let resending = 0;
let handled = -1;

function send() {
  clearTimeout(waiting);
  clearTimeout(resending);
  waiting = 0;
  const { seq, world, view, input, commands, hover } = store;
  sent = { seq, at: performance.now(), answered: false };
  // Streamlit passes over a value that equals the last one; the time makes a repeat differ.
  transmit({ seq, world, view, input, commands, hover, at: sent.at });
  resending = window.setTimeout(send, commands.length ? RESEND_COMMANDS_AFTER : RESEND_AFTER);
}

store.on("change", () => {
  if (sent.answered || store.commands.length) send();
  else waiting ||= window.setTimeout(send, sent.at + patience - performance.now());
});

store.on("answered", (seq) => {
  if (seq !== sent.seq || sent.answered) return;
  sent.answered = true;
  patience = Math.min(Math.max(1.5 * (performance.now() - sent.at), PATIENCE.least), PATIENCE.most);
  if (store.seq !== seq) send();
});

/**
 * Take Python's receipt for change number `seq`.
 * @param {Spec} receipt
 * @param {number} seq
 * @param {typeof transmit} channel
 */
export function receive({ opening, world, link, tooLong, notice, rejected }, seq, channel) {
  transmit = channel;
  if (opening) {
    // Python has no message of ours: this page is new, or the server is.
    if (!store.world.map.length) {
      store.view = opening;
      store.accept(world);
      // A link that could not be read stays in the address bar, to be mended.
      if (notice) store.emit("notice", notice);
      else writeAddress(link);
    }
    send();
    sent.answered = true;
    handled = Math.max(handled, 0);
    return;
  }
  if (seq === sent.seq) clearTimeout(resending);
  if (seq <= handled) return;
  handled = seq;
  if (link) writeAddress(link);
  if (tooLong && !store.linkProblem) store.emit("notice", tooLong);
  store.linkProblem = tooLong ?? "";
  if (seq !== store.seq) return;
  if (notice) store.emit("notice", notice);
  if (rejected) store.refuse();
  else store.accept(world);
}
