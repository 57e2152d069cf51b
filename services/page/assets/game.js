// The view of a live or stored game, with its review and, for whoever has the key, a seat.

/**
 * @import { GameInfo, GameSummary } from "./responses.js"
 * @import { ViewContext } from "./view.js"
 */

import { followGame, getGameInfos, isNetworkError } from "./api.js";
import { html, setChildren } from "./dom.js";
import { analysisLink } from "./links.js";
import { sleep } from "./poll.js";
import { ReviewPanel } from "./review.js";
import { ownSeatIn, SeatPanel } from "./seat.js";
import { Viewer } from "./viewer.js";

const RECONNECT_DELAY_MS = 2000;

/**
 * @param {ViewContext} context
 * @param {string} id
 * @param {string | undefined} startAddress The frame to begin with, as the address has it.
 */
async function gameView(context, id, startAddress) {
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
        viewer.update(summary, frames.slice(knownFrames), startAddress);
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
   * @param {string | null} address
   * @returns {string}
   */
  function linkToAddress(address) {
    // Prefer the number in the store, which still works after the live id has expired.
    const game = `#/games/${viewer.summary.number ?? id}`;
    return address === null ? game : `${game}/${address}`;
  }
  const viewer = new Viewer(gameInfo, summary, linkToAddress, signal);
  addActions(viewer, gameInfo);

  new ReviewPanel(viewer, gameInfo, signal).attach();
  const ownSeat = ownSeatIn(id);
  if (ownSeat) new SeatPanel(viewer, gameInfo, ownSeat, signal).attach();

  setChildren(main, viewer.element);
  return viewer;
}

/**
 * Adds the links that need a server, and that an exported replay therefore lacks.
 * @param {Viewer} viewer
 * @param {GameInfo} gameInfo
 */
function addActions(viewer, { game, tools }) {
  const analyze = html("a", { class: "button" }, "Analyze");
  const download = html("a", { class: "button", download: true }, "Download");
  setChildren(viewer.slots.actions, analyze, download);

  viewer.addChangeListener(() => {
    const { frames, currentIndex, summary } = viewer;
    download.hidden = summary.number === null;
    download.href = `api/games/${summary.number}/export`;

    // From a frame that is no move, this opens the next move, or else the last.
    const move =
      frames.find((frame, index) => index >= currentIndex && frame.position) ??
      frames.findLast((frame) => frame.position);
    analyze.hidden = !tools || !move;
    if (!move?.position) return;
    // A stored move brings its history with it.
    const position = summary.number === null ? move.position : `${summary.number}:${move.number}`;
    analyze.href = analysisLink(game, { position, moves: move.played });
  });
}

export { gameView };
