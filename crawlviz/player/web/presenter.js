// Presenter mode: the player alone, full screen, in large type.
import { iconButton } from "./dom.js";
import { say } from "./words/messages.js";

export class Presenter {
  constructor(player) {
    this.player = player;
    this.button = iconButton(say("control.present"), "M3 4h18v12H3zM12 16v4M8 20h8", () => this.toggle(), "P");
    player.transport.tools.append(this.button);
    player.root.addEventListener("fullscreenchange", () => this.#show(player.root.matches(":fullscreen")));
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
