// The addresses of games and of lists of games.

/**
 * Which stored games to list. A property that is absent or empty filters nothing.
 * @typedef {object} GameFilter
 * @property {string | null} [player]
 * @property {string | null} [tournament] A tournament's id.
 * @property {string | null} [before] Only the games with a lower number.
 */

/** @param {GameFilter} filter */
function filterQuery(filter) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(filter)) {
    if (value) query.set(name, value);
  }
  return query;
}

/** @param {GameFilter} filter */
function gameListLink(filter) {
  return `#/games?${filterQuery(filter)}`;
}

/** @param {string} player */
function playerLink(player) {
  return gameListLink({ player });
}

/** @param {{ id: string }} game */
function gameLink(game) {
  return `#/games/${game.id}`;
}

export { filterQuery, gameLink, gameListLink, playerLink };
