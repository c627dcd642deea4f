// One generation, from the rule's answers and the board's joins alone.
//
// Live cells along the joined edges are first copied to the points beyond the board that stand for them. Each cell then
// looks its 3x3 square up in a table. The copies vanish, since only cells on the board are given a next state.

import { include, nothing } from "../area.js";
import { SIDE, universe } from "./universe.js";

/** @typedef {import("./world.js").World} World */
/** @typedef {import("./world.js").Tile} Tile */

const TABLES = universe.tables.map((digits) => Uint8Array.from(digits, Number));
/** Where the half of a table starts that is for cells whose x + y is odd. */
const ODD_CELLS = 512;
/** The left and the middle column of a 3x3 square, as bits of an index into a table. */
const LEFT_COLUMNS = 0b011_011_011;

/** The next state, at twice the present one plus the table's answer. A cell that does not survive decays. */
const SUCCESSORS = Uint8Array.from({ length: 2 * universe.states }, (_, index) => {
  const state = index >> 1;
  if (state <= 1 && index & 1) return 1;
  return state === 0 ? 0 : (state + 1) % universe.states;
});

const STRIDE = SIDE + 2;
/** For the tile that is being stepped and the ring of cells around it, 1 where a cell is in state 1. */
const alive = new Uint8Array(STRIDE * STRIDE);

/** @param {World} world */
export function step(world) {
  const table = TABLES[Number(world.generation % 2n)];
  for (const join of universe.joins) copyAcross(world, join);
  if (table[0] === 1) coverBoard(world);
  // Tiles that are made here have no cells, so they need no neighbours of their own.
  for (const tile of Array.from(world.tiles)) makeNeighbors(world, tile);
  const stepped = Array.from(world.tiles, (tile) => ({ tile, next: stepTile(world, tile, table) }));
  for (const { tile, next } of stepped) {
    tile.next = tile.cells;
    tile.cells = next;
    const isShaded = shade(tile);
    if (tile.population === 0 && !isShaded) world.remove(tile);
  }
  world.generation++;
}

/**
 * @param {World} world
 * @param {number[]} stretch
 */
function copyAcross(world, [pointX, pointY, pointStepX, pointStepY, x, y, stepX, stepY, length]) {
  const line = nothing();
  include(line, x, y);
  include(line, x + stepX * (length - 1), y + stepY * (length - 1));
  for (const tile of world.within(line)) {
    const [firstByX, endByX] = indicesWithin(x - tile.left, stepX);
    const [firstByY, endByY] = indicesWithin(y - tile.top, stepY);
    const end = Math.min(length, endByX, endByY);
    for (let index = Math.max(0, firstByX, firstByY); index < end; index++) {
      const state = tile.cells[(y + stepY * index - tile.top) * SIDE + x + stepX * index - tile.left];
      if (state === 1) world.set(pointX + pointStepX * index, pointY + pointStepY * index, 1);
    }
  }
}

/**
 * @param {number} first A coordinate of a line's first cell, measured from a tile that the line's rectangle touches.
 * @param {number} change What each further cell adds to it: -1, 0 or 1.
 * @returns {[number, number]} The first cell of the line whose coordinate lies in the tile, and the first after those.
 */
function indicesWithin(first, change) {
  if (change === 0) return [0, Infinity];
  return change > 0 ? [-first, SIDE - first] : [first - SIDE + 1, first + 1];
}

/**
 * Makes all tiles of a finite board, for a rule under which cells are born with no live neighbour.
 * @param {World} world
 */
function coverBoard(world) {
  const { left, top, right, bottom } = universe.area;
  for (let y = Math.floor(top / SIDE) * SIDE; y < bottom; y += SIDE) {
    for (let x = Math.floor(left / SIDE) * SIDE; x < right; x += SIDE) world.make(x, y);
  }
}

/**
 * Makes the tiles that touch a live cell of this one, since cells may be born there.
 * @param {World} world
 * @param {Tile} tile
 */
