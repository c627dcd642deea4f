// Which part of the picture the board shows, and how large.
//
// Places in the picture are in tiles, which on a live page are cells. Pixels are the screen's own unless they are called
// CSS pixels.

import { heightOf, include, middleOf, nothing, widthOf } from "./area.js";
import { board, clamp, stage } from "./dom.js";

/** @typedef {import("./area.js").Area} Area */
/** @typedef {import("./area.js").Point} Point */

/** Zooming in stops when a tile is this many CSS pixels wide, or at four times the picture's scale if that is more. */
const LARGEST_TILE = 64;
/** Zooming out stops when all of the picture is in view, or in endless space when a tile is this many pixels wide. */
const SMALLEST_TILE = 1 / 256;

export class Viewport {
  /** Pixels along a tile's side. From 1 up it is a whole number, so that all tiles are alike. */
  size = 1;
  /** The pixels from the picture's origin to the board's left and top. */
  left = 0;
  top = 0;
  /** How many times as large tiles are as when the area last fitted was all in view. */
  #zoom = 1;
  /** Whether the reader has chosen the middle since that fit. */
  #isAimed = false;
  #middle;
  #space;
  #fitted;
  #tile;
  #onChange;

  /**
   * @param {Area} space All that can be shown.
   * @param {Area} first What is shown at first.
   * @param {number} tile Fitting makes a tile no wider than this many CSS pixels.
   * @param {() => void} onChange
   */
  constructor(space, first, tile, onChange) {
    this.#space = space;
    this.#fitted = first;
    this.#middle = middleOf(first);
    this.#tile = tile;
    this.#onChange = onChange;
  }

  /** @returns {boolean} */
  get isZoomed() {
    return this.#zoom > 1;
  }

  /** @returns {Area} What the board shows, parts of tiles included. */
  get shown() {
    const { left, top, size } = this;
    return { left: left / size, top: top / size, right: (left + board.width) / size, bottom: (top + board.height) / size };
  }

  /**
   * @param {Point} pointer A place in the window, in CSS pixels.
   * @returns {Point} The tile there, which may lie beyond the picture.
   */
  tileAt(pointer) {
    const { left, top, width, height } = board.getBoundingClientRect();
    return {
      x: Math.floor((this.left + ((pointer.x - left) * board.width) / width) / this.size),
      y: Math.floor((this.top + ((pointer.y - top) * board.height) / height) / this.size),
    };
  }

  /** Gives the board one pixel for each of the screen's, since the browser would blur any other size. */
  layOut() {
    const room = stage.getBoundingClientRect();
    const [width, height] = [room.width, room.height].map((side) => Math.max(1, Math.floor(side * devicePixelRatio)));
    /** @type {(area: Area) => number} */
    const sizeToFit = (area) => Math.min(width / widthOf(area), height / heightOf(area));
    const fitted = Math.min(this.#tile * devicePixelRatio, sizeToFit(this.#fitted));
    const smallest = Math.min(fitted, Math.max(sizeToFit(this.#space), SMALLEST_TILE));
    const largest = Math.max(LARGEST_TILE, 4 * this.#tile) * devicePixelRatio;
    const size = clamp(fitted * this.#zoom, smallest, largest);
    this.#zoom = size / fitted;
    this.size = size < 1 ? size : Math.floor(size);

    const space = this.#space;
    const columns = clamp(Math.round(widthOf(space) * this.size), 1, width);
    const rows = clamp(Math.round(heightOf(space) * this.size), 1, height);
    if (board.width !== columns || board.height !== rows) Object.assign(board, { width: columns, height: rows });
    Object.assign(board.style, {
      left: `${Math.floor((width - columns) / 2) / devicePixelRatio}px`,
      top: `${Math.floor((height - rows) / 2) / devicePixelRatio}px`,
      width: `${columns / devicePixelRatio}px`,
      height: `${rows / devicePixelRatio}px`,
    });
    stage.classList.toggle("zoomed", this.isZoomed);

    const [halfWidth, halfHeight] = [columns, rows].map((pixels) => pixels / 2 / this.size);
    const x = clamp(this.#middle.x, space.left + halfWidth, space.right - halfWidth);
    const y = clamp(this.#middle.y, space.top + halfHeight, space.bottom - halfHeight);
    this.#middle = { x, y };
    this.left = Math.round((x - halfWidth) * this.size);
    this.top = Math.round((y - halfHeight) * this.size);
    this.#onChange();
  }

  /**
   * @param {number} factor
   * @param {Point} [middle] The place in the picture that is to be in the middle afterwards.
   */
  zoom(factor, middle = this.#middle) {
    this.#zoom *= factor;
    this.#middle = middle;
    this.layOut();
  }

  /**
   * Zooms so that the tile under a pointer stays there.
   * @param {number} factor
   * @param {Point} pointer A place in the window, in CSS pixels.
   */
  zoomAt(factor, pointer) {
    const centre = middleOf(board.getBoundingClientRect());
    const size = this.size;
    const { x, y } = this.#middle;
    this.zoom(factor);
    const shift = devicePixelRatio * (1 / size - 1 / this.size);
    this.#isAimed = true;
    this.zoom(1, { x: x + (pointer.x - centre.x) * shift, y: y + (pointer.y - centre.y) * shift });
  }

  /**
   * Doubles the zoom. Unless the reader has chosen where to look, it goes to where the live cells are.
   * @param {import("./board.js").Sight | undefined} sight
   */
  closeIn(sight) {
    this.zoom(2, sight && !this.#isAimed ? this.#aimAt(sight) : this.#middle);
  }

  /**
   * @param {import("./board.js").Sight} sight
   * @returns {Point} The middle of the live tiles, if they fit into half of the view. Otherwise it is the present
   *   middle, unless no live tile would be left around that, and then it is the nearest live tile.
   */
  #aimAt({ rows, left, top, span }) {
    const room = stage.getBoundingClientRect();
    const [width, height] = [room.width, room.height].map((side) => (side * devicePixelRatio) / this.size / 2);
    const middle = this.#middle;
    const live = nothing();
    let nearest = middle;
    // This distance is 1 at the edge of what would be in view.
    let least = Infinity;
    rows.forEach((row, index) => {
      const y = top + index * span;
      for (let column = 0; column < row.length; column++) {
        if (row[column] === 0) continue;
        const x = left + column * span;
        include(live, x, y, span);
        const distance = 2 * Math.max(Math.abs(x - middle.x) / width, Math.abs(y - middle.y) / height);
        if (distance >= least) continue;
        least = distance;
        nearest = { x: x + span / 2, y: y + span / 2 };
      }
    });
    if (least < Infinity && widthOf(live) <= width && heightOf(live) <= height) return middleOf(live);
    return least < 0.8 ? middle : nearest;
  }

  /**
   * Moves the picture by this many CSS pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    const tiles = devicePixelRatio / this.size;
    const before = this.#middle;
    this.zoom(1, { x: before.x - right * tiles, y: before.y - down * tiles });
    this.#isAimed ||= this.#middle.x !== before.x || this.#middle.y !== before.y;
  }

  /**
   * Pans as little as will bring all of a tile into view.
   * @param {Point} tile
   */
  reveal({ x, y }) {
    const { left, top, right, bottom } = this.shown;
    const pixels = this.size / devicePixelRatio;
    this.pan((clamp(x, left, right - 1) - x) * pixels, (clamp(y, top, bottom - 1) - y) * pixels);
  }

  /** @param {Area} area */
  fit(area) {
    this.#fitted = area;
    this.#zoom = 1;
    this.#isAimed = false;
    this.zoom(1, middleOf(area));
  }
}
