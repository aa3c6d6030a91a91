/** Keyboard shortcuts: a key clicks the button that lists it in `data-keys`. */

const TYPING = "textarea, select, input:not([type=checkbox], [type=range]), dialog *";

export function listenForShortcuts() {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.defaultPrevented || event.altKey || target.matches(TYPING)) return;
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
