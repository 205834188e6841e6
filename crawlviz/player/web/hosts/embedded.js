// @ts-check
// The player on a page that can change its run. The scene, the run and the state arrive apart, in any order.

import { Player } from "../player.js";
import { unpack } from "../replay/packing.js";
import catalogues from "../words/catalogues.js";
import { useCatalogue } from "../words/messages.js";

const ID_LETTERS = 16;
/** @type {typeof globalThis & {crawlvizPlayer?: PromiseWithResolvers<Player>}} Where address.js finds the player. */
const shared = globalThis;

/**
 * @typedef {{id: string}} Request
 * @typedef {{parts: {scene: string, run: string}, handled: string[], session: string}} State
 */

/** Holds one player for as long as the page keeps it, so that its step and zoom outlast any redrawing around it. */
export class Host {
  #player;
  /** @type {Map<string, object>} */
  #parts = new Map();
  /** @type {?{holder: ShadowRoot, state: State, send: (requests: Request[]) => void}} */
  #mounted = null;
  /** @type {Request[]} Requests sent in quick succession can be dropped, so they are resent until handled. */
  #outbox = [];
  #hasShown = false;

  /** @param {string} language */
  constructor(language) {
    useCatalogue(catalogues[language]);
    this.#player = new Player((/** @type {object} */ details) => this.#request(details));
  }

  /** @param {Uint8Array} named  an id, and then packed data */
  receive(named) {
    const id = new TextDecoder().decode(named.subarray(0, ID_LETTERS));
    if (this.#parts.has(id)) return;
    this.#parts.set(id, unpack(named.subarray(ID_LETTERS)));
    this.#show();
  }

  /**
   * @param {ShadowRoot} holder
   * @param {State} state
   * @param {(requests: Request[]) => void} send
   */
  mount(holder, state, send) {
    const isNewSession = state.session !== this.#mounted?.state.session;
    this.#mounted = { holder, state, send };
    this.#outbox = this.#outbox.filter(({ id }) => !state.handled.includes(id));
    if (isNewSession && this.#outbox.length) send(this.#outbox); // Asked while the connection was down.
    this.#show();
  }

  #show() {
    if (!this.#mounted) return;
    const { holder, state } = this.#mounted;
    const [scene, run] = [this.#parts.get(state.parts.scene), this.#parts.get(state.parts.run)];
    if (!scene || !run) return;
    // Parts that came before these are done with. Later ones wait for their state.
    for (const [id, part] of this.#parts) {
      if (part === run) break;
      if (part !== scene) this.#parts.delete(id);
    }
    this.#player.attachTo(holder);
    this.#player.load({ ...state, scene, run }, this.#outbox);
    if (this.#hasShown) return;
    this.#hasShown = true;
    this.#player.takeKeysFrom(document);
    for (const use of ["input", "click"]) {
      document.addEventListener(
        use,
        (event) => {
          this.#player.mayBeBehind ||= !event.composedPath().includes(this.#player.root);
        },
        true,
      );
    }
    shared.crawlvizPlayer ??= Promise.withResolvers();
    shared.crawlvizPlayer.resolve(this.#player);
  }

  /** @param {object} details */
  #request(details) {
    this.#player.mayBeBehind = true;
    this.#outbox = [...this.#outbox, { ...details, id: `${Date.now()}-${Math.random().toString(36).slice(2)}` }];
    this.#mounted?.send(this.#outbox);
  }
}
