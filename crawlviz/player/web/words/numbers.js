// @ts-check
// Numbers as people read them. messages/numbers.py gives the same text, and a test holds it so.

const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB", "PB"];

/** @type {(locale: string | undefined, options: Intl.NumberFormatOptions) => (value: number) => string} */
const format = (locale, options) => new Intl.NumberFormat(locale, { roundingMode: "halfEven", ...options }).format;
let [whole, threeDigits, oneDecimal] = Array(3).fill(format(undefined, {}));

/** @param {string} locale */
export function useLocale(locale) {
  whole = format(locale, {});
  threeDigits = format(locale, { maximumSignificantDigits: 3 });
  oneDecimal = format(locale, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
}

/** @type {(value: number) => string} */
export const number = (value) => whole(value);

/** @param {number} size */
export function bytes(size) {
  if (size < 1000) return `${number(size)} B`;
  const power = [1, 2, 3, 4].find((each) => size / 1000 ** each < 999.95) ?? 5;
  return `${oneDecimal(size / 1000 ** power)} ${BYTE_UNITS[power]}`;
}

/** @param {number} share */
export function percent(share) {
  if (share === 0 || share >= 1e-5) return `${threeDigits(100 * share)}%`;
  return share
    .toExponential(1)
    .replace(".0e", "e")
    .replace(/e-(\d)$/, "e-0$1");
}
