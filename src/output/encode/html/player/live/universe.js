// The rule, the board and the other settings of a live page. live/mod.rs writes them.

import { readSettings } from "../dom.js";

/**
 * Places are measured from the origin.
 * @typedef {object} Universe
 * @property {number} states
 * @property {[string, string]} tables The rule's answers, as answers.rs describes them.
 * @property {import("../area.js").Area} area The board. An endless side is merely very long.
 * @property {number[][]} joins The stretches that joins.rs describes.
 * @property {[string, string]} origin Its coordinates in pattern files, which may be too large for numbers.
 * @property {number} tileSide
 * @property {number} maxTiles
 * @property {[number[], number[]] | null} shades The colour that follows each colour in a dead and in a live cell, or
 *   null if cells have the colours of their states.
 * @property {boolean} hasGrid
 * @property {number} delay The milliseconds that a generation lasts.
 * @property {import("../area.js").Area | null} view What is shown at first, if the author chose that.
 * @property {number} margin
 * @property {[string, [string, string][]][]} library Groups of patterns by their rules' names. A pattern is its name and
 *   the body of its RLE.
 */

/** @type {Universe} */
export const universe = readSettings();

/** The cells along a tile's side. */
export const SIDE = universe.tileSide;
