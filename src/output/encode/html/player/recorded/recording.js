// The run's frames, read from the page as it arrives. blocks.rs describes the format.

import { Decoder } from "./difference.js";

/**
 * @typedef {object} Block
 * @property {Element} source
 * @property {number} first The number of its first frame.
 * @property {Promise<[Uint8Array, string[][]]>} [content] Its cells and figures, while they are in use.
 */

/**
 * @typedef {object} Frame
 * @property {number} index
 * @property {string} generation Kept as text, because it may outgrow a number.
 * @property {string} population
 * @property {Decoder} cells Valid until the next frame is read.
 */

/**
 * @param {Element} source
 * @param {number} stream
 * @returns {Response}
 */
function inflate(source, stream) {
  const text = atob((source.textContent ?? "").split(" ")[stream]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate-raw")));
}

/**
 * @param {Element} source
 * @returns {Promise<string[][]>} The generation and population of each frame.
 */
async function figuresOf(source) {
  return (await inflate(source, 1).text()).trimEnd().split("\n").map((line) => line.split(" "));
}

/**
 * @param {Block} block
 * @returns {Promise<[Uint8Array, string[][]]>}
 */
function contentOf(block) {
  block.content ??= Promise.all([
    inflate(block.source, 0).arrayBuffer().then((buffer) => new Uint8Array(buffer)),
    figuresOf(block.source),
  ]);
  return block.content;
}

export class Recording {
  /** @type {number[]} */
  populations = [];
  peak = "0";
  isLoading = true;
  loops = false;
  /** @type {Block[]} */
  #blocks = [];
  #decoder = new Decoder();

  /** @returns {number} */
  get last() {
    return this.populations.length - 1;
  }

  /** @param {() => void} onBlock Called as each block becomes playable. */
  async load(onBlock) {
    try {
      for (;;) {
        const before = this.#blocks.at(-1)?.source;
        const source = before ? before.nextElementSibling : document.querySelector("#cells > *");
        if (source instanceof HTMLSpanElement) {
          this.loops = source.dataset.loops === "true";
          return;
        }
        // A block is whole once something follows it.
        if (source?.nextSibling) {
          await this.#add(source);
          onBlock();
        } else if (document.readyState === "loading") {
          await new Promise((resume) => setTimeout(resume, 30));
        } else {
          throw new Error("the file is cut short");
        }
      }
    } finally {
      this.isLoading = false;
    }
  }

  /** @param {Element} source */
  async #add(source) {
    const figures = await figuresOf(source);
    this.#blocks.push({ source, first: this.populations.length });
    for (const [, population] of figures) {
      this.populations.push(Math.min(Number(population), Number.MAX_VALUE));
      const longer = population.length - this.peak.length;
      if (longer > 0 || (longer === 0 && population > this.peak)) this.peak = population;
    }
  }

  /**
   * @param {number} index
   * @returns {Promise<Frame>}
   */
  async read(index) {
    const after = this.#blocks.findIndex((block) => block.first > index);
    const place = (after < 0 ? this.#blocks.length : after) - 1;
    const [block, next] = [this.#blocks[place], this.#blocks[(place + 1) % this.#blocks.length]];
    for (const other of this.#blocks) if (other !== block && other !== next) other.content = undefined;
    const [bytes, figures] = await contentOf(block);
    // The next block is inflated ahead, so that playing does not stall. A fault in it is reported when it is read.
    if (index > block.first) contentOf(next).catch(() => {});
    this.#decoder.seek(bytes, index - block.first);
    const [generation, population] = figures[index - block.first];
    return { index, generation, population, cells: this.#decoder };
  }
}
