// Memory and false positives over the steps so far, for the methods in view.
import { el, Surface } from "./dom.js";
import { bytes, number } from "./format.js";
import { countUpTo } from "./replay.js";

const DASHES = { set: [], bitmap: [5, 4], bloom: [] };

export class Chart {
  constructor(player) {
    this.player = player;
    this.surface = new Surface("chart", () => player.draw());
    const label = "Chart of memory and false positives over the steps so far";
    this.root = el("div.chart-box", { role: "img", "aria-label": label }, this.surface.canvas);
  }

  draw(frame, shown) {
    const { width } = this.surface;
    const context = this.surface.clear();
    // Bloom goes under the dashed bitmap, because the two often share a line.
    const names = shown.filter((name) => !this.player.replay.methods[name].notRun).reverse();
    const plots = [
      { key: "bytes", title: "Memory (log)", scale: Math.log1p, format: bytes, left: 0 },
      { key: "falsePositives", title: "False positives", scale: (count) => count, format: number, left: width * 0.53 },
    ];
    for (const plot of plots) this.#plot(context, frame, names, { ...plot, width: width * 0.47 });
  }

  #plot(context, frame, names, { key, title, scale, format, left, width }) {
    const { replay, theme } = this.player;
    const [top, bottom] = [theme.size * 1.4, this.surface.height - 3];
    const end = replay.firstChecks.step.length + frame.isTotals;
    const most = Math.max(1, ...names.map((name) => replay.methods[name][key][end]));
    Object.assign(context, { font: theme.font(0.8), fillStyle: theme.muted, textBaseline: "top", textAlign: "left" });
    context.fillText(title, left, 2);
    context.textAlign = "right";
    context.fillText(`top: ${format(most)}`, left + width, 2);
    context.fillStyle = theme.card;
    context.fillRect(left, top - 3, width, bottom - top + 6);

    const xOf = (step) => left + (width * step) / Math.max(1, replay.lastStep);
    const stride = Math.ceil((6 * replay.lastStep) / width);
    for (const name of names) {
      const values = replay.methods[name][key];
      const yOf = (index) => bottom - ((bottom - top) * scale(values[index])) / scale(most);
      context.beginPath();
      for (let step = 0; step < frame.step; step += stride) {
        context.lineTo(xOf(step), yOf(countUpTo(replay.firstChecks.step, step)));
      }
      context.lineTo(xOf(frame.step), yOf(frame.figures));
      Object.assign(context, { strokeStyle: theme[name] ?? theme.other, lineWidth: 2, lineJoin: "round" });
      context.setLineDash(DASHES[name] ?? [2, 2]);
      context.stroke();
      context.fillStyle = context.strokeStyle;
      context.fillRect(Math.min(xOf(frame.step), left + width - 4), yOf(frame.figures) - 2, 4, 4);
    }
  }
}
