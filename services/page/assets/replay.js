// Shows a replay that an exported page carries with it.

/** @import { ExportedReplay } from "./responses.js" */

import { Viewer } from "./viewer.js";

/**
 * @param {string} packed An `ExportedReplay` as JSON, compressed by gzip and encoded in Base64.
 * @param {(address: string | null) => string} linkToAddress
 * @param {AbortSignal} signal Aborted when the replay is no longer shown.
 * @param {string} [startAddress]
 */
async function openReplay(packed, linkToAddress, signal, startAddress) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  /** @type {ExportedReplay} */
  const { stage: layout, game } = await new Response(json).json();
  const { frames, ...summary } = game;

  const viewer = new Viewer(layout, summary, linkToAddress, signal);
  viewer.update(summary, frames, startAddress);
  return viewer;
}

export { openReplay };
