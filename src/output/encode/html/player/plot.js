// The population over time.

import { color } from "./colors.js";
import { element, pen } from "./dom.js";

export class Plot {
  canvas = element("plot", HTMLCanvasElement);
  #band = new Path2D();
  #area = new Path2D();
  #last = 0;

  /**
   * Traces the least and the greatest population in each column of pixels, so that no peak is lost.
   * @param {number[]} populations
   */
  layOut(populations) {
    const width = (this.canvas.width = Math.max(2, Math.round(this.canvas.clientWidth * devicePixelRatio)));
    const height = (this.canvas.height = Math.max(1, Math.round(this.canvas.clientHeight * devicePixelRatio)));
    const columns = Math.max(2, Math.min(populations.length, width));
    const ranges = Array.from({ length: columns }, (_, column) => {
      const first = Math.floor((column * populations.length) / columns);
      const end = Math.floor(((column + 1) * populations.length) / columns);
      let [least, most] = [populations[first] ?? 0, populations[first] ?? 0];
      for (let frame = first + 1; frame < end; frame++) {
        least = Math.min(least, populations[frame]);
        most = Math.max(most, populations[frame]);
      }
      return { x: (column / (columns - 1)) * width, least, most };
    });
    const peak = Math.max(1, ...ranges.map((range) => range.most));
    /** @type {(population: number) => number} */
    const level = (population) => height - devicePixelRatio - (population / peak) * (height - 2 * devicePixelRatio);
    this.#band = new Path2D();
    for (const { x, most } of ranges) this.#band.lineTo(x, level(most));
    this.#area = new Path2D(this.#band);
    this.#area.lineTo(width, height);
    this.#area.lineTo(0, height);
    for (const { x, least } of ranges.reverse()) this.#band.lineTo(x, level(least));
    this.#last = populations.length - 1;
  }

  /** @param {number} [frame] The one to mark, if any. */
  draw(frame) {
    const [context, { width, height }] = [pen(this.canvas), this.canvas];
    context.clearRect(0, 0, width, height);
    context.fillStyle = context.strokeStyle = color("alive");
    context.lineWidth = 1.5 * devicePixelRatio;
    context.lineJoin = "round";
    context.globalAlpha = 0.15;
    context.fill(this.#area);
    context.globalAlpha = 1;
    context.fill(this.#band);
    context.stroke(this.#band);
    if (frame === undefined) return;
    context.fillStyle = color("text");
    context.fillRect((frame / Math.max(1, this.#last)) * (width - devicePixelRatio), 0, devicePixelRatio, height);
  }

  /**
   * @param {MouseEvent} event
   * @returns {number} The frame under the pointer.
   */
  frameAt(event) {
    const { left, width } = this.canvas.getBoundingClientRect();
    return Math.round(((event.clientX - left) / width) * this.#last);
  }
}
