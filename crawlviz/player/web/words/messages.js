// @ts-check
// Whole sentences by id. messages/__init__.py describes the catalogue, which Python and this both read.
import { bytes, number, percent, useLocale } from "./numbers.js";

/**
 * @typedef {string | object} Part  text, or an element that passes through untouched
 * @typedef {Record<string, number | Part | Part[]>} Values
 */

const PLACEHOLDER = /\{(\w+)(?::(\w+)|\|([^{}|]*)\|([^{}|]*))?\}/;
const [HAN, WIDE_MARK] = ["[\u3400-\u9fff]", "[\u3000-\u303f\uff00-\uff60]"];
const JOINS = new RegExp(`^(?:(${HAN}[!-~]|[!-~]${HAN})|${HAN}${HAN}|${WIDE_MARK}.|.${WIDE_MARK})$`);
/** @type {Record<string, (value: number) => string>} */
const STYLES = { bytes, percent, plain: String };
let plurals = new Intl.PluralRules();
let lists = new Intl.ListFormat();
/** @type {Record<string, string>} */
let catalogue = {};

/** @param {Record<string, string>} messages */
export function useCatalogue(messages) {
  catalogue = messages;
  const locale = messages["language.locale"];
  [plurals, lists] = [new Intl.PluralRules(locale), new Intl.ListFormat(locale)];
  useLocale(locale);
}

/**
 * The first wish that a language serves, as in messages/languages.py.
 * @param {Record<string, Record<string, string>>} catalogues
 * @param {(string | null)[]} wishes
 */
export function bestMatch(catalogues, wishes) {
  const codes = Object.keys(catalogues);
  for (const wish of wishes) {
    for (const parts = (wish ?? "").toLowerCase().split(/[-_]/); parts.length; parts.pop()) {
      const code = codes.find((each) =>
        catalogues[each]["language.tags"].toLowerCase().split(" ").includes(parts.join("-")),
      );
      if (code) return code;
    }
  }
  return codes[0];
}

/** What goes between two sentences. */
export const space = () => catalogue["language.space"];

/**
 * A message as parts, so that a value may be an element.
 * @param {string} id
 * @param {Values} values
 * @returns {Part[]}
 */
export function phrase(id, values = {}) {
  const [opening, ...pieces] = catalogue[id].split(PLACEHOLDER);
  /** @type {Part[]} */
  const parts = [opening];
  for (let at = 0; at < pieces.length; at += 5) {
    const [name, style, one, other, after] = pieces.slice(at, at + 5);
    const value = values[name];
    if (value === undefined) throw new Error(`The message ${id} needs ${name}`);
    if (one !== undefined) {
      const count = Array.isArray(value) ? value.length : Number(value);
      parts.push((plurals.select(count) === "one" ? one : other).replaceAll("#", number(count)));
    } else if (typeof value === "number") parts.push((STYLES[style] ?? number)(value));
    else parts.push(...(Array.isArray(value) ? joined(value) : [value]));
    parts.push(after);
  }
  return catalogue["language.space"] === "" ? spaced(parts) : parts;
}

/** @param {Part[]} parts  of a language with no spaces. As `joined` in messages/__init__.py */
function spaced(parts) {
  const textOf = (/** @type {any} */ part) => `${part?.textContent ?? part ?? ""}`;
  /** @type {Part[]} */
  const done = [];
  for (let part of parts.filter((each) => each !== "")) {
    const before = done.at(-1);
    const meeting = JOINS.exec(textOf(before).trimEnd().slice(-1) + textOf(part).trimStart().slice(0, 1));
    if (meeting && typeof before === "string") done[done.length - 1] = before.trimEnd();
    if (meeting && typeof part === "string") part = part.trimStart();
    done.push(...(meeting?.[1] ? [" "] : []), part);
  }
  return done;
}

/**
 * @param {string} id
 * @param {Values} [values]
 */
export function say(id, values) {
  return phrase(id, values).join("");
}

/**
 * At most `most` items, the last of which counts any that are left out.
 * @param {Part[]} items
 * @param {number} most
 */
export function atMost(items, most) {
  return items.length > most
    ? [...items.slice(0, most - 1), say("count.more", { count: items.length - most + 1 })]
    : items;
}

/** @param {Part[]} items */
function joined(items) {
  const places = lists.formatToParts(items.map((_, place) => `${place}`));
  return places.map(({ type, value }) => (type === "element" ? items[Number(value)] : value));
}
