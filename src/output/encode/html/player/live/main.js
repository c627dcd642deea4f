// Joins the parts of a live page, and keeps the page in step with them.

import { around, heightOf, middleOf, overlap, widthOf } from "../area.js";
import { drawBoard } from "../board.js";
import { Clock } from "../clock.js";
import { watchColors } from "../colors.js";
import { bindControls } from "../controls.js";
import { board, element, stage } from "../dom.js";
import { showFigures } from "../figures.js";
import { bindGestures } from "../gestures.js";
import { watchLayout } from "../layout.js";
import { Plot } from "../plot.js";
import { Viewport } from "../viewport.js";
import { Brush } from "./brush.js";
import { Game } from "./game.js";
import { readStart, writeRle } from "./rle.js";
import { sightOf } from "./sight.js";
import { SIDE, universe } from "./universe.js";
import { World } from "./world.js";

/** @typedef {import("../area.js").Area} Area */

/** After this many milliseconds of stepping, the browser gets its turn, even if the page then falls behind its speed. */
const LONGEST_WORK = 12;
/** The side of the largest square that the page runs. A board that is no larger is fitted and made random as a whole. */
const LARGEST_SIDE = Math.sqrt(universe.maxTiles) * SIDE;
/** On a larger board, Random fills half of the view's width and height, but no more cells than this along each. */
const LARGEST_SOUP = 512;
/** On a larger board, fitting shows at least this many columns and rows, so that there is room to draw. */
const LEAST_VIEW = { width: 40, height: 24 };
/** Fitting makes a cell no wider than this many CSS pixels. */
const FITTED_CELL = 32;
/** Cells of at least this many CSS pixels get a grid to draw by, whether or not the author asked for one. */
const GRID_FROM = 8;
/** The milliseconds for which a passing notice is shown. */
const NOTICE_TIME = 4000;

const statusLine = element("status", HTMLParagraphElement);
const notice = element("notice", HTMLParagraphElement);
const patternMenu = element("pattern", HTMLSelectElement);
const isSmallBoard = Math.max(widthOf(universe.area), heightOf(universe.area)) <= LARGEST_SIDE;

const start = readStartOrReport();
const game = new Game(start.world.copy());
const firstView = universe.view ?? areaToFit();
const viewport = new Viewport(universe.area, firstView, FITTED_CELL, update);
const brush = new Brush(game, viewport, update);
const clock = new Clock(spend);
const plot = new Plot();

/** @returns {ReturnType<typeof readStart>} */
function readStartOrReport() {
  try {
    return readStart(element("cells", HTMLDivElement).textContent ?? "");
  } catch (error) {
    statusLine.textContent = `The cells cannot be read: ${error instanceof Error ? error.message : error}`;
    throw error;
  }
}

/** @returns {Area} */
function areaToFit() {
  if (isSmallBoard) return universe.area;
  const bounds = game.world.bounds() ?? around({ x: 0, y: 0 }, 0, 0);
  const width = Math.max(widthOf(bounds) + 2 * universe.margin, LEAST_VIEW.width);
  const height = Math.max(heightOf(bounds) + 2 * universe.margin, LEAST_VIEW.height);
  return overlap(around(middleOf(bounds), width, height), universe.area);
}

let isDrawDue = false;

/** All the changes that one event makes are drawn together. */
function update() {
  if (isDrawDue) return;
  isDrawDue = true;
  queueMicrotask(() => {
    isDrawDue = false;
    show();
  });
}

/** @type {{text: string, timer: number} | undefined} */
let passingNotice;

/** @param {string} text */
function tell(text) {
  clearTimeout(passingNotice?.timer);
  const expire = () => {
    passingNotice = undefined;
    update();
  };
  passingNotice = { text, timer: setTimeout(expire, NOTICE_TIME) };
  update();
}

/** @returns {string} */
function currentNotice() {
  if (passingNotice) return passingNotice.text;
  if (brush.stamp) return "Click or tap where the pattern should go. T turns it.";
  if (!game.world.isTooLarge) return "";
  return `The pattern covers more room than ${LARGEST_SIDE}×${LARGEST_SIDE} cells, which is all that this page runs.`;
}

function show() {
  const { world, populations, peak } = game;
  plot.layOut(populations);
  plot.draw();
  const hasGrid = universe.hasGrid || viewport.size >= GRID_FROM * devicePixelRatio;
  drawBoard(sightOf(world, viewport), viewport, { hasGrid });
  brush.draw();
  board.ariaBusy = "false";

  showFigures(String(world.generation), String(world.population), String(peak));
  // A screen reader would read the notice out each time that it is set.
  if (notice.textContent !== currentNotice()) notice.textContent = currentNotice();
  stage.dataset.tool = brush.stamp ? "stamp" : brush.mode;
  for (const mode of ["draw", "erase", "pan"]) {
    element(mode, HTMLButtonElement).ariaPressed = String(mode === stage.dataset.tool);
  }
  if (!brush.stamp && patternMenu.value) patternMenu.value = "";
  element("undo", HTMLButtonElement).ariaDisabled = String(!game.canUndo);
  element("redo", HTMLButtonElement).ariaDisabled = String(!game.canRedo);
}

