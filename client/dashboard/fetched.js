import { Refusal, sleep } from "../core/api.js";
import { toast } from "../parts/dialogs.js";

const RETRY_MS = 2000;

/**
 * Something from the server that a view draws: its last answer, asked for again when out of date.
 * A request that fails is made again for as long as the view is drawn, unless it was refused.
 * @template Value
 */
export class Fetched {
  /** @type {Value | undefined} */ value;
  /** @type {unknown} */ #version;
  #isLoading = false;
  #isFailing = false;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {string | number} version @param {() => Promise<Value>} load */
  at(version, load) {
    if (version !== this.#version && !this.#isLoading) {
      this.#version = version;
      this.#load(load);
    }
    return this.value;
  }

  /** @param {() => Promise<Value>} load */
  async #load(load) {
    this.#isLoading = true;
    try {
      this.value = await load();
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) toast(/** @type {Error} */ (error).message);
      this.#isFailing = !(error instanceof Refusal);
      if (this.#isFailing) {
        this.#version = undefined;
        await sleep(RETRY_MS);
      }
    }
    this.#isLoading = false;
    this.#changed();
  }
}
