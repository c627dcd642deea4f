// Which part of the picture the board shows, and how large. Lengths are in the screen's own pixels.

import { board, clamp, element, picture } from "./dom.js";

/** From this size up, tiles are a whole number of pixels, so that all are alike. */
const WHOLE_FROM = 3;
/** Zooming stops when a tile is this many CSS pixels wide, or at four times the picture's scale if that is more. */
const LARGEST_TILE = 64;

export class Viewport {
  /** Pixels along a tile's side. */
  size = 1;
  /** The pixels of the picture that lie left of the board and above it. */
  left = 0;
  top = 0;
  #zoom = 1;
  /** The middle of the board, in tiles. */
  #x = picture.columns / 2;
  #y = picture.rows / 2;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @returns {boolean} */
  get isZoomed() {
    return this.#zoom > 1;
  }

  /** Gives the board one pixel for each of the screen's, since the browser would blur any other size. */
  layOut() {
    const stage = element("stage", HTMLDivElement).getBoundingClientRect();
    const [width, height] = [stage.width, stage.height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    const fitted = Math.min(picture.tile * devicePixelRatio, width / picture.columns, height / picture.rows);
    this.#zoom = clamp(this.#zoom, 1, (Math.max(LARGEST_TILE, 4 * picture.tile) * devicePixelRatio) / fitted);
    const size = fitted * this.#zoom;
    this.size = size < WHOLE_FROM ? size : Math.floor(size);
    board.width = clamp(Math.round(picture.columns * this.size), 1, width);
    board.height = clamp(Math.round(picture.rows * this.size), 1, height);
    Object.assign(board.style, {
      left: `${Math.floor((width - board.width) / 2) / devicePixelRatio}px`,
      top: `${Math.floor((height - board.height) / 2) / devicePixelRatio}px`,
      width: `${board.width / devicePixelRatio}px`,
      height: `${board.height / devicePixelRatio}px`,
    });
    board.classList.toggle("zoomed", this.isZoomed);
    const [halfWidth, halfHeight] = [board.width / 2 / this.size, board.height / 2 / this.size];
    this.#x = clamp(this.#x, halfWidth, picture.columns - halfWidth);
    this.#y = clamp(this.#y, halfHeight, picture.rows - halfHeight);
    this.left = Math.round((this.#x - halfWidth) * this.size);
    this.top = Math.round((this.#y - halfHeight) * this.size);
    this.#onChange();
  }

  /**
   * Zooms about a point, given in CSS pixels from the middle of the board.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  zoom(factor, x = 0, y = 0) {
    const [size, middleX, middleY] = [this.size, this.#x, this.#y];
    this.#zoom *= factor;
    this.layOut();
    const shift = devicePixelRatio * (1 / size - 1 / this.size);
    this.#x = middleX + x * shift;
    this.#y = middleY + y * shift;
    this.layOut();
  }

  /**
   * Moves the picture by this many CSS pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.#x -= (right * devicePixelRatio) / this.size;
    this.#y -= (down * devicePixelRatio) / this.size;
    this.layOut();
  }

  fit() {
    this.#zoom = 1;
    this.layOut();
  }
}
