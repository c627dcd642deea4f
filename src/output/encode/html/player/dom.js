// Typed access to the page.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D}
 */
export function pen(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

export const board = element("board", HTMLCanvasElement);
/** The room that the board may take. */
export const stage = element("stage", HTMLDivElement);

/** How many colours the palette has. */
export const colorCount = Number(document.body.dataset.colors);

/** @returns {any} What the page's writer tells the player. Each kind of page declares its shape. */
export function readSettings() {
  return JSON.parse(element("settings", HTMLScriptElement).text);
}
