// The generation and the population, in the line of figures and in a caption.

import { element } from "./dom.js";

/** A number with more digits than this is rounded in the line of figures, which must never grow. */
const MOST_DIGITS = 12;

/**
 * @param {string} digits
 * @returns {string} The digits, or for a long number its first ones and its power of ten: 1.6069×10⁶⁰.
 */
function shortened(digits) {
  if (digits.length <= MOST_DIGITS) return digits;
  const power = String(digits.length - 1).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]);
  return `${digits[0]}.${digits.slice(1, 5)}×10${power}`;
}

/**
 * The numbers are given as text, because they may outgrow a number.
 * @param {string} generation
 * @param {string} population
 * @param {string} peak
 */
export function showFigures(generation, population, peak) {
  for (const [name, digits] of Object.entries({ generation, population })) {
    Object.assign(element(name, HTMLOutputElement), { textContent: shortened(digits), title: digits });
    for (const field of document.querySelectorAll(`#caption .${name}`)) field.textContent = digits;
  }
  element("peak", HTMLSpanElement).textContent = `(peak ${shortened(peak)})`;
}
