// Zooming, panning and drawing with a mouse, a touchpad or fingers.
//
// On a page that can be drawn on, one finger or the main button draws. Two fingers, another button, or a drag with Shift
// held always pan, so no gesture does both.

import { stage } from "./dom.js";

/**
 * What draws.
 * @typedef {object} Tool
 * @property {boolean} isDrawing Whether a pointer draws at all, and does not pan.
 * @property {(pointer: PointerEvent) => void} press
 * @property {(pointer: PointerEvent) => void} drag
 * @property {() => void} lift Ends a stroke and keeps it.
 * @property {() => void} takeBack Ends a stroke that was not meant.
 * @property {(pointer?: PointerEvent) => void} hover
 */

/** The pixels of scrolling that double the zoom. */
const WHEEL_DOUBLING = 200;
/** The pixels in a line and in a page, for a wheel that counts in those. */
const WHEEL_UNITS = [1, 32, 400];
/** A stroke that has not left this many CSS pixels behind when a second finger lands was only the start of a pinch. */
const SHORTEST_STROKE = 24;

/**
 * @param {import("./viewport.js").Viewport} viewport
 * @param {Tool} [tool]
 */
export function bindGestures(viewport, tool) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @type {{from: PointerEvent, reach: number} | undefined} */
  let stroke;

  const interruptStroke = () => {
    if (stroke && stroke.reach < SHORTEST_STROKE) tool?.takeBack();
    else if (stroke) tool?.lift();
    stroke = undefined;
  };
  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 && !tool) return;
    // A first pointer shows that no other is down, even if the browser never reported its end.
    if (event.isPrimary) pointers.clear();
    interruptStroke();
    pointers.set(event.pointerId, event);
    stage.setPointerCapture(event.pointerId);
    if (!tool?.isDrawing || pointers.size > 1 || event.button !== 0 || event.shiftKey) return;
    stroke = { from: event, reach: 0 };
    tool.press(event);
  });
  stage.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return tool?.hover(event);
    pointers.set(event.pointerId, event);
    if (stroke) {
      stroke.reach = Math.max(stroke.reach, Math.hypot(event.x - stroke.from.x, event.y - stroke.from.y));
      return tool?.drag(event);
    }
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (!other) return viewport.pan(event.x - before.x, event.y - before.y);
    const [was, is] = [before, event].map(({ x, y }) => Math.max(1, Math.hypot(x - other.x, y - other.y)));
    viewport.pan((event.x - before.x) / 2, (event.y - before.y) / 2);
    viewport.zoomAt(is / was, { x: (event.x + other.x) / 2, y: (event.y + other.y) / 2 });
  });
  stage.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || !stroke) return;
    stroke = undefined;
    tool?.lift();
  });
  stage.addEventListener("pointercancel", (event) => {
    if (pointers.delete(event.pointerId)) interruptStroke();
  });
  stage.addEventListener("pointerleave", () => tool?.hover());
  stage.addEventListener("dblclick", (event) => {
    if (!tool?.isDrawing) viewport.zoomAt(event.shiftKey ? 0.5 : 2, event);
  });
  if (tool) stage.addEventListener("contextmenu", (event) => event.preventDefault());

  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    // A reader who scrolls down an article must get past a page that is embedded in it.
    const isPassing = window.top !== window && !document.hasFocus() && event.deltaY >= 0 && !viewport.isZoomed;
    if (isPassing && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    // A zoom under a stroke would draw a line to wherever the pointer then is.
    if (!stroke) viewport.zoomAt(2 ** ((-event.deltaY * WHEEL_UNITS[event.deltaMode]) / WHEEL_DOUBLING), event);
  };
  stage.addEventListener("wheel", onWheel, { passive: false });
}
