// Which player, if any, a key is meant for.

const TYPING = "textarea, select, input:not([type=checkbox]), [role=textbox], dialog[open] *";
const CONTROLS = "button, a[href], summary, input, [role=tab], [role=slider], [role=button]";

/**
 * The player under the mouse takes a key, or else the one with the focus. With `anywhere`, this
 * one also takes those that nothing else has a use for.
 * @param {HTMLElement} root
 * @param {boolean} anywhere
 * @param {(key: string) => boolean} act says whether it knows the key, such as "Shift+ArrowLeft"
 * @param {AbortSignal} signal
 */
export function listenForKeys(root, anywhere, act, signal) {
  /** @param {KeyboardEvent} event */
  function listen(event) {
    const [target] = event.composedPath();
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (!(target instanceof Element) || !root.isConnected) return;
    if (target instanceof HTMLElement && target.isContentEditable) return;
    const focused = target.closest(".csp");
    if (target.matches(focused ? "select" : TYPING)) return;
    const chosen = document.querySelector(".csp:hover") ?? focused;
    if (chosen ? chosen !== root : !anywhere) return;
    // The space bar presses a button that was reached by the keyboard, and arrows move among tabs.
    const reached = target.matches(CONTROLS) && target.matches(":focus-visible");
    if (reached && event.key === " " && !target.matches("[type=range]")) return;
    if (!focused && target.matches("[role=tab], [role=slider]")) return;
    if (!act(event.shiftKey && event.key.length > 1 ? `Shift+${event.key}` : event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  // Before a notebook's own shortcuts.
  window.addEventListener("keydown", listen, { capture: true, signal });
}
