// The keys, buttons, menu, scrubber and clicks on the plot.

import { clamp, element } from "./dom.js";

/** How far a key pans the picture, in CSS pixels. */
const PAN_STEP = 48;

/**
 * @param {import("./playback.js").Playback} playback
 * @param {import("./viewport.js").Viewport} viewport
 * @param {import("./plot.js").Plot} plot
 */
export function bindControls(playback, viewport, plot) {
  const menu = element("speed", HTMLSelectElement);
  const scrubber = element("scrubber", HTMLInputElement);

  /** @param {number} notches */
  const changeSpeed = (notches) => {
    menu.selectedIndex = clamp(menu.selectedIndex + notches, 0, menu.length - 1);
    playback.speed = Number(menu.value);
  };
  const buttons = {
    start: () => playback.start(),
    stop: () => playback.stop(),
    back: () => playback.step(-1),
    step: () => playback.step(1),
    "zoom-in": () => viewport.zoom(2),
    "zoom-out": () => viewport.zoom(0.5),
    fit: () => viewport.fit(),
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    " ": () => (playback.isPlaying ? playback.stop() : playback.start()),
    arrowleft: buttons.back,
    arrowright: buttons.step,
    home: () => playback.stopAt(0),
    end: () => playback.stopAt(Infinity),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
    z: buttons["zoom-in"],
    x: buttons["zoom-out"],
    0: buttons.fit,
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const shiftedKeys = {
    ...keys,
    arrowleft: () => viewport.pan(PAN_STEP, 0),
    arrowright: () => viewport.pan(-PAN_STEP, 0),
    arrowup: () => viewport.pan(0, PAN_STEP),
    arrowdown: () => viewport.pan(0, -PAN_STEP),
  };

  // The keys mean the same wherever the focus is. Enter still presses a button, and Up and Down work the menu.
  document.addEventListener("keydown", (event) => {
    const action = (event.shiftKey ? shiftedKeys : keys)[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!(event.repeat && event.key === " ")) action();
  });
  // A button is pressed when Space is let go.
  document.addEventListener("keyup", (event) => {
    if (event.key === " ") event.preventDefault();
  });
  for (const [id, action] of Object.entries(buttons)) element(id, HTMLButtonElement).addEventListener("click", action);
  menu.addEventListener("change", () => changeSpeed(0));
  scrubber.addEventListener("input", () => playback.stopAt(Number(scrubber.value)));
  plot.canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    plot.canvas.setPointerCapture(event.pointerId);
    playback.stopAt(plot.frameAt(event));
  });
  plot.canvas.addEventListener("pointermove", (event) => {
    if (plot.canvas.hasPointerCapture(event.pointerId)) playback.stopAt(plot.frameAt(event));
  });
}
