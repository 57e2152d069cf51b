// Calls the server's routes. A request ends when its `signal` is aborted.

/**
 * @import { ActionResult, GameInfo, GameList, GameSummary, GameUpdate } from "./responses.js"
 * @import { BoardResult, LinesView, MoveReview, PlayerReviewLine } from "./responses.js"
 * @import { PasteResult, StandingsView } from "./responses.js"
 * @import { TakenSeat, TournamentSummary } from "./responses.js"
 */

/**
 * What a seated person does. `picks` are indexes into the layout's spots.
 * @typedef {{ action: "pick", picks: number[] }
 *   | { action: "hint" | "play-hint" | "resign" }} Action
 */

/**
 * Names a position on the analysis board: where its line begins, and the moves since.
 * @typedef {{ game: string, position: string, moves: string[] }} PositionRequest
 */

/**
 * What is done with a position on the analysis board.
 * @typedef {{ action: "view" | "ask-strategy" }
 *   | { action: "pick", picks: number[] }
 *   | { action: "use-tool", tool: number, spot: number }
 *   | { action: "change-settings", choices: number[] }} BoardAction
 */

/**
 * With no `opponent`, the game is against the next program to dial in.
 * @typedef {object} SeatRequest
 * @property {string} game
 * @property {string} seat
 * @property {string | null} opponent
 * @property {string} name
 * @property {string | null} position Where the game begins, if not at the opening.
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
  yield* readJsonLines(await request(`games/${encodeURIComponent(gameId)}`, signal));
}

/**
 * @param {string} gameId
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<MoveReview, void, void>}
 */
async function* reviewGame(gameId, signal) {
  yield* readJsonLines(await request(`games/${gameId}/review`, signal, {}));
}

/**
 * Yields the progress, and then the report.
 * @param {string} player
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<PlayerReviewLine, void, void>}
 */
async function* reviewPlayer(player, signal) {
  yield* readJsonLines(await request("reviews", signal, { player }));
}

/**
 * Throws the cause if the position, the edit or the strategy's answer is refused.
 * @param {PositionRequest} position
 * @param {BoardAction} action
 * @param {AbortSignal} signal
 * @returns {Promise<BoardResult>}
 */
async function actOnBoard(position, action, signal) {
  const response = await request("board", signal, { ...position, ...action });
  const result = await response.json();
  if ("problem" in result) throw new Error(result.problem);
  return result;
}

/**
 * Yields the best lines of ever longer searches.
 * @param {PositionRequest} position
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<LinesView, void, void>}
 */
async function* searchLines(position, signal) {
  yield* readJsonLines(await request("board/lines", signal, position));
}

/**
 * Gives a new seat in place of this one, in a game that goes on from the person's latest choice.
 * @param {string} seatKey
 * @param {AbortSignal} signal
 * @returns {Promise<TakenSeat>}
 */
async function takeBack(seatKey, signal) {
  const response = await request(`seats/${seatKey}/takeback`, signal, {});
  return response.json();
}

/**
 * @param {SeatRequest} seatRequest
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
 * Yields each line of a streamed response as soon as it is complete. A line may be an error.
 * @param {Response} response
 */
async function* readJsonLines(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinishedLine = "";
  while (true) {
    const chunk = await reader.read();
    if (chunk.done) return;

    const lines = (unfinishedLine + chunk.value).split("\n");
    unfinishedLine = lines.pop() ?? "";
    for (const line of lines) {
      const value = JSON.parse(line);
      if ("error" in value) throw new Error(value.error);
      yield value;
    }
  }
}

export {
  actOnBoard,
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
  reviewPlayer,
  searchLines,
  sendAction,
  takeBack,
  takeSeat,
};
