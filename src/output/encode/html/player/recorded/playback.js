// Which frame is due, as time passes.

import { Clock } from "../clock.js";
import { clamp } from "../dom.js";
import { picture } from "./picture.js";

export class Playback {
  frame = 0;
  clock;
  #recording;
  #onChange;

  /**
   * @param {import("./recording.js").Recording} recording
   * @param {() => void} onChange
   */
  constructor(recording, onChange) {
    this.#recording = recording;
    this.#onChange = onChange;
    this.clock = new Clock((elapsed) => this.#spend(elapsed));
  }

  /** @returns {boolean} */
  get #isOver() {
    const { last, loops, isLoading } = this.#recording;
    return this.frame >= last && !loops && !isLoading;
  }

  /** @returns {number} The milliseconds that the present frame lasts. */
  get #duration() {
    const [first, last] = picture.hold;
    const isLast = this.frame === this.#recording.last && !this.#recording.isLoading;
    // A delay of 0 would never let time pass.
    return Math.max(picture.delay, 0.1) + (this.frame === 0 ? first : 0) + (isLast ? last : 0);
  }

  /**
   * @param {number} elapsed
   * @returns {number} The milliseconds that are left over.
   */
  #spend(elapsed) {
    if (elapsed < this.#duration) return elapsed;
    for (; elapsed >= this.#duration; this.#move(1)) elapsed -= this.#duration;
    if (this.#isOver) this.clock.stop();
    this.#onChange();
    return elapsed;
  }

  start() {
    if (this.#isOver) this.frame = 0;
    this.clock.start();
    this.#onChange();
  }

  /** @param {number} frames */
  step(frames) {
    this.#move(frames);
    this.stopAt(this.frame);
  }

  /** @param {number} frame */
  stopAt(frame) {
    this.frame = clamp(frame, 0, this.#recording.last);
    this.clock.stop();
    this.#onChange();
  }

  /** @param {number} frames */
  #move(frames) {
    const { last, loops } = this.#recording;
    this.frame = loops ? (this.frame + frames + last + 1) % (last + 1) : clamp(this.frame + frames, 0, last);
  }
}
