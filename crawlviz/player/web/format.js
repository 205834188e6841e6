// Names as people read them.

/** Shortens a name. URLs differ most in their last part, so the folders go first, then that part's middle. */
export function clipped(name, most) {
  if (name.length <= most) return name;
  const slash = name.lastIndexOf("/", name.length - 2);
  const letters = [...(slash > 0 ? `…${name.slice(slash)}` : name)];
  if (letters.length <= most) return letters.join("");
  const tail = Math.floor(most / 3);
  return [...letters.slice(slash > 0 ? 1 : 0, most - tail - 1), "…", ...letters.slice(-tail)].join("");
}
