// Names as people read them.

const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu; // Each takes the room of two.

/** Shortens a name. URLs differ most in their last part, so the folders go first, then that part's middle. */
export function clipped(name, room) {
  const mostOf = (text) => Math.round((room * text.length) / (text.length + (text.match(WIDE)?.length ?? 0)));
  if (name.length <= (mostOf(name) || 0)) return name;
  const slash = name.lastIndexOf("/", name.length - 2);
  const letters = [...(slash > 0 ? `…${name.slice(slash)}` : name)];
  const most = mostOf(letters.join(""));
  if (letters.length <= most) return letters.join("");
  const tail = Math.max(1, Math.floor(most / 3));
  return [...letters.slice(slash > 0 ? 1 : 0, most - tail - 1), "…", ...letters.slice(-tail)].join("");
}
