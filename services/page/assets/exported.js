// The pages of `tournament --html`, which carry their data with them.
//
// `src/bundle.rs` joins this module and those that it imports into one script. It understands only
// the forms of import and export that these files use.

/** @import { ExportedData, GameSummary, StandingsView } from "./responses.js" */

import { html, requiredElement, setChildren } from "./dom.js";
import { openReplay } from "./replay.js";
import { gamesTable, standingsTables } from "./tables.js";
import { parseFrameNumber } from "./viewer.js";

const main = requiredElement("main");

/** @param {string} packed */
async function showReplay(packed) {
  /** @param {number | null} index */
  const linkToFrame = (index) => `#${(index ?? 0) + 1}`;
  const frameInAddress = () => parseFrameNumber(location.hash.slice(1));
  const neverAborted = new AbortController().signal;

  const viewer = await openReplay(packed, linkToFrame, neverAborted, frameInAddress());
  setChildren(main, viewer.element);
  addEventListener("hashchange", () => viewer.showFrame(frameInAddress() ?? 0));
}

/**
 * @param {StandingsView} standings
 * @param {GameSummary[]} games
 */
function showIndex(standings, games) {
  /** @param {string} player */
  const linkToPlayer = (player) => `#${new URLSearchParams({ player })}`;
  const gameList = html("div");
  setChildren(main, standingsTables(standings, linkToPlayer), gameList);

  showGames(gameList, games);
  addEventListener("hashchange", () => showGames(gameList, games));
}

/**
 * Lists the games of the player that the address names, or else all of them.
 * @param {HTMLElement} container
 * @param {GameSummary[]} games
 */
function showGames(container, games) {
  const player = new URLSearchParams(location.hash.slice(1)).get("player");
  const listed = player
    ? games.filter((game) => game.seats.some((seat) => seat.player === player))
    : games;

  const title = html("h2", {}, player ? `Games of ${player}` : "Games");
  const allGamesLink = player && html("a", { href: "#all" }, "All games");
  const table = gamesTable(listed, (game) => `game-${game.number}.html`);
  setChildren(container, html("div", { class: "row spread" }, title, allGamesLink), table);
  if (player) container.scrollIntoView();
}

/** @type {ExportedData} */
const data = JSON.parse(requiredElement("#data").textContent);
if ("packed" in data) {
  showReplay(data.packed);
} else {
  showIndex(data.standings, data.games);
}
