// The colours and type of player.css, read out for the canvases.

const COLOURS = [
  "paper",
  "card",
  "ink",
  "muted",
  "line",
  "link",
  "queued",
  "current",
  "visited",
  "skipped",
  "lost",
];

const colourParser = document.createElement("canvas").getContext("2d");

/** Whether the page around the player is dark. Streamlit says so only through its colours. */
export function isDark(root) {
  const text = getComputedStyle(root).getPropertyValue("--st-text-color").trim();
  if (!text) return matchMedia("(prefers-color-scheme: dark)").matches;
  colourParser.fillStyle = text;
  return parseInt(colourParser.fillStyle.slice(3, 5), 16) > 128;
}

export function readTheme(root) {
  const style = getComputedStyle(root);
  const size = parseFloat(style.fontSize);
  const { fontFamily } = style;
  return {
    ...Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`).trim()])),
    size,
    font: (scale, weight = 400) => `${weight} ${Math.round(size * scale)}px ${fontFamily}`,
  };
}
