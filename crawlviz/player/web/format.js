// Numbers and names as people read them.

const grouped = new Intl.NumberFormat("en");

export const number = (value) => (value < 1000 ? `${value}` : grouped.format(value));

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function bytes(size) {
  if (size < 1000) return `${+size.toPrecision(4)} B`;
  const power = Math.floor(Math.log10(size * 1.00005) / 3);
  return `${(size / 1000 ** power).toFixed(1)} ${" kMGT"[power]}B`;
}

export function percent(share) {
  if (share > 0 && share < 1e-5) return "<0.001%";
  return `${+(100 * share).toPrecision(share > 0.995 ? 3 : 2)}%`;
}

/** "3", "3 and 17", "3, 9 and 17", with anything past `most` counted instead. */
export function listed(items, most = 7) {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.flatMap((item, i) => (i === 0 ? [item] : [i === shown.length - 1 ? " and " : ", ", item]));
}

/** Shortens a name. URLs differ most in their last part, so the folders go first, then that part's middle. */
export function clipped(name, most) {
  if (name.length <= most) return name;
  const slash = name.lastIndexOf("/", name.length - 2);
  const letters = [...(slash > 0 ? `…${name.slice(slash)}` : name)];
  if (letters.length <= most) return letters.join("");
  const tail = Math.floor(most / 3);
  return [...letters.slice(slash > 0 ? 1 : 0, most - tail - 1), "…", ...letters.slice(-tail)].join("");
}
