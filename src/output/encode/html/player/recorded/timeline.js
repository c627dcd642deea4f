// Going to a frame with the scrubber, or by pointing at the plot.

import { element } from "../dom.js";

/** A finger that has moved this many CSS pixels along the plot is seeking, and not about to scroll. */
const SEEKING_FROM = 8;

export const scrubber = element("scrubber", HTMLInputElement);

/**
 * @param {import("./playback.js").Playback} playback
 * @param {import("../plot.js").Plot} plot
 */
export function bindTimeline(playback, plot) {
  scrubber.addEventListener("input", () => playback.stopAt(Number(scrubber.value)));

  const canvas = plot.canvas;
  /** @type {PointerEvent | undefined} */
  let down;
  let isSeeking = false;
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (event.pointerId !== down?.pointerId) return;
    const across = Math.abs(event.x - down.x);
    const upOrDown = Math.abs(event.y - down.y);
    const isTap = event.type === "pointerup" && upOrDown < SEEKING_FROM;
    isSeeking ||= isTap || (across >= SEEKING_FROM && across > upOrDown);
    if (isSeeking) playback.stopAt(plot.frameAt(event));
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    down = event;
    // Only a mouse seeks at once, since a finger or a pen may have come down to scroll the page around this one.
    isSeeking = event.pointerType === "mouse";
    follow(event);
  });
  canvas.addEventListener("pointermove", follow);
  canvas.addEventListener("pointerup", follow);
  for (const end of ["pointerup", "pointercancel"]) canvas.addEventListener(end, () => (down = undefined));
}
