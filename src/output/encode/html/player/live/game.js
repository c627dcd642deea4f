// The present cells, and the earlier ones that Undo goes back to.
//
// The cells are remembered before each edit. They are remembered again before time first passes after an edit, so that
// a drawing can be had back once it has run.

import { step } from "./step.js";
import { universe } from "./universe.js";

/** @typedef {import("./world.js").World} World */

/** The oldest remembered cells are forgotten when there are more sets of them, or more tiles in all of them, than this. */
const MAX_REMEMBERED = 1000;
const MAX_REMEMBERED_TILES = 8 * universe.maxTiles;
/** How many generations the plot shows. */
const PLOTTED = 500;

export class Game {
  /** @type {number[]} The latest populations. */
  populations = [];
  peak = 0;
  /** @type {World[]} */
  #past = [];
  /** @type {World[]} What Undo has left, for Redo. */
  #future = [];
  /** @type {World | undefined} The cells from before the edit that is under way, if one is. */
  #beforeEdit;
  /** Whether the present cells would be lost if time passed. */
  #isPrecious = false;

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    this.#count();
  }

  /** @returns {boolean} */
  get isEditing() {
    return this.#beforeEdit !== undefined;
  }

  /** @returns {boolean} */
  get canUndo() {
    return this.#past.length > 0;
  }

  /** @returns {boolean} */
  get canRedo() {
    return this.#future.length > 0;
  }

  /** @returns {boolean} Whether a generation has passed, which it does not once the cells have outgrown the page. */
  advance() {
    this.endEdit();
    if (this.world.isTooLarge) return false;
    if (this.#isPrecious) this.#remember(this.world.copy());
    this.#isPrecious = false;
    step(this.world);
    this.#count();
    return true;
  }

  /** Starts an edit of `world`, which is undone as a whole. */
  beginEdit() {
    this.endEdit();
    this.#beforeEdit = this.world.copy();
  }

  endEdit() {
    if (!this.#beforeEdit) return;
    this.#keepEdit(this.#beforeEdit);
    this.#beforeEdit = undefined;
    this.populations.pop();
    this.#count();
  }

  cancelEdit() {
    this.world = this.#beforeEdit ?? this.world;
    this.#beforeEdit = undefined;
  }

  /** @param {World} world */
  replace(world) {
    this.endEdit();
    this.#keepEdit(this.world);
    this.#turnTo(world);
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  /**
   * @param {World[]} from
   * @param {World[]} to
   */
  #move(from, to) {
    this.endEdit();
    const world = from.pop();
    if (!world) return;
    to.push(this.world);
    this.#isPrecious = true;
    this.#turnTo(world);
  }

  /** @param {World} before */
  #keepEdit(before) {
    this.#remember(before);
    this.#future = [];
    this.#isPrecious = true;
  }

  /** @param {World} world */
  #remember(world) {
    const past = this.#past;
    past.push(world);
    let tiles = past.reduce((sum, earlier) => sum + earlier.tiles.size, 0);
    while (past.length > MAX_REMEMBERED || tiles > MAX_REMEMBERED_TILES) tiles -= past.shift()?.tiles.size ?? 0;
  }

  /** @param {World} world */
  #turnTo(world) {
    this.world = world;
    this.populations = [];
    this.peak = 0;
    this.#count();
  }

  #count() {
    const population = this.world.population;
    this.peak = Math.max(this.peak, population);
    if (this.populations.push(population) > PLOTTED) this.populations.shift();
  }
}
