// @ts-check
import assert from "node:assert/strict";
import { test } from "node:test";
import { across, arrange } from "../../crawlviz/player/web/map/layout.js";
import { Cycles } from "../../crawlviz/player/web/replay/cycles.js";
import { countUpTo, Fold } from "../../crawlviz/player/web/replay/fold.js";
import { Track } from "../../crawlviz/player/web/replay/track.js";
import { atMost, phrase, say, useCatalogue } from "../../crawlviz/player/web/words/messages.js";

test("steps are counted up to and including the one asked for", () => {
  const counts = [0, 2, 3, 9].map((step) => countUpTo([2, 2, 5], step));
  assert.deepEqual(counts, [0, 2, 2, 3]);
});

test("a fold gives the same state in any direction, and never starts far back", () => {
  let applied = 0;
  const fold = new Fold(new Int32Array(2), (state, change) => {
    applied++;
    state[change % 2] += change % 3 ? 1 : -1;
  });
  const plain = (/** @type {number} */ changes) => {
    const state = [0, 0];
    for (let change = 0; change < changes; change++) state[change % 2] += change % 3 ? 1 : -1;
    return state;
  };
  fold.after(100_000).fill(7); // A caller may do what it likes with its state.
  for (const changes of [100_000, 0, 99_999, 2048, 2047, 51_234]) {
    applied = 0;
    assert.deepEqual([...fold.after(changes)], plain(changes));
    assert.ok(applied < 2048);
  }
});

/**
 * @param {boolean} hasCells
 * @param {number[][]} changes  step, slot and page
 */
function trackOf(hasCells, changes) {
  const [step, slot, value] = [0, 1, 2].map((part) => Int32Array.from(changes, (change) => change[part]));
  return new Track(/** @type {any} */ ({ bytes: [], bits: 4, changes: { step, slot, value } }), hasCells);
}

test("a bit can be cleared, and set again by another page", () => {
  const track = trackOf(true, [
    [1, 2, 7],
    [3, 2, -1],
    [5, 2, 8],
  ]);
  const seen = [0, 2, 4, 5].map((step) => [track.insides(step).slots[2], track.holder(2, step).page]);
  assert.deepEqual(seen.flat(), [0, -1, 1, 7, 0, -1, 1, 8]);
});

test("a row that is given up stays in place, empty", () => {
  const track = trackOf(false, [
    [1, 0, 7],
    [2, 1, 8],
    [4, 0, -1],
  ]);
  const rows = [0, 1, 3, 4].map((step) => [...track.insides(step).slots]);
  assert.deepEqual(rows, [[], [7], [7, 8], [-1, 8]]);
  assert.equal(track.insides(4).taken, 1);
});

test("a link closes a cycle only by links checked before it", () => {
  const links = { source: [0, 1, 2, 2, 3, 3], page: [1, 2, 0, 3, 3, 1] };
  const cycles = new Cycles(links, 4, () => true);
  const closed = [1, 2, 3, 4, 5, 6].map((step) => cycles.closedAt(step));
  assert.deepEqual(closed, [[], [], [0, 1, 2], [], [3], [1, 2, 3]]);
});

test("a message takes plurals, lists and elements, and a value is never read as a message", () => {
  useCatalogue({ "language.locale": "en-GB", lost: "{who} lost {n|# page|# pages}", "count.more": "{count} more" });
  const element = {};
  assert.equal(say("lost", { who: atMost([..."abcd"], 3), n: 1200 }), "a, b and 2 more lost 1,200 pages");
  assert.equal(say("lost", { who: "{n}", n: 1 }), "{n} lost 1 page");
  assert.ok(phrase("lost", { who: element, n: 0 }).includes(element));
  assert.throws(() => say("lost", { n: 1 }), /needs who/);
});

test("the boxes of a site map fit its room, keep apart, and hold their cells", () => {
  const room = { width: 780, height: 430, title: { width: 180, height: 23 } };
  for (let seed = 1; seed < 300; seed++) {
    const counts = Array.from(
      { length: 1 + (seed % 24) },
      (_, i) => 1 + Math.floor((seed * 7) ** 1.1 / (i + 1) ** (seed % 3)),
    );
    const { kind, cell, boxes } = arrange(counts, room);
    for (const [i, { left, top, width, height }] of boxes.entries()) {
      assert.ok(left + width <= room.width + 1 && top + height <= room.height + 1);
      const rows = kind === "bars" ? 0 : Math.ceil(counts[i] / across(width, cell));
      assert.ok(room.title.height + rows * cell.height <= height);
      const isApart = (/** @type {typeof boxes[0]} */ other) =>
        other.left >= left + width ||
        other.top >= top + height ||
        left >= other.left + other.width ||
        top >= other.top + other.height;
      assert.ok(boxes.slice(0, i).every(isApart));
    }
  }
});
