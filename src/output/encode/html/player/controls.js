// The keys, the buttons and the menu of speeds. Those that both kinds of page have are here, and each adds its own.

import { clamp, element } from "./dom.js";

/** @typedef {Record<string, () => void>} Actions */

/** How far a key pans the picture, in CSS pixels. */
const PAN_STEP = 48;

/**
 * @param {KeyboardEvent} event
 * @returns {string} The key's name in small letters. Under a layout of another script, such as Cyrillic, that is the
 *   Latin letter in the same place.
 */
function nameOfKey({ key, code }) {
  const place = /^(?:Key|Digit)(.)$/.exec(code);
  return (place && /[^ -~]/.test(key) ? place[1] : key).toLowerCase();
}

/**
 * @param {import("./clock.js").Clock} clock
 * @param {import("./viewport.js").Viewport} viewport
 * @param {Actions} ownButtons By their ids. `start`, `zoom-in` and `fit` must be among them.
 * @param {Actions} ownKeys By names such as `n`, `arrowleft` and `ctrl+shift+z`.
 */
export function bindControls(clock, viewport, ownButtons, ownKeys) {
  const menu = element("speed", HTMLSelectElement);
  /** @param {number} notches */
  const changeSpeed = (notches) => {
    menu.selectedIndex = clamp(menu.selectedIndex + notches, 0, menu.length - 1);
    clock.speed = Number(menu.value);
  };
  /** @type {Actions} */
  const buttons = { stop: () => clock.stop(), "zoom-out": () => viewport.zoom(0.5), ...ownButtons };
  /** @type {Partial<Actions>} */
  const keys = {
    " ": () => (clock.isRunning ? buttons.stop() : buttons.start()),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
    z: buttons["zoom-in"],
    x: buttons["zoom-out"],
    0: buttons.fit,
    "shift+arrowleft": () => viewport.pan(PAN_STEP, 0),
    "shift+arrowright": () => viewport.pan(-PAN_STEP, 0),
    "shift+arrowup": () => viewport.pan(0, PAN_STEP),
    "shift+arrowdown": () => viewport.pan(0, -PAN_STEP),
    ...ownKeys,
  };

  // The keys mean the same wherever the focus is. Enter still presses a button, and Up and Down work a menu.
  document.addEventListener("keydown", (event) => {
    const key = nameOfKey(event);
    const isForMenu = event.target instanceof HTMLSelectElement && /^arrow(up|down)$/.test(key) && !event.shiftKey;
    if (event.altKey || isForMenu || document.querySelector("dialog[open]")) return;
    const control = event.ctrlKey || event.metaKey ? "ctrl+" : "";
    const action = (event.shiftKey && keys[`${control}shift+${key}`]) || keys[control + key];
    if (!action) return;
    event.preventDefault();
    if (!(event.repeat && key === " ")) action();
  });
  // A button is pressed when Space is let go.
  document.addEventListener("keyup", (event) => {
    if (event.key === " " && !document.querySelector("dialog[open]")) event.preventDefault();
  });
  for (const [id, action] of Object.entries(buttons)) element(id, HTMLButtonElement).addEventListener("click", action);
  menu.addEventListener("change", () => changeSpeed(0));
}
