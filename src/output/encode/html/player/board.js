// Draws a frame's cells.

import { board, clamp, color, pen, picture } from "./dom.js";

/**
 * The tiles in view.
 * @typedef {object} Sight
 * @property {Uint8Array[]} rows
 * @property {number} x Where the first tile in view lies on the board.
 * @property {number} y
 * @property {number} size Pixels along a tile's side.
 */

/** A pixel in which any tile lives is at least this far from the dead colour towards that of its tiles. */
const FAINTEST_PIXEL = 0.4;
/** While few tiles live, those smaller than TINY_TILE are marked with a dot of the size DOT. Both are in CSS pixels. */
const [TINY_TILE, DOT] = [1.5, 3];
/** The dots fade out as the live tiles near this share of the board's CSS pixels. */
const CROWDED = 0.02;

const scratch = document.createElement("canvas");
const swatches = Object.assign(document.createElement("canvas"), { width: picture.colors, height: 1 });

/**
 * Finds the channels of colours by drawing them, so that the browser parses any spelling that CSS allows.
 * @param {string[]} colors
 * @returns {Uint8ClampedArray} Red, green, blue and alpha of each.
 */
function channelsOf(colors) {
  const context = swatches.getContext("2d", { willReadFrequently: true }) ?? pen(swatches);
  context.clearRect(0, 0, colors.length, 1);
  colors.forEach((style, index) => {
    context.fillStyle = style;
    context.fillRect(index, 0, 1, 1);
  });
  return context.getImageData(0, 0, colors.length, 1).data;
}

/**
 * @param {import("./difference.js").Decoder} cells
 * @param {import("./viewport.js").Viewport} viewport
 * @returns {Sight}
 */
function sightOf(cells, { size, left, top }) {
  const x = left + Math.round((cells.left * size) / picture.tile);
  const y = top + Math.round((cells.top * size) / picture.tile);
  const rowCount = picture.rows + cells.columns - picture.columns;
  // The board's size is rounded, which must not cut off the last tiles.
  const [from, to] = [Math.floor(x / size), Math.min(Math.ceil((x + board.width + 1) / size), cells.columns)];
  const [first, end] = [Math.floor(y / size), Math.min(Math.ceil((y + board.height + 1) / size), rowCount)];
  const rows = [];
  for (let row = first; row < end; row++) {
    rows.push(cells.tiles.subarray(row * cells.columns + from, row * cells.columns + to));
  }
  return { rows, x: from * size - x, y: first * size - y, size };
}

/**
 * @param {Sight} sight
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
 * @param {Sight} sight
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
 * @param {Sight} sight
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
  const [context, side, alive] = [pen(board), Math.round(DOT * devicePixelRatio), color("alive")];
  context.globalAlpha = 1 - dots.length / most;
  for (const [column, row, index] of dots) {
    context.fillStyle = picture.isShaded ? alive : colors[index];
    const [left, top] = [x + (column + 0.5) * size - side / 2, y + (row + 0.5) * size - side / 2];
    context.fillRect(Math.round(left), Math.round(top), side, side);
  }
  context.globalAlpha = 1;
}

/** @param {Sight} sight */
function drawGrid({ x, y, size }) {
  // Lines would hide tiles that have been shrunk this far.
  if (size < Math.min(4, picture.tile)) return;
  const [context, line] = [pen(board), clamp(Math.floor(size / 4), 1, Math.round(devicePixelRatio))];
  context.fillStyle = color("grid");
  for (let at = x + size; at - line < board.width; at += size) context.fillRect(Math.round(at) - line, 0, line, board.height);
  for (let at = y + size; at - line < board.height; at += size) context.fillRect(0, Math.round(at) - line, board.width, line);
}

/**
 * @param {import("./difference.js").Decoder} cells
 * @param {import("./viewport.js").Viewport} viewport
 */
export function drawBoard(cells, viewport) {
  const colors = Array.from({ length: picture.colors }, (_, index) => color(`color-${index}`));
  const sight = sightOf(cells, viewport);
  pen(board).clearRect(0, 0, board.width, board.height);
  (sight.size < 1 ? drawReduced : drawEnlarged)(sight, channelsOf(colors));
  if (picture.hasGrid) drawGrid(sight);
  if (!picture.isFigure && sight.size < TINY_TILE * devicePixelRatio) drawDots(sight, colors);
}
