// A student's feedback. The report is plain HTML, and this shows a replay in its place on request.

import { html, requiredElement, setChildren } from "./dom.js";
import { openReplay } from "./replay.js";

const report = requiredElement("#report");
const replay = requiredElement("#replay");
const reportTitle = document.title;
/** @type {string[]} */
const packedReplays = JSON.parse(requiredElement("#data").textContent);

let shownReplay = new AbortController();

/** Shows what the address names: `#replay-3/20` is the third replay at its twentieth move. */
async function showAddress() {
  shownReplay.abort();
  shownReplay = new AbortController();
  const { signal } = shownReplay;

  const [, number, start] = location.hash.match(/^#replay-(\d+)(?:\/([\d.]+))?$/) ?? [];
  const packed = packedReplays[Number(number) - 1];
  if (!packed) {
    report.hidden = false;
    replay.hidden = true;
    document.title = reportTitle;
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
    return;
  }

  /** @param {string | null} address */
  const linkToAddress = (address) => `#replay-${number}/${address}`;
  const viewer = await openReplay(packed, linkToAddress, signal, start);
  if (signal.aborted) return;
  setChildren(
    replay,
    html("a", { href: `#game-${number}` }, "← Back to the feedback"),
    viewer.element,
  );
  // Unpacking takes a while. Until now, this part still held the replay that was shown before.
  report.hidden = true;
  replay.hidden = false;
  scrollTo(0, 0);
}

addEventListener("hashchange", showAddress);
showAddress();