function makeNeighbors(world, { cells, left, top }) {
  for (let down = -1; down <= 1; down++) {
    for (let across = -1; across <= 1; across++) {
      const x = left + across * SIDE;
      const y = top + down * SIDE;
      if (world.find(x, y)) continue;
      const first = (down > 0 ? SIDE * (SIDE - 1) : 0) + (across > 0 ? SIDE - 1 : 0);
      const count = across !== 0 && down !== 0 ? 1 : SIDE;
      const stride = across === 0 ? 1 : SIDE;
      let index = 0;
      while (index < count && cells[first + index * stride] !== 1) index++;
      if (index < count) world.make(x, y);
    }
  }
}

/**
 * Fills `alive` from a tile and the eight around it.
 * @param {World} world
 * @param {Tile} tile
 */
function gather(world, { left, top }) {
  alive.fill(0);
  for (let down = -SIDE; down <= SIDE; down += SIDE) {
    for (let across = -SIDE; across <= SIDE; across += SIDE) {
      const cells = world.find(left + across, top + down)?.cells;
      if (!cells) continue;
      // These coordinates are measured from the tile in the middle, and reach one cell beyond it.
      const firstX = Math.max(across, -1);
      const count = Math.min(across + SIDE, SIDE + 1) - firstX;
      for (let y = Math.max(down, -1); y < Math.min(down + SIDE, SIDE + 1); y++) {
        const from = (y - down) * SIDE + firstX - across;
        const to = (y + 1) * STRIDE + firstX + 1;
        for (let index = 0; index < count; index++) alive[to + index] = +(cells[from + index] === 1);
      }
    }
  }
}

/**
 * @param {World} world
 * @param {Tile} tile Its population becomes that of the next generation. Its cells stay, for its neighbours to read.
 * @param {Uint8Array} table
 * @returns {Uint8Array<ArrayBuffer>} The tile's next cells.
 */
function stepTile(world, tile, table) {
  gather(world, tile);
  const cells = tile.cells;
  const next = tile.next?.fill(0) ?? new Uint8Array(cells.length);
  const { left, top, right, bottom } = universe.area;
  // The `| 0` tells the browser that these are small whole numbers, which makes the loop several times as fast.
  const [firstX, firstY, endX, endY] = [left - tile.left, top - tile.top, right - tile.left, bottom - tile.top].map(
    (edge) => Math.max(0, Math.min(edge, SIDE)) | 0,
  );
  let population = 0;
  for (let y = firstY; y < endY; y++) {
    // The square slides along the row: it loses its left column, and gains a right one.
    let square = 0;
    let above = y * STRIDE + firstX;
    for (const end = above + 2; above < end; above++) square = (square >> 1) | rightColumn(above);
    let half = ((firstX + y) & 1) * ODD_CELLS;
    for (let at = y * SIDE + firstX, end = y * SIDE + endX; at < end; at++, above++) {
      square = ((square >> 1) & LEFT_COLUMNS) | rightColumn(above);
      const state = SUCCESSORS[2 * cells[at] + table[half | square]];
      next[at] = state;
      population += +(state !== 0);
      half ^= ODD_CELLS;
    }
  }
  tile.population = population;
  return next;
}

/**
 * @param {number} above The index in `alive` of the top one of three cells.
 * @returns {number} Those cells as the right column of a square.
 */
function rightColumn(above) {
  return (alive[above] << 2) | (alive[above + STRIDE] << 5) | (alive[above + 2 * STRIDE] << 8);
}

/**
 * Gives a tile's cells their next colours, if those tell of their past.
 * @param {Tile} tile
 * @returns {boolean} Whether any such colour is left, as that of a trail.
 */
function shade({ cells, shades }) {
  if (!shades || !universe.shades) return false;
  const [ofDead, ofLive] = universe.shades;
  let any = 0;
  for (let at = 0; at < cells.length; at++) {
    shades[at] = (cells[at] === 0 ? ofDead : ofLive)[shades[at]];
    any |= shades[at];
  }
  return any !== 0;
}
