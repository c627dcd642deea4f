// Where the controls go, and keeping up with the window's size.

import { heightOf, widthOf } from "./area.js";
import { stage } from "./dom.js";

/** In a window of up to this many CSS pixels' height, controls below the picture would leave it little room. */
const LOW_WINDOW = 520;

/**
 * @param {import("./area.js").Area} picture What is shown at first. The narrower it is, the sooner the controls fit
 *   beside it.
 * @param {() => void} onResize
 */
export function watchLayout(picture, onResize) {
  const besideFrom = widthOf(picture) < 1.3 * heightOf(picture) ? 1.4 : 1.7;
  const arrange = () => {
    stage.parentElement?.classList.toggle("beside", innerHeight <= LOW_WINDOW && innerWidth >= besideFrom * innerHeight);
    onResize();
  };
  new ResizeObserver(onResize).observe(stage);
  // The pixel ratio may change while the stage keeps its size.
  window.addEventListener("resize", arrange);
  arrange();
}
