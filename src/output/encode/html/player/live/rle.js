// Reading the RLE that the page was given, and writing its cells as RLE.

import { heightOf, widthOf } from "../area.js";
import { SIDE, universe } from "./universe.js";
import { World } from "./world.js";

/** States from 1 up are the capitals A to X, and then the same again after each small letter from p on. */
const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWX";
const PREFIXES = "pqrstuvwxy";
/** No line of a body is longer, by custom. */
const LINE_LENGTH = 70;

const [ORIGIN_X, ORIGIN_Y] = universe.origin.map(BigInt);

/**
 * @param {string} body
 * @param {(x: number, y: number, state: number) => void} visit Is given each cell that is not dead.
 */
export function readBody(body, visit) {
  let x = 0;
  let y = 0;
  let count = 0;
  // How many states lie before A, given the prefix.
  let before = 0;
  for (const character of body) {
    if (character >= "0" && character <= "9") {
      count = 10 * count + Number(character);
    } else if (character >= "p") {
      before = (PREFIXES.indexOf(character) + 1) * CAPITALS.length;
    } else if (character === "$") {
      x = 0;
      y += count || 1;
      count = 0;
    } else if (character > "!") {
      const state = character === "o" ? 1 : before + CAPITALS.indexOf(character) + 1;
      const end = x + (count || 1);
      if (state !== 0) for (; x < end; x++) visit(x, y, state);
      x = end;
      count = 0;
      before = 0;
    }
  }
}

/**
 * @param {string} file The start, as the page's writer spells it.
 * @returns {{world: World, rule: string}} The rule is only text, to be put into copies.
 */
export function readStart(file) {
  const parts = /Pos=(-?\d+),(-?\d+) Gen=(\d+)\n.*?rule = (.*)\n([^!]*)!/.exec(file);
  if (!parts) throw new Error("the file is cut short");
  const [, x, y, generation, rule, body] = parts;
  const left = Number(BigInt(x) - ORIGIN_X);
  const top = Number(BigInt(y) - ORIGIN_Y);
  const world = new World(BigInt(generation));
  readBody(body, (column, row, state) => world.set(left + column, top + row, state));
  return { world, rule };
}

/**
 * @param {number} state
 * @returns {string}
 */
function lettersOf(state) {
  if (universe.states === 2) return "bo"[state];
  if (state === 0) return ".";
  return (PREFIXES[Math.floor((state - 1) / CAPITALS.length) - 1] ?? "") + CAPITALS[(state - 1) % CAPITALS.length];
}

/**
 * @param {World} world
 * @param {(x: number, y: number, state: number) => void} visit Is given each cell that is not dead, in reading order.
 */
function eachCell(world, visit) {
  /** @type {Map<number, import("./world.js").Tile[]>} */
  const bands = new Map();
  for (const tile of [...world.tiles].sort((one, other) => one.top - other.top || one.left - other.left)) {
    if (!bands.has(tile.top)) bands.set(tile.top, []);
    bands.get(tile.top)?.push(tile);
  }
  for (const [top, tiles] of bands) {
    for (let row = 0; row < SIDE; row++) {
      for (const { cells, left } of tiles) {
        for (let column = 0; column < SIDE; column++) {
          if (cells[row * SIDE + column] !== 0) visit(left + column, top + row, cells[row * SIDE + column]);
        }
      }
    }
  }
}

/**
 * @param {World} world
 * @param {string} rule
 * @returns {string} A file with the place and the generation, from which a run can go on.
 */
export function writeRle(world, rule) {
  const found = world.bounds();
  const bounds = found ?? { left: 0, top: 0, right: 0, bottom: 0 };
  const place = found ? `${BigInt(found.left) + ORIGIN_X},${BigInt(found.top) + ORIGIN_Y}` : "0,0";
  const lines = [
    `#CXRLE Pos=${place} Gen=${world.generation}`,
    `x = ${widthOf(bounds)}, y = ${heightOf(bounds)}, rule = ${rule}`,
    "",
  ];
  /** @type {(count: number, letters: string) => void} */
  const put = (count, letters) => {
    if (count === 0) return;
    const text = count === 1 ? letters : count + letters;
    if (lines[lines.length - 1].length + text.length > LINE_LENGTH) lines.push(text);
    else lines[lines.length - 1] += text;
  };
  // The run is written once the cell after it is known to differ.
  let run = { x: bounds.left, y: bounds.top, length: 0, state: 0 };
  eachCell(world, (x, y, state) => {
    const end = run.x + run.length;
    if (y !== run.y || x !== end || state !== run.state) {
      put(run.length, lettersOf(run.state));
      put(y - run.y, "$");
      put(x - (y === run.y ? end : bounds.left), lettersOf(0));
      run = { x, y, length: 0, state };
    }
    run.length++;
  });
  put(run.length, lettersOf(run.state));
  put(1, "!");
  return `${lines.join("\n")}\n`;
}
