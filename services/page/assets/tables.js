// The HTML tables of games, of standings, and of results between each two players.

/**
 * @import { Content } from "./dom.js"
 * @import { GameSummary, HeadToHead, IndexedGame, SeatResult } from "./responses.js"
 * @import { StandingsRow, StandingsView } from "./responses.js"
 */

import { html } from "./dom.js";
import { capitalize, formatDateTime, formatSigned } from "./format.js";

/** @typedef {IndexedGame & Pick<GameSummary, "id" | "game" | "place">} ListedGame */
/** @typedef {(game: ListedGame) => string} LinkToGame Gives the address of a game. */
/** @typedef {(player: string) => string} LinkToPlayer Gives the address of a player's games. */

/**
 * A tag that shows a forfeit, a win or a draw. A plain loss has none.
 * @param {SeatResult} seat
 * @param {boolean} isScored Whether the seat's score is final.
 */
function resultTag({ score, forfeit }, isScored) {
  if (forfeit) return html("span", { class: "tag forfeit", title: forfeit.reason }, forfeit.kind);
  if (!isScored || score === "loss") return null;
  return html("span", { class: `tag ${score}` }, score === "win" ? "won" : "draw");
}

/**
 * @param {ListedGame[]} games
 * @param {LinkToGame} linkToGame
 * @param {LinkToPlayer} [linkToPlayer]
 */
function gamesTable(games, linkToGame, linkToPlayer) {
  const headers = [
    header("Game"),
    header("Players, in the order of play"),
    header("Tournament", "wide-screen"),
    header("Started", "wide-screen"),
  ];
  const rows = games.map((game) => gameRow(game, linkToGame, linkToPlayer));
  return table("Games", headers, rows);
}

/**
 * @param {ListedGame} game
 * @param {LinkToGame} linkToGame
 * @param {LinkToPlayer} [linkToPlayer]
 */
function gameRow(game, linkToGame, linkToPlayer) {
  const title = `${capitalize(game.game)} ${game.number}`;
  const players = game.seats.map((seat) => {
    const name = playerName(seat.player, linkToPlayer);
    return html("span", { class: `player ${seat.score}` }, name, resultTag(seat, true));
  });
  return html(
    "tr",
    {},
    cell(html("a", { href: linkToGame(game), class: "strong" }, title), "narrow"),
    cell(html("div", { class: "players" }, players)),
    cell(game.place, "muted wide-screen"),
    cell(formatDateTime(game.started_ms), "muted wide-screen narrow"),
  );
}

/**
 * A tournament's title, its progress, its standings and its cross-table.
 * @param {StandingsView} standings
 * @param {LinkToPlayer} linkToPlayer
 */
function standingsTables(standings, linkToPlayer) {
  const { games, unplayed } = standings;
  const played = `${capitalize(standings.game)}: ${games} games played`;
  const progress = { value: games, max: games + unplayed, "aria-label": "Games played" };
  const explanation = "How often each row finished ahead of, level with and behind each column.";
  return [
    html("h1", {}, standings.tournament),
    html("p", { class: "subtitle" }, played, unplayed > 0 ? `, and ${unplayed} to go.` : "."),
    unplayed > 0 && html("progress", progress),
    rankingTable(standings, linkToPlayer),
    standings.notes?.map((note) => html("p", { class: "subtitle" }, note)),
    html("h2", {}, "Cross-table"),
    html("p", { class: "subtitle" }, explanation),
    crossTable(standings, linkToPlayer),
  ];
}

/**
 * @param {StandingsView} standings
 * @param {LinkToPlayer} linkToPlayer
 */
function rankingTable({ players, extra_columns: extraColumns = [] }, linkToPlayer) {
  const headers = [
    header("#", "number"),
    header("Player"),
    header("Games", "number wide-screen"),
    header("W–D–L", "number"),
    header("Points", "number"),
    ...extraColumns.map((column) => header(capitalize(column.title), "number")),
    header("Elo", "number"),
    header("95% interval", "wide-screen"),
    header("Forfeits", "wide-screen"),
  ];
  const rows = players.map((player, row) => {
    const extraCells = extraColumns.map((column) => cell(column.cells[row], "number"));
    return rankingRow(player, extraCells, linkToPlayer);
  });
  // With more columns, it no longer fits a phone.
  const layOut = extraColumns.length > 0 ? stackedTable : table;
  return layOut("Standings", headers, rows);
}

