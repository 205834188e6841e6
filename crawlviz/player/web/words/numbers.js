// @ts-check
// Numbers as people read them. messages/numbers.py gives the same text, and a test holds it so.

export const LOCALE = "en-GB";
const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB", "PB"];

/** @param {Intl.NumberFormatOptions} options */
const format = (options) => new Intl.NumberFormat(LOCALE, { roundingMode: "halfEven", ...options }).format;
const threeDigits = format({ maximumSignificantDigits: 3 });
const oneDecimal = format({ minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const number = format({});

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
