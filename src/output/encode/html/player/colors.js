// The colours, which come from CSS variables. They are read each time, so that an edit of the variables shows.

import { colorCount, pen } from "./dom.js";

const swatches = Object.assign(document.createElement("canvas"), { width: colorCount, height: 1 });
const pageStyle = getComputedStyle(document.body);

/**
 * @param {string} name
 * @returns {string}
 */
export function color(name) {
  return pageStyle.getPropertyValue(`--${name}`);
}

/** @returns {string[]} The colour of each index into the palette. */
export function paletteColors() {
  return Array.from({ length: colorCount }, (_, index) => color(`color-${index}`));
}

/**
 * Finds the channels of colours by drawing them, so that the browser parses any spelling that CSS allows.
 * @param {string[]} colors
 * @returns {Uint8ClampedArray} Red, green, blue and alpha of each.
 */
export function channelsOf(colors) {
  const context = swatches.getContext("2d", { willReadFrequently: true }) ?? pen(swatches);
  context.clearRect(0, 0, colors.length, 1);
  colors.forEach((style, index) => {
    context.fillStyle = style;
    context.fillRect(index, 0, 1, 1);
  });
  return context.getImageData(0, 0, colors.length, 1).data;
}

/** Tells the style whether dead cells are dark or light, so that text and lines stand out from them. */
function chooseScheme() {
  const [red, green, blue] = channelsOf([color("dead")]);
  const scheme = 0.299 * red + 0.587 * green + 0.114 * blue < 255 / 2 ? "dark" : "light";
  document.documentElement.dataset.scheme = scheme;
}

/** @param {() => void} onEdit Called when the variables may have been edited. */
export function watchColors(onEdit) {
  const edits = new MutationObserver(() => {
    chooseScheme();
    onEdit();
  });
  edits.observe(document.documentElement, { attributeFilter: ["style", "class"] });
  edits.observe(document.head, { subtree: true, childList: true, characterData: true });
  chooseScheme();
}
