// The view in which a person chooses a game, a seat and an opponent.

/**
 * @import { GameInfo, PositionView } from "./responses.js"
 * @import { ViewContext } from "./view.js"
 */

import { actOnBoard, getGameInfos, takeSeat } from "./api.js";
import { Board } from "./board.js";
import { errorNotice, field, html, setChildren } from "./dom.js";
import { capitalize } from "./format.js";
import { rememberSeat } from "./seat.js";

const DEFAULT_OPPONENT = "medium";
/** The server has the same limit. */
const MAX_NAME_CHARACTERS = 40;

/** @param {ViewContext} context */
async function playView({ main, query, signal }) {
  const game = query.get("game");
  const gameInfos = await getGameInfos();
  const playable = gameInfos.filter(
    (info) => info.opponents.length > 0 && (!game || info.game === game),
  );
  const start = await findStart(game, query.get("position"), signal);
  const title = html("h1", {}, start ? "Play on from a position" : "Play");
  if (playable.length === 0) {
    const explanation =
      "This page only shows a tournament. The arena’s page has tables to play at.";
    setChildren(main, title, html("p", { class: "card empty" }, explanation));
    return;
  }

  const nameInput = html("input", {
    value: localStorage.getItem("name"),
    maxlength: MAX_NAME_CHARACTERS,
    placeholder: "visitor",
    autocomplete: "nickname",
  });
  const forms = playable.map((info) => newGameForm(info, start, nameInput, signal));
  setChildren(
    main,
    title,
    html("div", { class: "row filter" }, field("Your name", nameInput)),
    html("div", { class: "tiles" }, forms),
  );
}

/**
 * The position that the address names, if any.
 * @param {string | null} game
 * @param {string | null} position
 * @param {AbortSignal} signal
 */
async function findStart(game, position, signal) {
  if (!game || !position) return null;
  const view = await actOnBoard({ game, position, moves: [] }, { action: "view" }, signal);
  return "notation" in view ? view : null;
}

/**
 * @param {GameInfo} gameInfo
 * @param {PositionView | null} start
 * @param {HTMLInputElement} nameInput
 * @param {AbortSignal} signal
 */
function newGameForm(gameInfo, start, nameInput, signal) {
  const board = new Board(gameInfo);
  board.show((start ?? gameInfo.example).scene, `A ${gameInfo.game} board`);
  const seatOptions = gameInfo.seats.map((seat) =>
    html("option", { value: seat, selected: seat === start?.seat }, seat),
  );
  const seatSelect = html("select", {}, seatOptions);
  const opponentSelect = html("select", {}, opponentOptions(gameInfo, !start));
  const errorBox = html("div");

  /** @param {Event} event */
  async function onSubmit(event) {
    event.preventDefault();
    localStorage.setItem("name", nameInput.value);
    const seatRequest = {
      game: gameInfo.game,
      seat: seatSelect.value,
      opponent: opponentSelect.value || null,
      name: nameInput.value,
      position: start?.notation ?? null,
    };
    try {
      const isAgainstEngine = ![null, gameInfo.strategy].includes(seatRequest.opponent);
      location.hash = rememberSeat(await takeSeat(seatRequest, signal), isAgainstEngine);
    } catch (error) {
      setChildren(errorBox, errorNotice(error));
    }
  }

  const gameName = capitalize(gameInfo.game);
  return html(
    "form",
    { class: "card tile", "aria-label": gameName, onsubmit: onSubmit },
    board.element,
    html("div", { class: "pair" }, field("You play", seatSelect), field("Against", opponentSelect)),
    html("button", { class: "primary" }, `Play ${gameName}`),
    errorBox,
  );
}

/**
 * @param {GameInfo} gameInfo
 * @param {boolean} isFromOpening A legacy program may refuse any other start.
 */
function opponentOptions({ opponents, strategy, ports }, isFromOpening) {
  const options = opponents.map((name) => {
    const label = name === strategy ? `your bot, at ${name}` : name;
    return html("option", { value: name, selected: name === DEFAULT_OPPONENT }, label);
  });
  if (ports && isFromOpening)
    options.push(html("option", { value: "" }, "the next program to dial in"));
  return options;
}

export { playView };
