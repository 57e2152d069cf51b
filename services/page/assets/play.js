// The view in which a person chooses a game, a seat and an opponent.

/**
 * @import { GameInfo } from "./responses.js"
 * @import { ViewContext } from "./view.js"
 */

import { getGameInfos, takeSeat } from "./api.js";
import { Board } from "./board.js";
import { errorNotice, field, html, setChildren } from "./dom.js";
import { capitalize } from "./format.js";

const DEFAULT_OPPONENT = "medium";
/** The server has the same limit. */
const MAX_NAME_CHARACTERS = 40;

/** @param {ViewContext} context */
async function playView({ main, signal }) {
  const gameInfos = await getGameInfos();
  const playable = gameInfos.filter((info) => info.opponents.length > 0);
  const title = html("h1", {}, "Play");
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
  const forms = playable.map((info) => newGameForm(info, nameInput, signal));
  setChildren(
    main,
    title,
    html("div", { class: "row filter" }, field("Your name", nameInput)),
    html("div", { class: "tiles" }, forms),
  );
}

/**
 * @param {GameInfo} gameInfo
 * @param {HTMLInputElement} nameInput
 * @param {AbortSignal} signal
 */
function newGameForm(gameInfo, nameInput, signal) {
  const board = new Board(gameInfo);
  board.show(gameInfo.example.scene, `A ${gameInfo.game} board`);
  const seatOptions = gameInfo.seats.map((seat) => html("option", { value: seat }, seat));
  const seatSelect = html("select", {}, seatOptions);
  const opponentSelect = html("select", {}, opponentOptions(gameInfo));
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
    };
    try {
      const { id, key } = await takeSeat(seatRequest, signal);
      sessionStorage.setItem(id, key);
      location.hash = `#/games/${id}`;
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

/** @param {GameInfo} gameInfo */
function opponentOptions({ opponents, ports }) {
  const options = opponents.map((engine) =>
    html("option", { value: engine, selected: engine === DEFAULT_OPPONENT }, engine),
  );
  if (ports) options.push(html("option", { value: "" }, "the next program to dial in"));
  return options;
}

export { playView };
