// @ts-check
// Plays packed runs without a browser, and prints what the player would show. test_replay.py is the judge.
import { readFileSync } from "node:fs";
import { unpack } from "../../crawlviz/player/web/replay/packing.js";
import { Replay } from "../../crawlviz/player/web/replay/replay.js";
import { biography } from "../../crawlviz/player/web/words/biography.js";
import { say, useCatalogue } from "../../crawlviz/player/web/words/messages.js";
import { narrate } from "../../crawlviz/player/web/words/narration.js";

/** @param {any} data */
function play({ run, scene, steps }) {
  const replay = new Replay(run, scene);
  const name = (/** @type {number} */ page) => replay.names[page] ?? null;
  const byName = (/** @type {(page: number) => unknown} */ of) =>
    Object.fromEntries(replay.names.map((each, page) => [each, of(page)]));
  const frames = [...steps].map((/** @type {number} */ step) => {
    const frame = replay.frame(step);
    const { event } = frame;
    const methods = replay.watchers.map(({ name: method, view, track }) => {
      const { slots, taken } = track.insides(step);
      const holds = view === "cells" ? taken : [...slots].map(name).filter(Boolean);
      return [method, { ...track.figures(step), verdict: track.verdict(step), holds }];
    });
    return {
      event: event && [event.kind, name(event.page), name(event.source), event.reason],
      queue: frame.queue.map(name),
      counts: frame.counts,
      cycle: replay.cycleAt(step).map(name),
      states: byName(frame.stateOf),
      skips: byName((page) => frame.skips[page]),
      methods: Object.fromEntries(methods),
      turn:
        step && replay.turns.at(step)?.last === step
          ? narrate(replay, frame, name, true)
              .flatMap(({ words }) => words)
              .join("")
          : "",
      around: [-1, 1].map((turns) => replay.turns.endFrom(step, turns)),
      sentence: narrate(replay, frame, name)
        .map(({ words }) => words.join(""))
        .join(" "),
    };
  });
  const story = (/** @type {number} */ page) => biography(replay, page, { page: name, step: String }).paragraphs;
  return { frames, stories: scene.names.length < 100 && byName((page) => story(page).flat().join("")) };
}

const { catalogue, runs, messages, columns } = unpack(readFileSync(0));
useCatalogue(catalogue);
const said = messages.map((/** @type {[string, any]} */ [id, values]) => say(id, values));
console.log(
  JSON.stringify({ runs: runs.map(play), said, columns: columns.map((/** @type {any} */ each) => [...each]) }),
);
