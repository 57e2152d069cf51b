// The addresses of games, of lists of games, of reviews and of the analysis board.

/**
 * Which stored games to list. A property that is absent or empty filters nothing.
 * @typedef {object} GameFilter
 * @property {string | null} [player]
 * @property {string | null} [tournament] A tournament's id.
 * @property {string | null} [before] Only the games with a lower number.
 */

/** @param {Record<string, string | null | undefined>} filter */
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

/** @param {string} player */
function reviewLink(player) {
  return `#/review?${filterQuery({ player })}`;
}

/**
 * @param {string} game
 * @param {{ position?: string, moves?: string | null, at?: string }} state See `variations.js`.
 */
function analysisLink(game, state) {
  // An address may hold these signs as they are, which keeps it short.
  const query = `${filterQuery(state)}`.replace(/%(2[89CF]|3[AB])/g, decodeURIComponent);
  return query ? `#/analysis/${game}?${query}` : `#/analysis/${game}`;
}

export { analysisLink, filterQuery, gameLink, gameListLink, playerLink, reviewLink };
