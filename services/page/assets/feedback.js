// A student's feedback. The report is plain HTML, and this shows a replay in its place on request.

import { html, requiredElement, setChildren } from "./dom.js";
import { openReplay } from "./replay.js";
import { parseFrameNumber } from "./viewer.js";

const report = requiredElement("#report");
const replay = requiredElement("#replay");
const reportTitle = document.title;
/** @type {string[]} */
const packedReplays = JSON.parse(requiredElement("#data").textContent);

let shownReplay = new AbortController();

/** Shows what the address names: `#replay-3/20` is the third replay at its twentieth frame. */
async function showAddress() {
  shownReplay.abort();
  shownReplay = new AbortController();
  const { signal } = shownReplay;

  const [, number, frame] = location.hash.match(/^#replay-(\d+)(?:\/(\d+))?$/) ?? [];
  const packed = packedReplays[Number(number) - 1];
  report.hidden = Boolean(packed);
  replay.hidden = !packed;
  if (!packed) {
    document.title = reportTitle;
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
    return;
  }

  /** @param {number | null} index */
  const linkToFrame = (index) => `#replay-${number}/${(index ?? 0) + 1}`;
  const viewer = await openReplay(packed, linkToFrame, signal, parseFrameNumber(frame));
  if (signal.aborted) return;
  setChildren(
    replay,
    html("a", { href: `#game-${number}` }, "← Back to the feedback"),
    viewer.element,
  );
  scrollTo(0, 0);
}

addEventListener("hashchange", showAddress);
showAddress();
