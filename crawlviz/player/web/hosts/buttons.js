// @ts-check
// Mends Streamlit's buttons on every page of the dashboard. It is loaded without the player, so it imports nothing.

const GRID_PAUSE_MS = 400; // A table reports an edit only after a pause.

/** @type {typeof globalThis & {crawlvizButtons?: boolean}} */
const shared = globalThis;

/** @param {MouseEvent} event */
function onClick(event) {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (!button?.closest(".stButton, .stFormSubmitButton, .stDownloadButton")) return;
  if (event.detail > 1) {
    event.stopPropagation();
    event.preventDefault();
  } else if (event.isTrusted && button.closest("[role=dialog]")?.querySelector(".stDataFrame")) {
    event.stopPropagation();
    setTimeout(() => button.click(), GRID_PAUSE_MS);
  } else if (button.closest(".stDownloadButton")) {
    keepFocus(button);
  }
}

/** @param {HTMLButtonElement} button  disabled while its file is made, which drops the focus */
function keepFocus(button) {
  const observer = new MutationObserver(() => {
    if (button.disabled) return;
    observer.disconnect();
    if (document.activeElement?.contains(button)) button.focus();
  });
  observer.observe(button, { attributeFilter: ["disabled"] });
}

export default () => {
  if (!shared.crawlvizButtons) addEventListener("click", onClick, true);
  shared.crawlvizButtons = true;
};
