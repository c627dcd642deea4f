// The cells of a live page. They are kept in square tiles, and only tiles that have any exist, so a board of any size
// and endless space cost as much as the cells in them.

import { heightOf, include, nothing, widthOf } from "../area.js";
import { SIDE, universe } from "./universe.js";

/** @typedef {import("../area.js").Area} Area */

export class Tile {
  /** The states, row by row. */
  cells = new Uint8Array(SIDE * SIDE);
  /** The cells' colours, if those are not just their states. */
  shades = universe.shades && new Uint8Array(SIDE * SIDE);
  /** @type {Uint8Array<ArrayBuffer> | undefined} Where a step puts the next generation. */
  next;
  population = 0;

  /**
   * @param {number} left The place of the first cell.
   * @param {number} top
   */
  constructor(left, top) {
    this.left = left;
    this.top = top;
  }
}

export class World {
  /** @type {Set<Tile>} */
  tiles = new Set();
  /** @type {Map<number, Map<number, Tile>>} The tiles by their rows and columns. */
  #rows = new Map();

  /** @param {bigint} generation */
  constructor(generation) {
    this.generation = generation;
  }

  /** @returns {number} */
  get population() {
    let population = 0;
    for (const tile of this.tiles) population += tile.population;
    return population;
  }

  /** @returns {boolean} Whether there are more tiles than the page runs. */
  get isTooLarge() {
    return this.tiles.size > universe.maxTiles;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Tile | undefined} The tile that holds this cell.
   */
  find(x, y) {
    return this.#rows.get(Math.floor(y / SIDE))?.get(Math.floor(x / SIDE));
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Tile} The tile that holds this cell, which is made if there is none.
   */
  make(x, y) {
    const found = this.find(x, y);
    if (found) return found;
    const column = Math.floor(x / SIDE);
    const row = Math.floor(y / SIDE);
    const tile = new Tile(column * SIDE, row * SIDE);
    this.#rows.set(row, (this.#rows.get(row) ?? new Map()).set(column, tile));
    this.tiles.add(tile);
    return tile;
  }

  /** @param {Tile} tile */
  remove(tile) {
    const row = this.#rows.get(tile.top / SIDE);
    row?.delete(tile.left / SIDE);
    if (row?.size === 0) this.#rows.delete(tile.top / SIDE);
    this.tiles.delete(tile);
  }

  /**
   * @param {Area} area
   * @returns {Tile[]} The tiles that reach into the area. The time is bounded by both its size and their number.
   */
  within(area) {
    const { left, top, right, bottom } = area;
    if ((widthOf(area) / SIDE + 1) * (heightOf(area) / SIDE + 1) > this.tiles.size) {
      return [...this.tiles].filter(
        (tile) => tile.left < right && tile.left + SIDE > left && tile.top < bottom && tile.top + SIDE > top,
      );
    }
    const found = [];
    for (let y = Math.floor(top / SIDE) * SIDE; y < bottom; y += SIDE) {
      for (let x = Math.floor(left / SIDE) * SIDE; x < right; x += SIDE) {
        const tile = this.find(x, y);
        if (tile) found.push(tile);
      }
    }
    return found;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {number}
   */
  get(x, y) {
    const tile = this.find(x, y);
    return tile ? tile.cells[(y - tile.top) * SIDE + x - tile.left] : 0;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} state
   */
  set(x, y, state) {
    const tile = state === 0 ? this.find(x, y) : this.make(x, y);
    if (!tile) return;
    const at = (y - tile.top) * SIDE + x - tile.left;
    tile.population += Number(state !== 0) - Number(tile.cells[at] !== 0);
    tile.cells[at] = state;
    if (tile.shades) tile.shades[at] = Number(state !== 0);
    else if (tile.population === 0) this.remove(tile);
  }

  /** @returns {Area | undefined} The smallest area that holds all cells that are not dead, if there are any. */
  bounds() {
    const bounds = nothing();
    for (const { cells, left, top } of this.tiles) {
      const isInside =
        left >= bounds.left && top >= bounds.top && left + SIDE <= bounds.right && top + SIDE <= bounds.bottom;
      for (let at = 0; at < cells.length && !isInside; at++) {
        if (cells[at] !== 0) include(bounds, left + (at % SIDE), top + Math.floor(at / SIDE));
      }
    }
    return widthOf(bounds) > 0 ? bounds : undefined;
  }

  /** @returns {World} */
  copy() {
    const copy = new World(this.generation);
    for (const { left, top, cells, shades, population } of this.tiles) {
      const tile = Object.assign(copy.make(left, top), { population });
      tile.cells.set(cells);
      if (shades) tile.shades?.set(shades);
    }
    return copy;
  }
}
