// @ts-check
// On every page of the dashboard, keeps the cookie and the address that lead back to this tab's work.
// It is loaded without the player, so it imports nothing.

const POLL_MS = 500; // Browsers limit how often the address may change.
const COOKIE_SECONDS = 365 * 86_400;

/**
 * @typedef {{project: string, step: number}} Place
 * @typedef {{cookie: string, secret: string, project: string, isLesson: boolean, query: Record<string, ?string>, opening: ?Place}} Data
 * @typedef {{data: {project: string}, step: number, root: Element, goTo: (step: number) => void}} Player
 * @type {typeof globalThis & {crawlvizAddress?: Address, crawlvizPlayer?: PromiseWithResolvers<Player>}}
 */
const shared = globalThis;

class Address {
  /** @type {?Player} */
  #player = null;
  /** @type {(name: string, value: number | object) => void} */
  tell = () => {};
  #push = history.pushState.bind(history);
  #path = location.pathname;
  #awaited = ""; // The project that Back or Forward leads to, until it comes.
  #known = new Set();

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.opening = placeBeforeReload() ?? data.opening;
    shared.crawlvizPlayer ??= Promise.withResolvers();
    shared.crawlvizPlayer.promise.then((player) => {
      this.#player = player;
      if (this.opening?.project === player.data.project && !player.step) player.goTo(this.opening.step);
    });
    // Streamlit drops the query at a change of page, and adds a history entry at a change of query.
    history.pushState = (state, title, url) => {
      const { pathname } = new URL(url ?? "", location.href);
      if (pathname !== location.pathname) this.#push(state, title, pathname + location.search);
    };
    setInterval(() => this.write(), POLL_MS);
    // Python hears of the step only when Save needs it, since each report costs a rerun.
    addEventListener(
      "click",
      ({ target }) => {
        this.#awaited = "";
        this.write(); // The click may lead to another entry of the history.
        if (target instanceof Element && target.closest(".st-key-open-save")) this.tell("step", this.step);
      },
      true,
    );
    addEventListener("popstate", ({ state }) => {
      const left = state?.crawlviz;
      const isWanted =
        left?.isPlay && left.project !== (this.#awaited || this.data.project) && (left.isLesson || this.data.isLesson);
      if (!isWanted) return;
      this.#awaited = left.project;
      this.tell("back", { ...left, time: Date.now() });
    });
    addEventListener("pagehide", () => sessionStorage.setItem("crawlviz-place", JSON.stringify(this.place)));
  }

  get place() {
    return this.#player ? { project: this.#player.data.project, step: this.#player.step } : this.opening;
  }

  get step() {
    return this.place?.project === this.data.project ? this.place.step : 0;
  }

  /** @param {Data} data */
  update(data) {
    // Each lesson gets an entry in the history, so that Back leads to the one before.
    const isAnother = data.project !== this.data.project;
    const isOnSamePage = this.#path === location.pathname;
    if (isAnother && isOnSamePage && !this.#awaited && (data.isLesson || this.data.isLesson))
      this.#push({}, "", location.href);
    // One that was no longer kept comes back from its link, under another name.
    if (data.project === this.#awaited || !this.#known.has(data.project)) this.#awaited = "";
    this.#known.add(data.project);
    this.#path = location.pathname;
    this.data = data;
    this.write();
  }

  write() {
    if (this.#awaited) return;
    const url = new URL(location.href);
    for (const [name, value] of Object.entries({ ...this.data.query, step: String(this.step) })) {
      url.searchParams.delete(name);
      if (value) url.searchParams.append(name, value);
    }
    const { project, isLesson, query } = this.data;
    const crawlviz = { project, isLesson, run: query.run, isPlay: Boolean(this.#player?.root.isConnected) };
    const isStale = url.href !== location.href || JSON.stringify(crawlviz) !== JSON.stringify(history.state?.crawlviz);
    if (isStale) history.replaceState({ ...history.state, crawlviz }, "", url);
  }
}

/** @returns {?Place} exact, where the address may be one poll behind */
function placeBeforeReload() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  try {
    return load?.type === "reload" ? JSON.parse(sessionStorage.getItem("crawlviz-place") ?? "null") : null;
  } catch {
    return null; // A browser that refuses cookies refuses this too.
  }
}

/** @param {{data: Data, setStateValue: (name: string, value: string | number | object) => void}} component */
export default ({ data, setStateValue }) => {
  // Tabs that open together are each offered a secret. The first one set stays, and the others take it.
  const secret = document.cookie.match(`(?:^|; )${data.cookie}=(\\w+)`)?.[1] ?? data.secret;
  const secure = location.protocol === "https:" ? "; secure" : "";
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs HTTPS, which a classroom server may lack
  document.cookie = `${data.cookie}=${secret}; path=/; max-age=${COOKIE_SECONDS}; samesite=lax${secure}`;
  if (secret !== data.secret) setStateValue("secret", secret);
  shared.crawlvizAddress ??= new Address(data);
  shared.crawlvizAddress.tell = setStateValue;
  shared.crawlvizAddress.update(data);
};
