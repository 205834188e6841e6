// One method's panel: its figures so far, its answer to this check, and its insides.
import { BitGrid } from "./bit-grid.js";
import { el, setAttribute, setText } from "./dom.js";
import { bytes, number } from "./format.js";
import { Rows } from "./rows.js";

const VERDICTS = { new: "new", collision: "new, collides", seen: "seen", mistake: "seen: wrong!" };
const MEANINGS = {
  bytes: "Bytes really used, as measured",
  payloadBytes: "What a textbook counts: only the URLs' letters, the fingerprints or the bits",
  collisions: "URLs that found a bit, bucket or fingerprint of theirs already taken",
  falsePositives: "New URLs that it took for seen",
  pagesLost: "Pages lost in a whole crawl with this method driving: false positives, and the pages behind them",
};

export class Card {
  constructor(player, name) {
    this.player = player;
    this.name = name;
    const { title, hashes } = player.replay.methods[name];
    this.insides = hashes ? new BitGrid(player, name) : new Rows(player, name);
    this.verdict = el("span.verdict");
    this.drive = el("button.drive", { onclick: () => player.request({ action: "set", settings: { method: name } }) });
    this.values = {};
    this.words = {};
    const figure = (key) => {
      this.values[key] = el("b", { "data-figure": key });
      this.words[key] = el("span");
      return el(`span.${key}`, { title: MEANINGS[key] }, this.values[key], " ", this.words[key]);
    };
    this.bars = { bytes: el("i.real"), payloadBytes: el("i.textbook") };
    this.notRun = el("p.not-run");
    this.body = el(
      "div.body",
      {},
      el("div.memory", {}, el("span.bars", {}, ...Object.values(this.bars)), figure("bytes"), figure("payloadBytes")),
      el("div.figures", {}, figure("collisions"), figure("falsePositives"), figure("pagesLost")),
      this.insides.root,
    );
    const header = el("header", {}, el("h3", {}, title), this.verdict, this.drive);
    this.root = el("section.card", { "data-method": name, "aria-label": title }, header, this.body, this.notRun);
  }

  load() {
    const { replay, request } = this.player;
    const { title, notRun } = replay.methods[this.name];
    const drives = replay.driver === this.name;
    this.root.classList.toggle("driving", drives);
    this.drive.textContent = drives ? "Driving" : "Drive";
    this.drive.setAttribute("aria-label", drives ? `${title} is driving` : `Drive with ${title}`);
    this.drive.title = "The driver decides which links are skipped";
    this.drive.disabled = drives;
    this.drive.hidden = !drives && (!request || Boolean(notRun));
    this.body.hidden = Boolean(notRun);
    this.notRun.hidden = !notRun;
    this.notRun.textContent = `Not run: ${notRun}.`;
    this.barEnd = Math.log1p(Math.max(...Object.values(replay.methods).map((method) => method.bytes?.at(-1) ?? 0)));
  }

  draw(frame) {
    const { replay } = this.player;
    const method = replay.methods[this.name];
    const verdict = replay.verdict(this.name, frame);
    setText(this.verdict, VERDICTS[verdict] ?? "");
    setAttribute(this.root, "data-verdict", verdict ?? "");
    if (method.notRun) return;
    const at = frame.figures;
    const place = this.name === "file" || this.name === "sqlite" ? "on disk" : "real";
    this.#show("bytes", method.bytes[at], place, bytes);
    this.#show("payloadBytes", method.payloadBytes[at], "textbook", bytes);
    this.#show("collisions", method.collisions[at], method.collisions[at] === 1 ? "collision" : "collisions");
    this.#show(
      "falsePositives",
      method.falsePositives[at],
      `false positive${method.falsePositives[at] === 1 ? "" : "s"}`,
    );
    this.#show("pagesLost", method.pagesLost, replay.driver === this.name ? "lost by the end" : "lost if it drove");
    for (const [key, bar] of Object.entries(this.bars)) {
      const share = Math.min(1, Math.log1p(method[key][at]) / this.barEnd);
      setAttribute(bar, "style", `width: ${Math.round(100 * share)}%`);
    }
    this.insides.draw(frame, verdict);
  }

  #show(key, value, word, format = number) {
    setText(this.values[key], format(value));
    setText(this.words[key], word);
    setAttribute(this.values[key], "data-value", value);
  }
}
