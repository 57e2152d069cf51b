// The views of the stored games, of the tournaments, and of one tournament's standings.

/**
 * @import { GameFilter } from "./links.js"
 * @import { GameList, TournamentSummary } from "./responses.js"
 * @import { ViewContext } from "./view.js"
 */

import { getPlayerNames, getStandings, getStoredGames, getTournaments } from "./api.js";
import { field, html, setChildren } from "./dom.js";
import { capitalize } from "./format.js";
import { filterQuery, gameLink, gameListLink, playerLink, reviewLink } from "./links.js";
import { showAndPoll } from "./poll.js";
import { gamesTable, standingsTables } from "./tables.js";

/** @param {ViewContext} context */
async function gamesView(context) {
  const filter = {
    player: context.query.get("player"),
    tournament: context.query.get("tournament"),
    before: context.query.get("before"),
  };
  const results = html("div");
  await showAndPoll(
    context,
    () => getStoredGames(filterQuery(filter), context.signal),
    (list) => setChildren(results, gameResults(list, filter), pagination(list, filter)),
  );

  const title = filter.tournament ? "Games of one tournament" : "Past games";
  const suggestions = html("datalist", { id: "names" });
  setChildren(context.main, html("h1", {}, title), filterForm(filter, suggestions), results);

  const names = await getPlayerNames(context.signal);
  const options = names.map((name) => html("option", { value: name }));
  setChildren(suggestions, options);
}

/**
 * @param {GameFilter} filter
 * @param {HTMLDataListElement} suggestions The names that the browser offers while one is typed.
 */
function filterForm(filter, suggestions) {
  const input = html("input", {
    type: "search",
    list: suggestions.id,
    value: filter.player,
    placeholder: "Anyone",
    autocomplete: "off",
  });

  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    location.hash = gameListLink({ player: input.value.trim(), tournament: filter.tournament });
  }
  return html(
    "form",
    { class: "row filter", onsubmit: onSubmit },
    field("Player", input),
    suggestions,
    html("button", {}, "Filter"),
    filter.player &&
      html("a", { class: "button", href: reviewLink(filter.player) }, "Review all its games"),
  );
}

/**
 * @param {GameList} list
 * @param {GameFilter} filter
 */
function gameResults(list, filter) {
  if (list.games.length > 0) return gamesTable(list.games, gameLink, playerLink);

  const explanation = filter.player
    ? "No stored game has a player of exactly that name."
    : "No game is stored yet.";
  return html("p", { class: "card empty" }, explanation);
}

/**
 * @param {GameList} list
 * @param {GameFilter} filter
 */
function pagination(list, filter) {
  const newest = gameListLink({ ...filter, before: null });
  const older = gameListLink({ ...filter, before: list.games.at(-1)?.id });
  return html(
    "div",
    { class: "row pagination" },
    filter.before && html("a", { class: "button", href: newest }, "Newest"),
    list.has_more && html("a", { class: "button", href: older }, "Older"),
  );
}

/** @param {ViewContext} context */
async function tournamentsView(context) {
  const title = html("h1", {}, "Tournaments");
  await showAndPoll(
    context,
    () => getTournaments(context.signal),
    (tournaments) => setChildren(context.main, title, tournamentTiles(tournaments)),
  );
}

/** @param {TournamentSummary[]} tournaments */
function tournamentTiles(tournaments) {
  if (tournaments.length > 0) {
    return html("div", { class: "tiles" }, tournaments.map(tournamentTile));
  }
  const command = html("code", {}, "turnwire tournament FILE.toml");
  const explanation = html("span", {}, "The store has no tournament yet. ", command, " runs one.");
  return html("p", { class: "card empty" }, explanation);
}

/** @param {TournamentSummary} tournament */
function tournamentTile({ id, name, game, entrants }) {
  return html(
    "a",
    { class: "card tile", href: `#/tournaments/${id}` },
    html("h3", {}, name),
    html("span", { class: "muted" }, `${capitalize(game)} · ${entrants} entrants`),
  );
}

/**
 * @param {ViewContext} context
 * @param {string} id
 */
async function tournamentView(context, id) {
  /** @param {string} player */
  const linkToPlayer = (player) => gameListLink({ player, tournament: id });
  const footer = html(
    "div",
    { class: "row pagination" },
    html("a", { class: "button", href: gameListLink({ tournament: id }) }, "Its games"),
  );
  await showAndPoll(
    context,
    () => getStandings(id, context.signal),
    (standings) => setChildren(context.main, standingsTables(standings, linkToPlayer), footer),
  );
}

export { gamesView, tournamentsView, tournamentView };
