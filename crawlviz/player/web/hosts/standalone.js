// @ts-check
// The player alone on a page, with its run inside it.
import { Player } from "../player.js";
import { unpack } from "../replay/packing.js";

/**
 * @param {Element} holder
 * @param {string} base64  the packed data, compressed with zlib
 */
export async function playAlone(holder, base64) {
  const letters = atob(base64);
  const compressed = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; i++) compressed[i] = letters.charCodeAt(i);
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = unpack(new Uint8Array(await new Response(stream).arrayBuffer()));
  const player = new Player(null);
  player.attachTo(holder.attachShadow({ mode: "open" }));
  player.takeKeysFrom(document);
  player.load({ ...data, project: "standalone" });
}
