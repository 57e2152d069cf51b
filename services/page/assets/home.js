// The first view: the live games, and the latest stored ones.

/**
 * @import { GameSummary } from "./responses.js"
 * @import { ViewContext } from "./view.js"
 */

import { getLiveGames, getStoredGames } from "./api.js";
import { html, setChildren } from "./dom.js";
import { capitalize, formatDateTime } from "./format.js";
import { gameLink, playerLink } from "./links.js";
import { showAndPoll } from "./poll.js";
import { gamesTable } from "./tables.js";

const LATEST_GAME_COUNT = 8;

/** @param {ViewContext} context */
async function homeView(context) {
  const live = html("div");
  const latest = html("div");
  await Promise.all([
    showAndPoll(
      context,
      () => getLiveGames(context.signal),
      (games) => setChildren(live, liveGames(games)),
    ),
    showAndPoll(
      context,
      () => getStoredGames(new URLSearchParams(), context.signal),
      (list) => setChildren(latest, latestGames(list.games)),
    ),
  ]);
  setChildren(context.main, html("h1", {}, "Live games"), live, latest);
}

/** @param {GameSummary[]} games */
function liveGames(games) {
  if (games.length > 0) return html("div", { class: "tiles" }, games.map(liveGameTile));

  const explanation =
    "No game is being played. One shows here as soon as a program dials a table, " +
    "or an administrator the gateway.";
  const playLink = html("a", { class: "button primary", href: "#/play" }, "Play a game yourself");
  return html("div", { class: "card empty" }, html("p", {}, explanation), playLink);
}

/** @param {GameSummary} game */
function liveGameTile(game) {
  const players = game.seats.map((seat) => seat.player).join(", ");
  const status = game.is_over
    ? html("span", { class: "tag" }, "ended")
    : html("span", { class: "tag live" }, "live");
  return html(
    "a",
    { class: "card tile", href: gameLink(game) },
    html("div", { class: "row" }, html("h3", {}, capitalize(game.game)), status),
    html("bdi", {}, players || "Waiting for the players"),
    html("span", { class: "muted" }, `${game.place} · ${formatDateTime(game.started_ms)}`),
  );
}

/** @param {GameSummary[]} games */
function latestGames(games) {
  if (games.length === 0) return null;

  const allGamesLink = html("a", { href: "#/games" }, "All games");
  return [
    html("div", { class: "row spread" }, html("h2", {}, "Latest games"), allGamesLink),
    gamesTable(games.slice(0, LATEST_GAME_COUNT), gameLink, playerLink),
  ];
}

export { homeView };
