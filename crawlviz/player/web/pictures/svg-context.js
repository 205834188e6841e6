// @ts-check
// As much of a canvas's drawing context as the player uses, writing SVG. One painter then serves screen and slides.

const STYLE = [
  "fillStyle",
  "strokeStyle",
  "lineWidth",
  "lineCap",
  "lineJoin",
  "globalAlpha",
  "font",
  "textAlign",
  "textBaseline",
  "dash",
  "origin",
];
/** @type {Record<string, string>} */
const ANCHORS = { left: "start", center: "middle", right: "end" };
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

export class SvgContext {
  isVector = true;
  fillStyle = "#000";
  strokeStyle = "#000";
  lineWidth = 1;
  lineCap = "butt";
  lineJoin = "miter";
  globalAlpha = 1;
  font = "10px sans-serif";
  textAlign = "left";
  textBaseline = "middle";
  /** @type {number[]} */
  dash = [];
  origin = [0, 0];
  #path = "";
  /** @type {object[]} */
  #saved = [];

  /** @param {{width: number, height: number}} size */
  constructor({ width, height }) {
    this.canvas = { width, height };
    this.svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    for (const [name, value] of Object.entries({
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      lang: document.documentElement.lang,
    }))
      this.svg.setAttribute(name, `${value}`);
  }

  save() {
    this.#saved.push(Object.fromEntries(Object.entries(this).filter(([name]) => STYLE.includes(name))));
  }

  restore() {
    Object.assign(this, this.#saved.pop());
  }

  /** @type {(x: number, y: number) => void} */
  translate(x, y) {
    this.origin = [this.origin[0] + x, this.origin[1] + y];
  }

  /** @param {number[]} dash */
  setLineDash(dash) {
    this.dash = dash;
  }

  beginPath() {
    this.#path = "";
  }

  /** @type {(x: number, y: number) => void} */
  moveTo(x, y) {
    this.#path += `M${this.#at(x, y)}`;
  }

  /** @type {(x: number, y: number) => void} */
  lineTo(x, y) {
    this.#path += (this.#path ? "L" : "M") + this.#at(x, y);
  }

  /** @type {(viaX: number, viaY: number, x: number, y: number) => void} */
  quadraticCurveTo(viaX, viaY, x, y) {
    this.#path += `Q${this.#at(viaX, viaY)} ${this.#at(x, y)}`;
  }

  /** @type {(x: number, y: number, radius: number, ...angles: number[]) => void} Always a whole circle. */
  arc(x, y, radius) {
    this.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius);
  }

  /** @type {(x: number, y: number, width: number, height: number) => void} */
  rect(x, y, width, height) {
    this.#path += `M${this.#at(x, y)}h${width}v${height}h${-width}z`;
  }

  /** @type {(x: number, y: number, width: number, height: number, radius: number) => void} */
  roundRect(x, y, width, height, radius) {
    const [r, across, down] = [radius, width - 2 * radius, height - 2 * radius].map((size) => Number(size.toFixed(2)));
    const turn = `a${r} ${r} 0 0 1`;
    this.#path += `M${this.#at(x + r, y)}h${across}${turn} ${r} ${r}v${down}${turn} ${-r} ${r}h${-across}${turn} ${-r} ${-r}v${-down}${turn} ${r} ${-r}z`;
  }

  fill() {
    this.#add("path", { d: this.#path, fill: this.fillStyle === "transparent" ? "none" : this.fillStyle });
  }

  stroke() {
    this.#add("path", { d: this.#path, ...this.#pen });
  }

  /** @type {(...box: [number, number, number, number]) => void} */
  fillRect(...box) {
    this.beginPath();
    this.rect(...box);
    this.fill();
  }

  /** @type {(...box: [number, number, number, number]) => void} */
  strokeRect(...box) {
    this.beginPath();
    this.rect(...box);
    this.stroke();
  }

  /** A picture is painted once, so there is never anything to clear. */
  clearRect() {}

  /** @type {(sprite: {paint: (context: SvgContext) => void}, x: number, y: number) => void} */
  drawImage(sprite, x, y) {
    this.save();
    this.translate(x, y);
    sprite.paint(this);
    this.restore();
  }

  /** @param {string} text */
  measureText(text) {
    return Object.assign(ruler, { font: this.font }).measureText(text);
  }

  /** @type {(text: string, x: number, y: number) => void} */
  fillText(text, x, y) {
    this.#write(text, x, y, { fill: this.fillStyle });
  }

  /** @type {(text: string, x: number, y: number) => void} */
  strokeText(text, x, y) {
    this.#write(text, x, y, this.#pen);
  }

  get #pen() {
    const shape = {
      "stroke-linecap": this.lineCap,
      "stroke-linejoin": this.lineJoin,
      "stroke-dasharray": this.dash.join(" ") || "none",
    };
    return { fill: "none", stroke: this.strokeStyle, "stroke-width": this.lineWidth, ...shape };
  }

  /** @type {(x: number, y: number) => string} */
  #at(x, y) {
    return `${(x + this.origin[0]).toFixed(1)} ${(y + this.origin[1]).toFixed(1)}`;
  }

  /** @type {(text: string, x: number, y: number, paint: object) => void} Always centred on `y`. */
  #write(text, x, y, paint) {
    const [, weight, size, family] = /** @type {string[]} */ (this.font.match(/^(?:(\d+) )?([\d.]+)px (.*)/));
    const [left, top] = this.#at(x, y + 0.33 * Number(size)).split(" ");
    const font = { "font-size": size, "font-weight": weight ?? 400, "font-family": family };
    // The viewer may lack the font, and its own must take no more room.
    const fit = { textLength: this.measureText(text).width.toFixed(1), lengthAdjust: "spacingAndGlyphs" };
    const element = this.#add("text", {
      x: left,
      y: top,
      "text-anchor": ANCHORS[this.textAlign],
      ...font,
      ...fit,
      ...paint,
    });
    element.textContent = `${text}`.replace(/[\p{Cc}\ufffe\uffff]/gu, "\ufffd"); // XML can't hold these.
  }

  /** @type {(tag: string, attributes: object) => Element} */
  #add(tag, attributes) {
    const element = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    if (this.globalAlpha < 1) element.setAttribute("opacity", this.globalAlpha.toFixed(2));
    return this.svg.appendChild(element);
  }
}
