// Points and rectangles.

/** @typedef {{x: number, y: number}} Point */

/**
 * A rectangle. Its right and its bottom are the first column and the first row beyond it.
 * @typedef {{left: number, top: number, right: number, bottom: number}} Area
 */

/** @type {(area: Area) => number} */
export const widthOf = (area) => area.right - area.left;

/** @type {(area: Area) => number} */
export const heightOf = (area) => area.bottom - area.top;

/** @type {(area: Area) => Point} */
export const middleOf = (area) => ({ x: (area.left + area.right) / 2, y: (area.top + area.bottom) / 2 });

/** @type {(area: Area, point: Point) => boolean} */
export const contains = (area, { x, y }) => x >= area.left && x < area.right && y >= area.top && y < area.bottom;

/**
 * @param {Point} middle
 * @param {number} width
 * @param {number} height
 * @returns {Area} Whole cells about that middle.
 */
export function around(middle, width, height) {
  const left = Math.round(middle.x - width / 2);
  const top = Math.round(middle.y - height / 2);
  return { left, top, right: left + width, bottom: top + height };
}

/**
 * @param {Area} one
 * @param {Area} other
 * @returns {Area} What both have. If that is nothing, its width or its height is not positive.
 */
export function overlap(one, other) {
  return {
    left: Math.max(one.left, other.left),
    top: Math.max(one.top, other.top),
    right: Math.min(one.right, other.right),
    bottom: Math.min(one.bottom, other.bottom),
  };
}

/** @returns {Area} An area of no cells, for `include` to enlarge. */
export function nothing() {
  return { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
}

/**
 * Enlarges an area so that it holds a square.
 * @param {Area} area
 * @param {number} left
 * @param {number} top
 * @param {number} side
 */
export function include(area, left, top, side = 1) {
  area.left = Math.min(area.left, left);
  area.top = Math.min(area.top, top);
  area.right = Math.max(area.right, left + side);
  area.bottom = Math.max(area.bottom, top + side);
}
