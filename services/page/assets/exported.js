// The pages of `tournament --html`, which carry their data with them.
//
// `src/bundle.rs` joins this module and those that it imports into one script. It understands only
// the forms of import and export that these files use.

/** @import { ExportedData, IndexedGame, StandingsView } from "./responses.js" */

import { html, requiredElement, setChildren } from "./dom.js";
import { openReplay } from "./replay.js";
import { gamesTable, standingsTables } from "./tables.js";

const GAMES_PER_PAGE = 100;

const main = requiredElement("main");

/** @param {string} packed */
async function showReplay(packed) {
  /** @param {string | null} address */
  const linkToAddress = (address) => `#${address ?? ""}`;
  const neverAborted = new AbortController().signal;

  const viewer = await openReplay(packed, linkToAddress, neverAborted, location.hash.slice(1));
  setChildren(main, viewer.element);
  addEventListener("hashchange", () => viewer.showAddress(location.hash.slice(1)));
}

/**
 * @param {string | null} player
 * @param {number} page
 */
function linkToGames(player, page) {
  const address = new URLSearchParams(player ? { player } : {});
  if (!player || page > 1) address.set("page", `${page}`);
  return `#${address}`;
}

/**
 * @param {StandingsView} standings
 * @param {IndexedGame[]} games
 */
function showIndex(standings, games) {
  const gameList = html("div");
  const tables = standingsTables(standings, (player) => linkToGames(player, 1));
  setChildren(main, tables, gameList);

  showGames(gameList, standings, games);
  addEventListener("hashchange", () => showGames(gameList, standings, games));
}

/**
 * Lists one page of the games of the player that the address names, or else of all games.
 * @param {HTMLElement} container
 * @param {StandingsView} standings
 * @param {IndexedGame[]} games
 */
function showGames(container, standings, games) {
  const address = new URLSearchParams(location.hash.slice(1));
  const player = address.get("player");
  const listed = player
    ? games.filter((game) => game.seats.some((seat) => seat.player === player))
    : games;

  const pageCount = Math.max(1, Math.ceil(listed.length / GAMES_PER_PAGE));
  const wantedPage = Number.parseInt(address.get("page") ?? "", 10) || 1;
  const page = Math.min(Math.max(wantedPage, 1), pageCount);
  const shown = listed.slice((page - 1) * GAMES_PER_PAGE, page * GAMES_PER_PAGE).map((game) => ({
    ...game,
    id: `${game.number}`,
    game: standings.game,
    place: standings.tournament,
  }));

  const title = html("h2", {}, player ? `Games of ${player}` : "Games");
  const allGamesLink = player && html("a", { href: linkToGames(null, 1) }, "All games");
  setChildren(
    container,
    html("div", { class: "row spread" }, title, allGamesLink),
    gamesTable(shown, (game) => `game-${game.id}.html`),
    pageCount > 1 && pageLinks(player, page, pageCount),
  );
  if (address.size > 0) container.scrollIntoView();
}

/**
 * @param {string | null} player
 * @param {number} page
 * @param {number} pageCount
 */
function pageLinks(player, page, pageCount) {
  /**
   * @param {string} text
   * @param {number} target
   */
  const link = (text, target) =>
    html("a", { class: "button", href: linkToGames(player, target) }, text);
  return html(
    "nav",
    { class: "row pagination", "aria-label": "Pages of games" },
    page > 1 && [link("First", 1), link("Previous", page - 1)],
    html("span", { class: "muted" }, `Page ${page} of ${pageCount}`),
    page < pageCount && [link("Next", page + 1), link("Last", pageCount)],
  );
}

/** @type {ExportedData} */
const data = JSON.parse(requiredElement("#data").textContent);
if ("packed" in data) {
  showReplay(data.packed);
} else {
  showIndex(data.standings, data.games);
}
