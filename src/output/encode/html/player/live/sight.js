// The cells in view, as rows for the board to draw.

import { heightOf, include, nothing, overlap, widthOf } from "../area.js";
import { SIDE } from "./universe.js";

/** Cells that are far smaller than pixels are merged until the rows have about this many entries at most. */
const MOST_ENTRIES = 1 << 20;

/**
 * @param {import("./world.js").World} world
 * @param {import("../viewport.js").Viewport} viewport
 * @returns {import("../board.js").Sight}
 */
export function sightOf(world, { shown, size }) {
  const tiles = world.within(shown);
  if (tiles.length === 0) return { rows: [], left: Math.floor(shown.left), top: Math.floor(shown.top), span: 1 };
  const covered = nothing();
  for (const tile of tiles) include(covered, tile.left, tile.top, SIDE);
  const area = overlap(covered, shown);
  let span = 1;
  while (2 * span * size <= 1 && (widthOf(area) / span + 1) * (heightOf(area) / span + 1) > MOST_ENTRIES) span *= 2;

  const [left, top] = [area.left, area.top].map((edge) => Math.floor(edge / span) * span);
  const width = Math.ceil((area.right - left) / span);
  const height = Math.ceil((area.bottom - top) / span);
  const entries = new Uint8Array(width * height);
  // A span and a tile's side are both powers of two, so a tile either starts an entry or lies within one.
  const shift = Math.log2(Math.min(span, SIDE)) | 0;
  for (const tile of tiles) {
    const colors = tile.shades ?? tile.cells;
    const firstColumn = Math.floor((tile.left - left) / span) | 0;
    const firstRow = Math.floor((tile.top - top) / span) | 0;
    const firstX = Math.max(0, -firstColumn << shift);
    const endX = Math.min(SIDE, (width - firstColumn) << shift);
    for (let y = Math.max(0, -firstRow << shift); y < Math.min(SIDE, (height - firstRow) << shift); y++) {
      const start = (firstRow + (y >> shift)) * width + firstColumn;
      for (let x = firstX; x < endX; x++) {
        // Of cells that share an entry, one that lives shows.
        const color = colors[y * SIDE + x];
        if (color !== 0) entries[start + (x >> shift)] = color;
      }
    }
  }
  const rows = Array.from({ length: height }, (_, row) => entries.subarray(row * width, (row + 1) * width));
  return { rows, left, top, span };
}
