// Joins the player to Streamlit, which calls mount() again whenever the data changes.
import { followAddress } from "./share.js";
import { Player } from "./player.js";

// One player for the life of the tab: its step and zoom outlast reruns and visits to other pages.
let player;
let sendState;
// Streamlit drops triggers sent in quick succession, so requests are resent until Python names them.
let outbox = [];

function request(details) {
  outbox = [...outbox, { ...details, id: `${Date.now()}-${Math.random().toString(36).slice(2)}` }];
  sendState("requests", outbox);
}

export function mount({ data, parentElement, setStateValue }) {
  sendState = setStateValue;
  outbox = outbox.filter(({ id }) => !data.handled.includes(id));
  const isFirst = !player;
  player ??= new Player(request);
  player.attachTo(parentElement);
  player.load(data, outbox);
  if (isFirst) followAddress(player);
}
