// The keyboard. PageUp and PageDown are what a presenter's clicker sends.

const TYPING = "input:not([type=range], [type=checkbox]), textarea, select, [contenteditable], [role=grid], [role=dialog] *";
const PRESSABLE = "button, summary, a, [role=tab]";

export function listenForKeys(player) {
  const { transport } = player;
  const actions = {
    " ": () => transport.toggle(),
    ArrowRight: (shift) => (shift ? transport.movePage(1) : transport.moveStep(1)),
    ArrowLeft: (shift) => (shift ? transport.movePage(-1) : transport.moveStep(-1)),
    PageDown: () => transport.moveStep(1),
    PageUp: () => transport.moveStep(-1),
    Home: () => transport.jump(0),
    End: () => transport.jump(Infinity),
    m: () => transport.nextMistake(),
    e: () => player.editor?.toggle(),
    f: () => player.graph.fit(),
  };
  const withControl = {
    z: (shift) => player.request?.({ action: shift ? "redo" : "undo" }),
    y: () => player.request?.({ action: "redo" }),
  };
  document.addEventListener("keydown", (event) => {
    const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
    const action = (event.ctrlKey || event.metaKey ? withControl : actions)[key];
    if (!action || !player.root.isConnected || event.altKey) return;
    const target = event.composedPath()[0];
    // A closed one-line field has no use for the clicker's keys, and focus often stays in one.
    const isClicker = event.key.startsWith("Page") && target.matches("input:not([aria-expanded=true]), select");
    if ((target.matches(TYPING) && !isClicker) || (event.key === " " && target.matches(PRESSABLE))) return;
    event.preventDefault();
    action(event.shiftKey);
  });
}
