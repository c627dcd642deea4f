// Decodes the frames of a block. difference.rs describes the format.

import { colorCount } from "../dom.js";
import { picture } from "./picture.js";

export class Decoder {
  /** The frame that `tiles` holds, counted within the block. */
  frame = -1;
  tiles = new Uint8Array();
  columns = 0;
  /** The pixels cut off the left and the top by a camera that is between cells. */
  left = 0;
  top = 0;
  /** @type {Uint8Array} */
  #bytes = new Uint8Array();
  #at = 0;

  /**
   * @param {Uint8Array} bytes An inflated block.
   * @param {number} frame
   */
  seek(bytes, frame) {
    if (bytes !== this.#bytes || frame < this.frame) {
      this.#bytes = bytes;
      this.#at = 0;
      this.frame = -1;
      this.tiles.fill(0);
    }
    for (; this.frame < frame; this.frame++) this.#advance();
  }

  /**
   * @param {import("../viewport.js").Viewport} viewport
   * @returns {import("../board.js").Sight} The tiles in view.
   */
  sight({ size, shown }) {
    // The camera's offset is rounded to pixels of the screen, so that the tiles stay sharp.
    const [offsetX, offsetY] = [this.left, this.top].map((pixels) => Math.round((pixels * size) / picture.tile) / size);
    const rowCount = picture.rows + this.columns - picture.columns;
    // The board's size is rounded, which must not cut off the last tiles.
    const from = Math.max(0, Math.floor(shown.left + offsetX));
    const to = Math.min(Math.ceil(shown.right + offsetX + 1 / size), this.columns);
    const first = Math.max(0, Math.floor(shown.top + offsetY));
    const end = Math.min(Math.ceil(shown.bottom + offsetY + 1 / size), rowCount);
    const rows = [];
    for (let row = first; row < end; row++) {
      rows.push(this.tiles.subarray(row * this.columns + from, row * this.columns + to));
    }
    return { rows, left: from - offsetX, top: first - offsetY, span: 1 };
  }

  /** @returns {number} */
  #number() {
    let number = 0;
    for (let place = 1; ; place *= 128) {
      const byte = this.#bytes[this.#at++];
      number += (byte & 127) * place;
      if (!(byte & 128)) return number;
    }
  }

  #advance() {
    this.columns = this.#number();
    this.left = this.#number();
    this.top = this.#number();
    if (this.tiles.length === 0) {
      const rows = picture.rows + this.columns - picture.columns;
      this.tiles = new Uint8Array(4 * Math.ceil((this.columns * rows) / 4));
    }
    this.#predict(Uint8Array.from({ length: colorCount }, (_, index) => index && this.#number()));
    const tiles = this.tiles;
    const values = 2 ** Math.ceil(Math.log2(colorCount)) - 1;
    for (let at = 0, distance = this.#number(); distance > 0; distance = this.#number()) {
      at += distance - 1;
      const span = this.#number();
      const value = (span % values) + 1;
      for (const end = at + Math.floor(span / values) + 1; at < end; at++) tiles[at] ^= value;
    }
  }

  /** @param {Uint8Array} successors */
  #predict(successors) {
    if (successors.every((next, index) => next === index)) return;
    const tiles = this.tiles;
    // Most tiles are dead and stay so, and are skipped four at a time.
    const words = new Uint32Array(tiles.buffer);
    for (let word = 0; word < words.length; word++) {
      if (words[word] === 0) continue;
      for (let at = 4 * word; at < 4 * word + 4; at++) tiles[at] = successors[tiles[at]];
    }
  }
}
