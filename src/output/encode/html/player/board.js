// Draws a frame's cells.

import { channelsOf, color, paletteColors } from "./colors.js";
import { board, clamp, pen } from "./dom.js";

/**
 * The tiles in view, as indices into the palette. Whatever they do not cover is dead.
 * @typedef {object} Sight
 * @property {Uint8Array[]} rows
 * @property {number} left Where the first tile lies, in the viewport's units.
 * @property {number} top
 * @property {number} span How many of those units lie along a tile's side.
 */

/**
 * The same tiles as they lie on the board.
 * @typedef {object} Placed
 * @property {Uint8Array[]} rows
 * @property {number} x The pixel at which the first tile starts.
 * @property {number} y
 * @property {number} size Pixels along a tile's side.
 */

/**
 * @typedef {object} Style
 * @property {boolean} hasGrid
 * @property {boolean} [isShaded] Whether a tile's colour tells how many cells in it live.
 * @property {boolean} [isFigure] Whether the tiles are the pixels of a figure, and not cells.
 */

/** A pixel in which any tile lives is at least this far from the dead colour towards that of its tiles. */
const FAINTEST_PIXEL = 0.4;
/** While few tiles live, those smaller than TINY_TILE are marked with a dot of the size DOT. Both are in CSS pixels. */
const [TINY_TILE, DOT] = [1.5, 3];
/** The dots fade out as the live tiles near this share of the board's CSS pixels. */
const CROWDED = 0.02;

const scratch = document.createElement("canvas");

/**
 * @param {Placed} tiles
 * @param {Uint8ClampedArray} channels
 */
function drawEnlarged({ rows, x, y, size }, channels) {
  const image = new ImageData(rows[0].length, rows.length);
  const [pixels, palette] = [new Uint32Array(image.data.buffer), new Uint32Array(channels.buffer)];
  let at = 0;
  for (const row of rows) for (let column = 0; column < row.length; column++) pixels[at++] = palette[row[column]];
  pen(Object.assign(scratch, { width: image.width, height: image.height })).putImageData(image, 0, 0);
  const context = pen(board);
  context.imageSmoothingEnabled = false;
  context.drawImage(scratch, x, y, image.width * size, image.height * size);
}

/**
 * Gives each pixel the mean colour of its live tiles. Scaling by the browser would drop lone ones.
 * @param {Placed} tiles
 * @param {Uint8ClampedArray} channels
 */
function drawReduced({ rows, x, y, size }, channels) {
  const { width, height } = board;
  const image = new ImageData(width, height);
  const data = image.data;
  new Uint32Array(data.buffer).fill(new Uint32Array(channels.buffer)[0]);
  const pixelOf = Int32Array.from(rows[0], (_, column) => 4 * clamp(Math.floor(x + (column + 0.5) * size), 0, width - 1));
  const lineOf = rows.map((_, row) => clamp(Math.floor(y + (row + 0.5) * size), 0, height - 1));
  const [sums, counts] = [new Uint32Array(4 * width), new Uint32Array(4 * width)];
  // Pixels hold unequal numbers of tiles, which must not show as a pattern.
  const columnsIn = new Uint32Array(4 * width);
  for (const at of pixelOf) columnsIn[at]++;
  let rowsIn = 0;
  rows.forEach((row, index) => {
    rowsIn++;
    for (let column = 0; column < row.length; column++) {
      if (row[column] === 0) continue;
      counts[pixelOf[column]]++;
      for (let channel = 0; channel < 4; channel++) sums[pixelOf[column] + channel] += channels[4 * row[column] + channel];
    }
    if (lineOf[index + 1] === lineOf[index]) return;
    for (let at = 0; at < sums.length; at += 4) {
      if (counts[at] === 0) continue;
      const part = FAINTEST_PIXEL + ((1 - FAINTEST_PIXEL) * counts[at]) / (columnsIn[at] * rowsIn);
      for (let channel = 0; channel < 4; channel++) {
        const mean = sums[at + channel] / counts[at];
        data[4 * width * lineOf[index] + at + channel] = channels[channel] + part * (mean - channels[channel]);
      }
    }
    sums.fill(0);
    counts.fill(0);
    rowsIn = 0;
  });
  pen(board).putImageData(image, 0, 0);
}

/**
 * Marks tiny tiles with dots, because a lone pixel is easy to miss on a large board.
 * @param {Placed} tiles
 * @param {string[]} colors
 */
function drawDots({ rows, x, y, size }, colors) {
  const most = (CROWDED * board.width * board.height) / devicePixelRatio ** 2;
  const dots = [];
  for (let row = 0; row < rows.length && dots.length < most; row++) {
    const tiles = rows[row];
    for (let column = 0; column < tiles.length; column++) if (tiles[column] !== 0) dots.push([column, row, tiles[column]]);
  }
  if (dots.length >= most) return;
  const context = pen(board);
  const side = Math.round(DOT * devicePixelRatio);
  context.globalAlpha = 1 - dots.length / most;
  for (const [column, row, index] of dots) {
    context.fillStyle = colors[index];
    const [left, top] = [x + (column + 0.5) * size - side / 2, y + (row + 0.5) * size - side / 2];
    context.fillRect(Math.round(left), Math.round(top), side, side);
  }
  context.globalAlpha = 1;
}

/** @param {Placed} tiles */
function drawGrid({ x, y, size }) {
  // A line needs a pixel, and so does the cell beside it.
  if (size < 2) return;
  const context = pen(board);
  const line = clamp(Math.floor(size / 4), 1, Math.round(devicePixelRatio));
  context.fillStyle = color("grid");
  for (let at = x % size; at - line < board.width; at += size) context.fillRect(at - line, 0, line, board.height);
  for (let at = y % size; at - line < board.height; at += size) context.fillRect(0, at - line, board.width, line);
}

/**
 * @param {Sight} sight
 * @param {import("./viewport.js").Viewport} viewport
 * @param {Style} style
 */
export function drawBoard({ rows, left, top, span }, viewport, { hasGrid, isShaded, isFigure }) {
  const size = span * viewport.size;
  const corner = [left * viewport.size - viewport.left, top * viewport.size - viewport.top];
  const [x, y] = size < 1 ? corner : corner.map(Math.round);
  const tiles = { rows, x, y, size };
  const colors = paletteColors();
  const context = pen(board);
  context.clearRect(0, 0, board.width, board.height);
  context.fillStyle = colors[0];
  context.fillRect(0, 0, board.width, board.height);
  if (rows[0]?.length) (size < 1 ? drawReduced : drawEnlarged)(tiles, channelsOf(colors));
  if (hasGrid) drawGrid(tiles);
  if (!isFigure && size < TINY_TILE * devicePixelRatio) drawDots(tiles, isShaded ? colors.fill(color("alive")) : colors);
}
