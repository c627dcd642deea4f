// What all frames of a recording share. mod.rs writes it.

import { readSettings } from "../dom.js";

/**
 * @typedef {object} Picture
 * @property {number} tile The pixels along a tile's side, at the scale that the picture was made for.
 * @property {number} columns
 * @property {number} rows
 * @property {boolean} hasGrid
 * @property {boolean} isShaded
 * @property {boolean} isFigure
 * @property {number} delay The milliseconds that a frame lasts.
 * @property {[number, number]} hold How much longer the first and the last frame last.
 */

/** @type {Picture} */
export const picture = readSettings();
