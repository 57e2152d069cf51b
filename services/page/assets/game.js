// The view of a live or stored game, with its review and, for whoever has the key, a seat.

/**
 * @import { GameInfo, GameSummary } from "./responses.js"
 * @import { ViewContext } from "./view.js"
 */

import { followGame, getGameInfos, isNetworkError } from "./api.js";
import { setChildren } from "./dom.js";
import { sleep } from "./poll.js";
import { ReviewPanel } from "./review.js";
import { SeatPanel } from "./seat.js";
import { parseFrameNumber, Viewer } from "./viewer.js";

const RECONNECT_DELAY_MS = 2000;

/**
 * @param {ViewContext} context
 * @param {string} id
 * @param {string | undefined} frameNumber The frame to begin with, as the address has it.
 */
async function gameView(context, id, frameNumber) {
  const gameInfos = await getGameInfos();
  /** @type {Viewer | undefined} */
  let viewer;

  while (!viewer?.summary.is_over && !context.signal.aborted) {
    // A stream's first update has all the frames, so after a reconnection some are known already.
    let knownFrames = viewer?.frames.length ?? 0;
    try {
      for await (const { frames, ...summary } of followGame(id, context.signal)) {
        viewer ??= showViewer(context, id, gameInfos, summary);
        context.clearError();
        viewer.update(summary, frames.slice(knownFrames), parseFrameNumber(frameNumber));
        knownFrames = 0;
      }
    } catch (error) {
      if (!viewer || !isNetworkError(error)) throw error;
      context.showError(error);
    }
    await sleep(RECONNECT_DELAY_MS);
  }
}

/**
 * @param {ViewContext} context
 * @param {string} id
 * @param {GameInfo[]} gameInfos
 * @param {GameSummary} summary
 */
function showViewer({ main, signal }, id, gameInfos, summary) {
  const gameInfo = gameInfos.find((info) => info.game === summary.game);
  if (!gameInfo) throw new Error(`This page cannot draw ${summary.game}.`);

  /**
   * @param {number | null} index
   * @returns {string}
   */
  function linkToFrame(index) {
    // Prefer the number in the store, which still works after the live id has expired.
    const game = `#/games/${viewer.summary.number ?? id}`;
    return index === null ? game : `${game}/${index + 1}`;
  }
  const viewer = new Viewer(gameInfo, summary, linkToFrame, signal);

  new ReviewPanel(viewer, gameInfo, signal).attach();
  // Only the browser tab that took the seat has its key.
  const seatKey = sessionStorage.getItem(id);
  if (seatKey) new SeatPanel(viewer, gameInfo, seatKey, signal).attach();

  setChildren(main, viewer.element);
  return viewer;
}

export { gameView };
