/** Questions that need no new run of the page; `ui/routes.py` answers them. */

import { store } from "./store.js";

/** @param {string} route */
export const address = (route) => new URL(`../../${route}`, import.meta.url).href;

/**
 * @param {string} route
 * @param {object} question
 * @returns {Promise<Response | null>} Null if there is no answer; a refusal is shown to the user.
 */
export async function ask(route, question) {
  const request = { method: "POST", body: JSON.stringify(question) };
  const response = await fetch(address(route), request).catch(() => null);
  if (response?.status === 400) store.emit("notice", await response.text());
  return response?.ok ? response : null;
}

/**
 * Return `task`, changed so that only one call runs at a time, and of those that wait, the newest.
 * @template {unknown[]} Args
 * @param {(...args: Args) => Promise<void>} task
 * @returns {(...args: Args) => Promise<void>}
 */
export function newestOnly(task) {
  /** @type {Args | null} */
  let waiting = null;
  let running = false;
  return async (...args) => {
    waiting = args;
    if (running) return;
    running = true;
    try {
      while (waiting) {
        const next = waiting;
        waiting = null;
        await task(...next);
      }
    } finally {
      running = false;
    }
  };
}
