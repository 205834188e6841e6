// Play, pause, step and scrub.
import { el, fill, icon, iconButton, setText, Surface } from "./dom.js";
import { number } from "./format.js";
import { countUpTo } from "./replay.js";

const SPEEDS = [0.5, 1, 2, 5, 20, 100, 500, 2000]; // Steps a second.
const LONGEST_PLAY_SECONDS = 60;
const MARKED_METHODS = ["bloom", "bitmap", "md5"];
const THUMB_WIDTH = 14;
const ICONS = {
  start: "M6 5v14M18 5l-8 7 8 7",
  previousPage: "M11 5l-7 7 7 7M19 5l-7 7 7 7",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  nextPage: "M13 5l7 7-7 7M5 5l7 7-7 7",
  end: "M18 5v14M6 5l8 7-8 7",
  play: "M7 5v14l12-7z",
  pause: "M7 5h2v14H7zM15 5h2v14h-2z",
};

export class Transport {
  #animation = null;

  constructor(player) {
    this.player = player;
    this.playButton = el("button.play", { title: "Play or pause (Space)", onclick: () => this.toggle() });
    this.mistakeButton = el("button.mistake", { onclick: () => this.nextMistake() }, "Next mistake");
    const speeds = SPEEDS.map((speed) => el("option", { value: speed }, `${speed} / s`));
    this.speed = el("select", { "aria-label": "Speed", title: "Steps a second" }, ...speeds);
    const oninput = () => this.jump(this.slider.valueAsNumber);
    this.slider = el("input", { type: "range", min: 0, "aria-label": "Step", oninput });
    this.marks = new Surface("marks", () => this.restyle());
    this.counter = el("span.counter");
    this.tools = el("div.tools");
    this.root = el(
      "div.transport",
      {},
      el(
        "div.buttons",
        {},
        iconButton("Go to start", ICONS.start, () => this.jump(0), "Home"),
        iconButton("Previous page", ICONS.previousPage, () => this.movePage(-1), "Shift+←"),
        iconButton("Previous step", ICONS.previous, () => this.moveStep(-1), "←"),
        this.playButton,
        iconButton("Next step", ICONS.next, () => this.moveStep(1), "→"),
        iconButton("Next page", ICONS.nextPage, () => this.movePage(1), "Shift+→"),
        iconButton("Go to end", ICONS.end, () => this.jump(Infinity), "End"),
        this.speed,
        this.mistakeButton,
        this.tools,
      ),
      el("div.timeline", {}, el("div.scrubber", {}, this.marks.canvas, this.slider), this.counter),
    );
    this.pause();
  }

  load(isNew) {
    const { lastStep, erring, methods } = this.player.replay;
    if (isNew) {
      this.pause();
      const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.speed.value = isCalm ? 1 : SPEEDS.find((speed) => speed >= 2 && lastStep / speed <= LONGEST_PLAY_SECONDS);
    }
    this.slider.max = lastStep;
    this.counter.style.minWidth = `${2 * number(lastStep).length + 6}ch`;
    this.mistakeButton.disabled = !erring;
    this.mistakeButton.title = erring
      ? `Next false positive: ${methods[erring].title} (M)`
      : "No method makes a mistake in these steps";
    this.restyle();
  }

  /** Marks each method's mistakes under the scrubber, a lane each, and a lesson's stops across them. */
  restyle() {
    const { replay, theme } = this.player;
    if (!replay || !theme) return;
    const context = this.marks.clear();
    const lanes = MARKED_METHODS.filter((name) => replay.methods[name].mistakes.length);
    const height = this.marks.height / Math.max(2, lanes.length);
    const span = (this.marks.width - THUMB_WIDTH) / Math.max(1, replay.lastStep);
    const width = Math.max(2, Math.min(span - 1, 7));
    lanes.forEach((name, lane) => {
      context.fillStyle = theme[name] ?? theme.other;
      for (const step of replay.methods[name].mistakes) {
        context.fillRect(THUMB_WIDTH / 2 + step * span - width / 2, lane * height, width, height - 1);
      }
    });
    context.fillStyle = theme.ink;
    for (const { step } of this.player.lesson.stops)
      context.fillRect(THUMB_WIDTH / 2 + step * span - 1, 0, 2, this.marks.height);
  }

  draw({ step, isTotals }) {
    const { lastStep, recorded } = this.player.replay;
    this.slider.value = step;
    this.slider.style.setProperty("--done", `${(100 * step) / Math.max(1, lastStep)}%`);
    setText(this.counter, isTotals ? "Final totals" : `Step ${number(step)} / ${number(recorded)}`);
  }

  jump(step) {
    this.pause();
    this.player.goTo(step);
  }

  moveStep(by) {
    this.jump(this.player.step + by);
  }

  /** To the next or the previous fetch. */
  movePage(direction) {
    const { replay, step } = this.player;
    const fetches = replay.fetchSteps;
    if (direction > 0) this.jump(fetches[countUpTo(fetches, step)] ?? Infinity);
    else this.jump(fetches[countUpTo(fetches, step - 1) - 1] ?? 0);
  }

  /** After the last mistake it goes round to the first. */
  nextMistake() {
    const { replay, step } = this.player;
    if (!replay.erring) return;
    const { mistakes } = replay.methods[replay.erring];
    this.player.panels.reveal(replay.erring);
    this.jump(mistakes[countUpTo(mistakes, step) % mistakes.length]);
  }

  toggle() {
    if (this.#animation === null) this.play();
    else this.pause();
  }

  play() {
    const { player } = this;
    if (player.step === player.replay.lastStep) player.goTo(0);
    fill(this.playButton, icon(ICONS.pause), "Pause");
    let before = null;
    let owed = 1; // The first step comes at once.
    const tick = (now) => {
      // A tab that was hidden shouldn't leap ahead.
      owed += (Math.min(now - (before ?? now), 250) / 1000) * this.speed.value;
      before = now;
      const stop = player.lesson.nextStop ?? player.replay.lastStep;
      if (owed >= 1) player.goTo(Math.min(stop, player.step + Math.floor(owed)));
      owed %= 1;
      if (player.step === stop || !player.root.isConnected) this.pause();
      else this.#animation = requestAnimationFrame(tick);
    };
    this.#animation = requestAnimationFrame(tick);
  }

  pause() {
    cancelAnimationFrame(this.#animation);
    this.#animation = null;
    if (this.playButton.textContent !== "Play") fill(this.playButton, icon(ICONS.play), "Play");
  }
}
