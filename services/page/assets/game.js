// A live or stored game, with its review and, for whoever holds the key, a seat.

import { lines, pause, rooms } from './api.js';
import { put } from './dom.js';
import { addReview } from './review.js';
import { addSeat } from './seat.js';
import { Viewer } from './viewer.js';

const RETRY_MS = 2000;

export async function gameView({ main, signal, warn }, id, move) {
  let viewer;
  // A stored game's number outlasts its live id.
  const link = (frame) => `#/games/${viewer.heading.number ?? id}${frame == null ? '' : `/${frame + 1}`}`;
  const [stages, key] = [await rooms(), sessionStorage.getItem(id)];
  while (!viewer?.heading.is_over && !signal.aborted) {
    // A stream starts from the first frame, so after a break the known ones are skipped.
    let known = viewer?.frames.length ?? 0;
    try {
      for await (const update of lines(`games/${encodeURIComponent(id)}`, signal)) {
        if (!viewer) {
          const stage = stages.find((stage) => stage.game === update.game);
          viewer = new Viewer(stage, link, signal);
          addReview(viewer, stage, signal);
          if (key) addSeat(viewer, stage, key, signal);
          put(main, viewer.element);
        }
        warn(null);
        viewer.update({ ...update, frames: update.frames.slice(known) }, Number(move) ? Math.trunc(move) - 1 : undefined);
        known = 0;
      }
    } catch (error) {
      if (!viewer || !(error instanceof TypeError)) throw error;
      warn(error);
    }
    await pause(RETRY_MS);
  }
}
