// @ts-check
// A page over the whole run: when it was found, from where, and why it was lost if it was.
import { NOBODY } from "../replay/payload.js";
import { atMost, phrase } from "./messages.js";
import { whyRefetched } from "./mishaps.js";
import { blame, fooledAt, pageFact, ruling } from "./narration.js";

/**
 * @typedef {import("./messages.js").Part} Part
 * @typedef {{page: (page: number) => Part, step: (step: number) => Part}} Links
 */

/**
 * Its paragraphs, and what to light up: the lost pages, refused one first, with the culprits and their bits.
 * @param {import("../replay/replay.js").Replay} replay
 * @param {number} page
 * @param {Links} links
 */
export function biography(replay, page, links) {
  const { end, run } = replay;
  const state = end.stateOf(page);
  const foundAt = replay.firstStep(page);
  const source = run.source[foundAt - 1];
  const found = !foundAt
    ? []
    : source === NOBODY
      ? phrase("story.start")
      : phrase("story.found", { step: links.step(foundAt), source: links.page(source) });
  const skips = [" ", ...phrase(end.skips[page] ? "story.skipped" : "story.never_skipped", { times: end.skips[page] })];

  if (state === "falsePositive" || state === "cutOff") {
    const refused = state === "cutOff" ? run.cutOffBy[page] : page;
    const step = replay.firstStep(refused, (each) => replay.event(each).reason === "false_positive");
    const { cause, bits, culprits } = blame(replay, refused, step);
    const why = phrase(`story.${page === refused ? "refused" : "cut_off"}_${cause}`, {
      refused: links.page(refused),
      step: links.step(step),
      driver: run.driverTitle,
      bits: atMost(bits.map(String), 7),
      culprits: atMost(culprits.map(links.page), 7),
    });
    const behind = replay.behind(refused);
    const cost = behind.length ? phrase("story.cost", { pages: behind.length }) : [];
    return {
      paragraphs: [found, page === refused ? [...why, ...skips] : why, cost],
      lost: [refused, ...behind],
      culprits,
      bits,
    };
  }

  if (["duplicate", "trap", "ruledOut"].includes(state)) {
    const why = state === "ruledOut" && !foundAt ? "behind" : state;
    return {
      paragraphs: [found, phrase(`ruled.story_${why}`, ruling(replay, page))],
      lost: [],
      culprits: [],
      bits: [],
    };
  }

  const times = end.fetches[page];
  const fetchedAt = replay.firstStep(page, (step) => replay.event(step).kind === "fetch");
  const unfetched =
    state === "starved" ? "starved" : state !== "stranded" ? "not_reached" : foundAt ? "stranded" : "behind_stranded";
  const fate = times > 1 ? "refetched" : times ? "fetched" : unfetched;
  const methods = fooledAt(
    replay,
    replay.firstStep(page, (step) => replay.isCheck(step)),
  );
  const paragraphs = [
    found,
    [...phrase(`story.${fate}`, { step: links.step(fetchedAt || replay.mishaps.crash), times }), ...skips],
    times > 1 ? whyRefetched(replay, page, links.page) : [],
    [pageFact(replay, page)].filter(Boolean),
    methods.length ? phrase("story.watchers_wrong", { methods }) : [],
  ];
  return {
    paragraphs: state === "unreachable" ? [phrase("story.unreachable")] : paragraphs,
    lost: [],
    culprits: [],
    bits: [],
  };
}
