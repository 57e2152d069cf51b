// Shows a replay that an exported page carries with it.

/** @import { ExportedReplay } from "./responses.js" */

import { Viewer } from "./viewer.js";

/**
 * @param {string} packed An `ExportedReplay` as JSON, compressed by gzip and encoded in Base64.
 * @param {(index: number | null) => string} linkToFrame
 * @param {AbortSignal} signal Aborted when the replay is no longer shown.
 * @param {number} [startIndex]
 */
async function openReplay(packed, linkToFrame, signal, startIndex) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  /** @type {ExportedReplay} */
  const { stage: layout, game } = await new Response(json).json();
  const { frames, ...summary } = game;

  const viewer = new Viewer(layout, summary, linkToFrame, signal);
  viewer.update(summary, frames, startIndex);
  return viewer;
}

export { openReplay };
