// One method's panel: its figures so far, its answer to this check, and its insides.
import { BitGrid } from "./bit-grid.js";
import { el, setAttribute, setText } from "./dom.js";
import { Rows } from "./rows.js";
import { phrase, say } from "./words/messages.js";
import { bytes, number } from "./words/numbers.js";

export class Card {
  constructor(player, { name, title, view, featured, colours }) {
    this.player = player;
    this.insides = view === "cells" ? new BitGrid(player, this) : new Rows(player, this);
    this.verdict = el("span.verdict");
    this.drive = el("button.drive", { onclick: () => player.request({ action: "changeSettings", settings: { method: name } }) });
    this.values = {};
    const figure = (key) => {
      this.values[key] = el("b", { "data-figure": key });
      return el(`span.${key}`, { title: say(`figure_help.${key}`) }, "", this.values[key], "");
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
    const about = { "data-method": name, "data-view": view, "aria-label": title };
    this.root = el(featured ? "section.card" : "section.card.more", about, header, this.body, this.notRun);
    this.root.style.setProperty("--accent", `light-dark(${colours})`);
  }

  load(method) {
    this.method = method;
    const { replay, request } = this.player;
    const { title, notRun } = method;
    const drives = replay.driver === method;
    this.root.classList.toggle("driving", drives);
    this.drive.textContent = drives ? say("panel.driving") : say("panel.drive");
    this.drive.setAttribute("aria-label", say(drives ? "panel.is_driving" : "panel.drive_with", { title }));
    this.drive.title = say("panel.drive_help");
    this.drive.disabled = drives;
    this.drive.hidden = !drives && (!request || Boolean(notRun));
    this.body.hidden = !method.track;
    this.notRun.hidden = Boolean(method.track);
    this.notRun.textContent = notRun ? say("panel.not_run", { why: notRun }) : say("panel.measuring");
    this.barEnd = Math.log1p(Math.max(...replay.watchers.map(({ track }) => track.data.bytes.at(-1))));
  }

  draw(frame) {
    const { track, durable } = this.method;
    const verdict = track?.verdict(frame.step) ?? "unasked";
    setText(this.verdict, say(`verdict.${verdict}`));
    setAttribute(this.root, "data-verdict", verdict);
    if (!track) return;
    const figures = { ...track.figures(frame.step), pagesLost: track.data.pagesLost };
    const messages = {
      bytes: figures.measuredAt < frame.step ? "earlier" : durable ? "on_disk" : "real",
      pagesLost: this.player.replay.driver === this.method ? "lost" : "would_lose",
    };
    for (const [key, value] of Object.entries(this.values)) {
      const count = figures[key];
      const words = phrase(`figure.${messages[key] ?? key}`, { value, count, step: figures.measuredAt });
      setText(value.previousSibling, words.slice(0, words.indexOf(value)).join(""));
      setText(value, key in this.bars ? bytes(count) : number(count));
      setText(value.nextSibling, words.slice(words.indexOf(value) + 1).join(""));
      setAttribute(value, "data-value", count);
    }
    for (const [key, bar] of Object.entries(this.bars)) {
      const share = Math.min(1, Math.log1p(figures[key]) / this.barEnd);
      setAttribute(bar, "style", `width: ${Math.round(100 * share)}%`);
    }
    this.insides.draw(frame, verdict);
  }
}
