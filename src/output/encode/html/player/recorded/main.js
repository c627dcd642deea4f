// Joins the player's parts, and keeps the page in step with them.

import { drawBoard } from "../board.js";
import { watchColors } from "../colors.js";
import { bindControls } from "../controls.js";
import { board, element } from "../dom.js";
import { showFigures } from "../figures.js";
import { bindGestures } from "../gestures.js";
import { watchLayout } from "../layout.js";
import { Plot } from "../plot.js";
import { Viewport } from "../viewport.js";
import { picture } from "./picture.js";
import { Playback } from "./playback.js";
import { Recording } from "./recording.js";
import { bindTimeline, scrubber } from "./timeline.js";

const whole = { left: 0, top: 0, right: picture.columns, bottom: picture.rows };
const recording = new Recording();
const playback = new Playback(recording, update);
const viewport = new Viewport(whole, whole, picture.tile, update);
const plot = new Plot();
const statusLine = element("status", HTMLParagraphElement);

/** @type {import("../board.js").Sight | undefined} */
let sight;
let isDrawing = false;
let isStale = false;

/** Reading a frame may take a while. Changes that come meanwhile are drawn together. */
async function update() {
  isStale = true;
  if (isDrawing || recording.last < 0) return;
  isDrawing = true;
  board.ariaBusy = "true";
  try {
    while (isStale) {
      isStale = false;
      show(await recording.read(playback.frame));
    }
  } catch (error) {
    report(error);
  }
  isDrawing = false;
  board.ariaBusy = "false";
}

/** @param {import("./recording.js").Frame} frame */
function show({ index, generation, population, cells }) {
  showFigures(generation, population, recording.peak);
  scrubber.value = String(playback.frame);
  scrubber.ariaValueText = `generation ${generation}`;
  sight = cells.sight(viewport);
  drawBoard(sight, viewport, picture);
  plot.draw(index);
}

/** @param {unknown} error */
function report(error) {
  statusLine.textContent = `Not all frames can be read: ${error instanceof Error ? error.message : error}`;
}

function layOut() {
  scrubber.max = String(Math.max(0, recording.last));
  plot.layOut(recording.populations);
  viewport.layOut();
}

let framesLaidOut = 0;

function showProgress() {
  const frames = recording.last + 1;
  statusLine.textContent = `Loading… ${frames} frames`;
  // Tracing the plot again for every block would take quadratic time.
  if (frames < 1.5 * framesLaidOut) return;
  framesLaidOut = frames;
  layOut();
}

const buttons = {
  start: () => playback.start(),
  back: () => playback.step(-1),
  step: () => playback.step(1),
  "zoom-in": () => viewport.closeIn(sight),
  fit: () => viewport.fit(whole),
};
bindControls(playback.clock, viewport, buttons, {
  arrowleft: buttons.back,
  arrowright: buttons.step,
  home: () => playback.stopAt(0),
  end: () => playback.stopAt(Infinity),
});
bindTimeline(playback, plot);
bindGestures(viewport);
watchLayout(whole, layOut);
watchColors(update);

try {
  await recording.load(showProgress);
  statusLine.textContent = "";
} catch (error) {
  report(error);
}
layOut();
