/** @import { Case, Detail, Line, Parts } from "./parts.js" */

/** @type {(keyof Parts)[]} */
const USUAL = ["index", "overview", "gaps"];

/** The data of the page. It loads each part once, and only when a view asks for it. */
export class Store {
  /** @type {Map<string, Promise<any>>} */
  #kept = new Map();
  #load;
  /** The numbered part of each sort that was last asked for. @type {Map<string, keyof Parts>} */
  #latest = new Map();

  /** @param {(name: string) => Promise<any>} load */
  constructor(load) {
    this.#load = load;
  }

  /** Forgets everything, for when the project has changed. A view would ask for these parts one after another. */
  reset() {
    const again = [...USUAL.filter((name) => this.#kept.has(name)), ...this.#latest.values()];
    this.#kept = new Map();
    for (const name of again) this.part(name).catch(() => {});
  }

  /**
   * @template {keyof Parts} Name
   * @param {Name} name
   * @returns {Promise<Parts[Name]>}
   */
  part(name) {
    const sort = /^(\w+)-\d+$/.exec(name)?.[1];
    if (sort) this.#latest.set(sort, name);
    return this.#once(name, () => this.#load(name));
  }

  /** The line of each entity, by its id. */
  lines() {
    return this.#once("lines", async () => new Map((await this.part("index")).map((line) => [line.id, line])));
  }

  /**
   * @param {string} id
   * @returns {Promise<Line | undefined>}
   */
  async entity(id) {
    return (await this.lines()).get(id);
  }

  /**
   * @param {string} id
   * @returns {Promise<Detail | undefined>}
   */
  async detail(id) {
    const positions = this.#once(
      "positions",
      async () => new Map((await this.part("index")).map((it, at) => [it.id, at])),
    );
    const [position, { entities_in_a_part: size }] = await Promise.all([
      positions.then((it) => it.get(id)),
      this.part("overview"),
    ]);
    if (position === undefined) return undefined;
    return (await this.part(`entities-${Math.floor(position / size)}`))[position % size];
  }

  /** The lines whose `up` names an id, by that id. */
  children() {
    return this.#once("children", async () => groupBy(await this.part("index"), (line) => new Set(line.up)));
  }

  gapsByEntity() {
    return this.#once("gaps by entity", async () => groupBy(await this.part("gaps"), (gap) => [gap.entity]));
  }

  /**
   * @param {number} position
   * @returns {Promise<Case>}
   */
  async case(position) {
    const { cases_in_a_part: size } = await this.part("overview");
    return (await this.part(`cases-${Math.floor(position / size)}`))[position % size];
  }

  /** @returns {Promise<Case[]>} */
  allCases() {
    return this.#once("all cases", async () => {
      const parts = Array.from({ length: await this.#caseParts() }, (_, at) => this.part(`cases-${at}`));
      return (await Promise.all(parts)).flat();
    });
  }

  /** @param {string} key */
  async caseByKey(key) {
    return (await this.allCases()).find((it) => key.endsWith(it.path) && caseKey(it) === key);
  }

  async #caseParts() {
    const { summary, cases_in_a_part: size } = await this.part("overview");
    return Math.ceil(summary.test_cases / size);
  }

  /**
   * @template T
   * @param {string} name
   * @param {() => Promise<T>} make
   * @returns {Promise<T>}
   */
  #once(name, make) {
    const kept = this.#kept;
    const promise = kept.get(name) ?? make();
    if (!kept.has(name)) promise.catch(() => kept.delete(name));
    kept.set(name, promise);
    return promise;
  }
}

/** @param {Case} testCase */
export const caseKey = ({ target, path }) => `${target}#${path}`;

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Iterable<string>} keysOf an item is in the group of each of its keys
 */
export function groupBy(items, keysOf) {
  /** @type {Map<string, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
