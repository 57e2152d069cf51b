// Calls the server's routes. A request ends when its `signal` is aborted.

/**
 * @import { ActionResult, GameInfo, GameList, GameSummary, GameUpdate } from "./responses.js"
 * @import { PasteResult, ReviewLine, StandingsView } from "./responses.js"
 * @import { TakenSeat, TournamentSummary } from "./responses.js"
 */

/**
 * What a seated person does. `picks` are indexes into the layout's spots.
 * @typedef {{ action: "pick", picks: number[] }
 *   | { action: "hint" | "play-hint" | "resign" }} Action
 */

/** @type {GameInfo[] | null} */
let cachedGameInfos = null;

/** @returns {Promise<GameInfo[]>} */
async function getGameInfos() {
  if (cachedGameInfos) return cachedGameInfos;

  const response = await request("rooms");
  /** @type {GameInfo[]} */
  const gameInfos = await response.json();
  cachedGameInfos = gameInfos;
  return gameInfos;
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<GameSummary[]>}
 */
async function getLiveGames(signal) {
  const response = await request("live", signal);
  return response.json();
}

/**
 * @param {URLSearchParams} filter Any of `player`, `tournament` and `before`.
 * @param {AbortSignal} signal
 * @returns {Promise<GameList>}
 */
async function getStoredGames(filter, signal) {
  const response = await request(`games?${filter}`, signal);
  return response.json();
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<string[]>}
 */
async function getPlayerNames(signal) {
  const response = await request("players", signal);
  return response.json();
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<TournamentSummary[]>}
 */
async function getTournaments(signal) {
  const response = await request("tournaments", signal);
  return response.json();
}

/**
 * @param {string} tournamentId
 * @param {AbortSignal} signal
 * @returns {Promise<StandingsView>}
 */
async function getStandings(tournamentId, signal) {
  const response = await request(`tournaments/${encodeURIComponent(tournamentId)}`, signal);
  return response.json();
}

/**
 * Yields the game so far, and then each change until it is over.
 * @param {string} gameId
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<GameUpdate, void, void>}
 */
async function* followGame(gameId, signal) {
  const response = await request(`games/${encodeURIComponent(gameId)}`, signal);
  for await (const line of readLines(response)) yield JSON.parse(line);
}

/**
 * @param {string} gameId
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<ReviewLine, void, void>}
 */
async function* reviewGame(gameId, signal) {
  const response = await request(`games/${gameId}/review`, signal, {});
  for await (const line of readLines(response)) yield JSON.parse(line);
}

/**
 * With no `opponent`, the game is against the next program to dial in.
 * @param {{ game: string, seat: string, opponent: string | null, name: string }} seatRequest
 * @param {AbortSignal} signal
 * @returns {Promise<TakenSeat>}
 */
async function takeSeat(seatRequest, signal) {
  const response = await request("seats", signal, seatRequest);
  return response.json();
}

/**
 * @param {string} seatKey
 * @param {number | null} turnId
 * @param {Action} action
 * @param {AbortSignal} signal
 * @returns {Promise<ActionResult>}
 */
async function sendAction(seatKey, turnId, action, signal) {
  const response = await request(`seats/${seatKey}`, signal, { turn: turnId, ...action });
  return response.json();
}

/**
 * @param {{ game: string, seat: string, message: string, reply: string }} pasteRequest
 * @param {AbortSignal} signal
 * @returns {Promise<PasteResult>}
 */
async function readPaste(pasteRequest, signal) {
  const response = await request("paste", signal, pasteRequest);
  return response.json();
}

/**
 * Whether a call failed because the connection did, so that a retry may work.
 * @param {unknown} error
 */
function isNetworkError(error) {
  // Browsers throw this type when a request or a stream breaks, and so does `request`.
  return error instanceof TypeError;
}

/**
 * Makes a GET request, or a POST request if there is a `body`. Throws the server's refusal.
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @param {object} [body]
 */
async function request(path, signal, body) {
  /** @type {RequestInit} */
  const options = { signal };
  if (body) {
    options.method = "POST";
    options.headers = { "content-type": "application/json" };
    options.body = JSON.stringify(body);
  }

  /** @type {Response} */
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch (error) {
    if (signal?.aborted) throw error;
    throw new TypeError("Turnwire does not answer. Is it still running?");
  }
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Yields each line of a streamed response as soon as it is complete.
 * @param {Response} response
 * @returns {AsyncGenerator<string, void, void>}
 */
async function* readLines(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinishedLine = "";
  while (true) {
    const chunk = await reader.read();
    if (chunk.done) return;

    const lines = (unfinishedLine + chunk.value).split("\n");
    unfinishedLine = lines.pop() ?? "";
    yield* lines;
  }
}

export {
  followGame,
  getGameInfos,
  getLiveGames,
  getPlayerNames,
  getStandings,
  getStoredGames,
  getTournaments,
  isNetworkError,
  readPaste,
  reviewGame,
  sendAction,
  takeSeat,
};