/**
 * @param {StandingsRow} player
 * @param {HTMLElement[]} extraCells
 * @param {LinkToPlayer} linkToPlayer
 */
function rankingRow(player, extraCells, linkToPlayer) {
  const hasPlayed = player.games > 0;
  const low = player.elo.low === null ? "−∞" : formatSigned(player.elo.low);
  const high = player.elo.high === null ? "+∞" : formatSigned(player.elo.high);
  const rating = formatSigned(player.elo.value) + (player.mostly_forfeits ? " *" : "");
  const forfeits = Object.entries(player.forfeits_by_kind)
    .map(([kind, count]) => `${count} ${kind}`)
    .join(", ");
  return html(
    "tr",
    {},
    cell(player.rank, "number muted narrow"),
    cell(playerName(player.name, linkToPlayer), "strong name"),
    cell(player.games, "number wide-screen"),
    cell(`${player.wins}–${player.draws}–${player.losses}`, "number"),
    cell(player.points, "number"),
    extraCells,
    cell(hasPlayed ? rating : "–", "number strong"),
    cell(hasPlayed ? `${low} to ${high}` : "", "muted wide-screen"),
    cell(forfeits || "–", "muted wide-screen"),
  );
}

/**
 * @param {StandingsView} standings
 * @param {LinkToPlayer} linkToPlayer
 */
function crossTable({ players, cross }, linkToPlayer) {
  const opponentHeaders = players.map((player, column) =>
    html("th", { scope: "col", class: "head-to-head", title: player.name }, column + 1),
  );
  const rows = players.map((player, row) => {
    const number = html("span", { class: "muted" }, `${row + 1} `);
    const name = playerName(player.name, linkToPlayer);
    const cells = cross[row].map((results, column) => headToHeadCell(results, column === row));
    return html("tr", {}, html("th", { scope: "row", class: "name" }, number, name), cells);
  });
  return stackedTable("Cross-table", [header("Player"), ...opponentHeaders], rows);
}

/**
 * @param {HeadToHead | null} results `null` if the two players have not met.
 * @param {boolean} isSamePlayer
 */
function headToHeadCell(results, isSamePlayer) {
  if (!results) {
    return isSamePlayer ? cell("", "head-to-head self") : cell("·", "head-to-head muted");
  }
  const [behind, level, ahead] = results;
  let balance = "level";
  if (ahead > behind) balance = "ahead";
  if (ahead < behind) balance = "behind";
  return cell(`${ahead}–${level}–${behind}`, `head-to-head ${balance}`);
}

/**
 * The `bdi` element keeps a name that is written from right to left from reordering its neighbours.
 * @param {string} name
 * @param {LinkToPlayer} [linkToPlayer]
 */
function playerName(name, linkToPlayer) {
  return html("bdi", {}, linkToPlayer ? html("a", { href: linkToPlayer(name) }, name) : name);
}

/**
 * @param {string} label
 * @param {HTMLElement[]} headers
 * @param {HTMLElement[]} rows
 */
function table(label, headers, rows) {
  return html(
    "div",
    { class: "card scroll", tabindex: 0, role: "region", "aria-label": label },
    html("table", {}, html("thead", {}, html("tr", {}, headers)), html("tbody", {}, rows)),
  );
}

/**
 * A table that a phone shows as a block for each row, in which each cell has its column's name.
 * @param {string} label
 * @param {HTMLElement[]} headers
 * @param {HTMLElement[]} rows
 */
function stackedTable(label, headers, rows) {
  for (const row of rows) {
    for (const [column, content] of [...row.children].entries()) {
      content.setAttribute("data-label", headers[column].title || headers[column].textContent);
    }
  }
  const element = table(label, headers, rows);
  element.querySelector("table")?.classList.add("stacked");
  return element;
}

/**
 * @param {string} text
 * @param {string} [classes]
 */
function header(text, classes) {
  return html("th", { scope: "col", class: classes }, text);
}

/**
 * @param {Content} content
 * @param {string} [classes]
 */
function cell(content, classes) {
  return html("td", { class: classes }, content);
}

export { cell, gamesTable, header, resultTag, stackedTable, standingsTables };
