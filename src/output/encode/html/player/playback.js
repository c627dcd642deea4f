// Which frame is due, as time passes.

import { clamp, picture } from "./dom.js";

/** A tick counts for at most this many milliseconds, so that a hidden tab does not race through what it missed. */
const LONGEST_TICK = 250;

export class Playback {
  frame = 0;
  speed = 1;
  /** @type {number | null} The animation frame asked for, while playing. */
  #request = null;
  #recording;
  #onChange;

  /**
   * @param {import("./recording.js").Recording} recording
   * @param {() => void} onChange
   */
  constructor(recording, onChange) {
    this.#recording = recording;
    this.#onChange = onChange;
  }

  /** @returns {boolean} */
  get isPlaying() {
    return this.#request !== null;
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

  start() {
    if (this.isPlaying) return;
    if (this.#isOver) this.frame = 0;
    /** @type {number | undefined} */
    let before;
    // Counted at a speed of 1, so that a new speed applies only from then on.
    let elapsed = 0;
    /** @param {number} now */
    const tick = (now) => {
      elapsed += Math.min(now - (before ?? now), LONGEST_TICK) * this.speed;
      before = now;
      this.#request = requestAnimationFrame(tick);
      if (elapsed < this.#duration) return;
      for (; elapsed >= this.#duration; this.#move(1)) elapsed -= this.#duration;
      if (this.#isOver) this.stop();
      else this.#onChange();
    };
    this.#request = requestAnimationFrame(tick);
    this.#onChange();
  }

  stop() {
    if (this.#request !== null) cancelAnimationFrame(this.#request);
    this.#request = null;
    this.#onChange();
  }

  /** @param {number} frames */
  step(frames) {
    this.#move(frames);
    this.stop();
  }

  /** @param {number} frame */
  stopAt(frame) {
    this.frame = clamp(frame, 0, this.#recording.last);
    this.stop();
  }

  /** @param {number} frames */
  #move(frames) {
    const { last, loops } = this.#recording;
    this.frame = loops ? (this.frame + frames + last + 1) % (last + 1) : clamp(this.frame + frames, 0, last);
  }
}
