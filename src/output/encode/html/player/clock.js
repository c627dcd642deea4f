// The passing of time while a page plays.

import { element } from "./dom.js";

/** A tick counts for at most this many milliseconds, so that a hidden tab does not race through what it missed. */
const LONGEST_TICK = 250;

export class Clock {
  speed = 1;
  /** @type {number | null} The animation frame asked for, while the clock runs. */
  #request = null;
  #spend;

  /**
   * @param {(elapsed: number) => number} spend Is given the milliseconds that have passed, times the speed, and returns
   *   those that it has not used. So a new speed applies only from then on.
   */
  constructor(spend) {
    this.#spend = spend;
    this.#ask(null);
  }

  /** @returns {boolean} */
  get isRunning() {
    return this.#request !== null;
  }

  start() {
    if (this.isRunning) return;
    /** @type {number | undefined} */
    let before;
    let unused = 0;
    /** @param {number} now */
    const tick = (now) => {
      const elapsed = Math.min(now - (before ?? now), LONGEST_TICK) * this.speed;
      before = now;
      this.#request = requestAnimationFrame(tick);
      unused = this.#spend(unused + elapsed);
    };
    this.#ask(requestAnimationFrame(tick));
  }

  stop() {
    if (this.#request !== null) cancelAnimationFrame(this.#request);
    this.#ask(null);
  }

  /** @param {number | null} request */
  #ask(request) {
    this.#request = request;
    element("start", HTMLButtonElement).ariaPressed = String(this.isRunning);
  }
}