/**
 * @param {number} elapsed
 * @returns {number} The milliseconds that are left over.
 */
function spend(elapsed) {
  // Time stands still during a stroke, or a line would die before it was finished.
  if (game.isEditing) return 0;
  // A delay of 0 would ask for endless generations.
  const delay = Math.max(universe.delay, 0.1);
  const deadline = performance.now() + LONGEST_WORK;
  for (let due = Math.floor(elapsed / delay); due > 0 && clock.isRunning; due--) {
    if (!game.advance()) clock.stop();
    update();
    if (performance.now() > deadline) break;
  }
  return elapsed % delay;
}

/**
 * @param {() => void} change
 * @returns {() => void} An action that stops the clock, and then makes that change.
 */
function atRest(change) {
  return () => {
    clock.stop();
    change();
    update();
  };
}

function randomize() {
  const shown = viewport.shown;
  const [width, height] = [widthOf(shown), heightOf(shown)].map((side) => Math.min(Math.ceil(side / 2), LARGEST_SOUP));
  const area = isSmallBoard ? universe.area : overlap(around(middleOf(shown), width, height), universe.area);
  const world = new World(0n);
  for (let y = area.top; y < area.bottom; y++) {
    for (let x = area.left; x < area.right; x++) if (Math.random() < 0.5) world.set(x, y, 1);
  }
  game.replace(world);
  update();
}

async function copyRle() {
  const text = writeRle(game.world, start.rule);
  try {
    await navigator.clipboard.writeText(text);
    tell("The cells are on the clipboard, as RLE.");
  } catch {
    // A page in a frame, or one that came without HTTPS, is often refused the clipboard.
    const field = Object.assign(element("rle", HTMLTextAreaElement), { value: text });
    element("export", HTMLDialogElement).showModal();
    field.select();
  }
}

/**
 * @param {number} right
 * @param {number} down
 * @returns {() => void}
 */
function cursorKey(right, down) {
  return () => {
    brush.moveCursor(right, down);
    board.focus();
  };
}

const buttons = {
  start: () => clock.start(),
  step: atRest(() => game.advance()),
  reset: atRest(() => {
    game.replace(start.world.copy());
    if (!isSmallBoard) viewport.fit(firstView);
  }),
  "zoom-in": () => {
    if (brush.cursor) viewport.zoom(2, { x: brush.cursor.x + 0.5, y: brush.cursor.y + 0.5 });
    else viewport.closeIn(sightOf(game.world, viewport));
  },
  fit: () => viewport.fit(areaToFit()),
  draw: () => brush.choose("draw"),
  erase: () => brush.choose("erase"),
  pan: () => brush.choose("pan"),
  random: randomize,
  clear: atRest(() => game.replace(new World(0n))),
  undo: atRest(() => game.undo()),
  redo: atRest(() => game.redo()),
  copy: copyRle,
};
bindControls(clock, viewport, buttons, {
  n: buttons.step,
  home: buttons.reset,
  d: buttons.draw,
  e: buttons.erase,
  p: buttons.pan,
  t: () => brush.turn(),
  escape: () => brush.hold(""),
  r: buttons.random,
  delete: buttons.clear,
  c: buttons.copy,
  u: buttons.undo,
  "shift+u": buttons.redo,
  "ctrl+z": buttons.undo,
  "ctrl+shift+z": buttons.redo,
  "ctrl+y": buttons.redo,
  arrowleft: cursorKey(-1, 0),
  arrowright: cursorKey(1, 0),
  arrowup: cursorKey(0, -1),
  arrowdown: cursorKey(0, 1),
});
board.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.repeat) brush.pressAtCursor();
});

for (const [label, patterns] of universe.library) {
  const group = Object.assign(document.createElement("optgroup"), { label });
  group.append(...patterns.map(([name, body]) => new Option(name, body)));
  patternMenu.append(group);
}
patternMenu.addEventListener("change", () => brush.hold(patternMenu.value));
// Letters find a pattern by its name, and so are no commands while the menu has the focus. It loses the focus as soon as
// the pointer comes over the cells, where the reader will want to turn the pattern.
patternMenu.addEventListener("keydown", (event) => {
  if (/^\w$/.test(event.key) && !event.ctrlKey && !event.metaKey) event.stopPropagation();
});
stage.addEventListener("pointerenter", () => {
  if (brush.stamp && document.activeElement === patternMenu) board.focus({ preventScroll: true });
});

bindGestures(viewport, brush);
watchLayout(firstView, () => viewport.layOut());
watchColors(update);
statusLine.textContent = "";
