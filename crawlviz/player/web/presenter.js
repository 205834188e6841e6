// Presenter mode: the player alone, full screen, in large type.
import { iconButton } from "./dom.js";

export class Presenter {
  constructor(player) {
    this.player = player;
    this.button = iconButton("Present", "M3 4h18v12H3zM12 16v4M8 20h8", () => this.toggle(), "P");
    player.graph.corner.append(this.button);
    document.addEventListener("fullscreenchange", () => this.#show(document.fullscreenElement !== null));
  }

  toggle() {
    if (document.fullscreenElement) this.leave();
    else this.player.root.requestFullscreen?.().catch(() => {}); // Refused in a frame that doesn't allow it.
  }

  leave() {
    if (document.fullscreenElement) document.exitFullscreen();
  }

  #show(isOn) {
    this.player.root.classList.toggle("presenting", isOn);
    this.button.setAttribute("aria-pressed", isOn);
    this.player.refreshTheme();
  }
}
