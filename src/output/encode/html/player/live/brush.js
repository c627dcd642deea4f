// Drawing, erasing and dropping patterns in, with a pointer or with the keyboard's cursor.

import { around, contains, heightOf, include, middleOf, nothing, widthOf } from "../area.js";
import { color } from "../colors.js";
import { board, clamp, pen } from "../dom.js";
import { readBody } from "./rle.js";
import { universe } from "./universe.js";

/** @typedef {import("../area.js").Point} Point */
/** @typedef {"draw" | "erase" | "pan"} Mode */
/** @typedef {Point & {state: number}} Cell */

/** One move of a pointer sets no more cells than this. Only when cells are far smaller than pixels does it skip some. */
const LONGEST_MOVE = 4096;
/** The cursor's frame is at least this many CSS pixels wide, so that it can be seen at any zoom. */
const SMALLEST_CURSOR = 9;

export class Brush {
  /** @type {Mode} */
  mode = "draw";
  /** @type {Cell[] | undefined} The pattern that is about to be dropped in. */
  stamp;
  /** @type {Point | undefined} The keyboard's cursor, while that is in use. */
  cursor;
  /** @type {Point | undefined} The cell under the pointer. */
  #pointed;
  /** The state that the present stroke gives to cells. */
  #state = 1;
  #game;
  #viewport;
  #onChange;

  /**
   * @param {import("./game.js").Game} game
   * @param {import("../viewport.js").Viewport} viewport
   * @param {() => void} onChange
   */
  constructor(game, viewport, onChange) {
    this.#game = game;
    this.#viewport = viewport;
    this.#onChange = onChange;
  }

  /** @returns {boolean} */
  get isDrawing() {
    return this.mode !== "pan" || this.stamp !== undefined;
  }

  /** @param {Mode} mode */
  choose(mode) {
    this.mode = mode;
    this.hold("");
  }

  /** @param {string} body The RLE of the pattern that the next click drops in, or nothing to put it away. */
  hold(body) {
    /** @type {Cell[]} */
    const cells = [];
    readBody(body, (x, y, state) => cells.push({ x, y, state }));
    this.stamp = cells.length > 0 ? cells : undefined;
    this.#onChange();
  }

  /** Gives the pattern that is held a quarter turn clockwise. */
  turn() {
    this.stamp = this.stamp?.map(({ x, y, state }) => ({ x: -y, y: x, state }));
    this.#onChange();
  }

  /** @param {PointerEvent} [pointer] */
  hover(pointer) {
    if (this.#game.isEditing) return;
    this.#pointed = pointer && this.#viewport.tileAt(pointer);
    if (!this.stamp) return;
    if (pointer) this.cursor = undefined;
    this.#onChange();
  }

  /** @param {PointerEvent} pointer */
  press(pointer) {
    this.cursor = undefined;
    this.#pointed = this.#viewport.tileAt(pointer);
    this.#begin(this.#pointed);
  }

  /** @param {PointerEvent} pointer */
  drag(pointer) {
    const from = this.#pointed;
    if (!from || !this.#game.isEditing) return;
    const to = this.#viewport.tileAt(pointer);
    this.#pointed = to;
    // A quick pointer is reported only now and then, so the cells between two reports are filled in.
    const steps = this.stamp ? 0 : Math.min(Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)), LONGEST_MOVE);
    for (let index = 1; index <= steps; index++) {
      const x = from.x + Math.round(((to.x - from.x) * index) / steps);
      const y = from.y + Math.round(((to.y - from.y) * index) / steps);
      this.#set({ x, y, state: this.#state });
    }
    this.#onChange();
  }

  lift() {
    if (!this.#game.isEditing) return;
    for (const cell of this.#placedStamp()) this.#set(cell);
    this.stamp = undefined;
    this.#game.endEdit();
    this.#onChange();
  }

  takeBack() {
    this.#game.cancelEdit();
    this.#onChange();
  }

  /**
   * Moves the cursor, and keeps it in view. A cursor that was not in view appears in the middle instead.
   * @param {number} right
   * @param {number} down
   */
  moveCursor(right, down) {
    const { left, top, right: end, bottom } = universe.area;
    const cursor = this.#cursorInView();
    const { x, y } = cursor ? { x: cursor.x + right, y: cursor.y + down } : middleOf(this.#viewport.shown);
    this.cursor = { x: clamp(Math.floor(x), left, end - 1), y: clamp(Math.floor(y), top, bottom - 1) };
    this.#viewport.reveal(this.cursor);
  }

  /** Does at the cursor what a click would. A cursor that was not in view only appears. */
  pressAtCursor() {
    const cursor = this.#cursorInView();
    if (!cursor) return this.moveCursor(0, 0);
    this.#begin(cursor);
    this.lift();
  }

  /** Draws the pattern that is held, and the cursor, over the cells. */
  draw() {
    const { size, left, top } = this.#viewport;
    const context = pen(board);
    const side = Math.max(1, size);
    context.fillStyle = context.strokeStyle = color("text");
    context.globalAlpha = 0.5;
    for (const { x, y } of this.#placedStamp()) context.fillRect(x * size - left, y * size - top, side, side);
    context.globalAlpha = 1;
    if (!this.cursor) return;
    const frame = Math.max(size, SMALLEST_CURSOR * devicePixelRatio);
    const [x, y] = [(this.cursor.x + 0.5) * size - left, (this.cursor.y + 0.5) * size - top];
    context.lineWidth = 2 * devicePixelRatio;
    context.strokeRect(x - frame / 2, y - frame / 2, frame, frame);
  }

  /** @returns {Point | undefined} */
  #cursorInView() {
    const cursor = this.cursor;
    return cursor && contains(this.#viewport.shown, { x: cursor.x + 0.5, y: cursor.y + 0.5 }) ? cursor : undefined;
  }

  /** @param {Point} cell */
  #begin({ x, y }) {
    this.#game.beginEdit();
    // As in Golly, a stroke that starts on a live cell erases.
    this.#state = this.mode === "erase" || this.#game.world.get(x, y) === 1 ? 0 : 1;
    if (!this.stamp) this.#set({ x, y, state: this.#state });
    this.#onChange();
  }

  /** @param {Cell} cell */
  #set(cell) {
    const world = this.#game.world;
    const hasRoom = !world.isTooLarge || world.find(cell.x, cell.y);
    if (hasRoom && contains(universe.area, cell)) world.set(cell.x, cell.y, cell.state);
  }

  /** @returns {Cell[]} The pattern that is held, about the cursor or the pointer, but pushed onto the board. */
  #placedStamp() {
    const target = this.cursor ?? this.#pointed;
    if (!this.stamp || !target) return [];
    const bounds = nothing();
    for (const { x, y } of this.stamp) include(bounds, x, y);
    const wanted = around({ x: target.x + 0.5, y: target.y + 0.5 }, widthOf(bounds), heightOf(bounds));
    const area = universe.area;
    const right = clamp(wanted.left, area.left, area.right - widthOf(bounds)) - bounds.left;
    const down = clamp(wanted.top, area.top, area.bottom - heightOf(bounds)) - bounds.top;
    return this.stamp.map(({ x, y, state }) => ({ x: x + right, y: y + down, state }));
  }
}
