/** Keyboard shortcuts: a key clicks the button that lists it in `data-keys`. */

const TYPING = "textarea, select, input:not([type=checkbox], [type=range]), dialog *";
/** Only here do the page keys not belong to a clicker, which must work wherever the focus was left. */
const PAGING = "textarea, dialog *";

export function listenForShortcuts() {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const isTaken = target.matches(event.key.startsWith("Page") ? PAGING : TYPING);
    if (event.defaultPrevented || event.altKey || isTaken) return;
    if (event.key.startsWith("Arrow") && target.matches("input, [role=region]")) return;
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const chord =
      event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${key}` : key;
    const button = document.querySelector(`[data-keys~="${CSS.escape(chord)}"]`);
    if (!(button instanceof HTMLElement)) return;
    event.preventDefault();
    button.click();
  });
}
