// The panel in which a person moves. The page knows no rules: the server says what may be picked
// next, and plays the move once it is complete.

/**
 * @import { Action } from "./api.js"
 * @import { ActionResult, GameInfo, NextPick, Point, SuggestedMove } from "./responses.js"
 * @import { Viewer } from "./viewer.js"
 */

import { sendAction } from "./api.js";
import { addKeyboardShortcuts, button, errorNotice, html, setChildren } from "./dom.js";

/** @type {Partial<Record<string, Point>>} */
const ARROW_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** For the arrow keys, a distance to the side counts this many times as much as one ahead. */
const SIDEWAYS_WEIGHT = 2;

class SeatPanel {
  #viewer;
  #gameInfo;
  #seatKey;
  #signal;

  /**
   * The id of the turn that is being made on the board.
   * @type {number | null}
   */
  #turnId = null;
  /**
   * The spots that have been picked in this turn.
   * @type {number[]}
   */
  #picks = [];
  /**
   * The spots that may be picked next. It is empty while the server is being asked.
   * @type {number[]}
   */
  #options = [];
  /** Numbers the requests, so that only the response to the latest is used. */
  #latestRequest = 0;

  #prompt = html("h2", { role: "status" });
  #optionButtons = html("div", { class: "chips" });
  #hintBox = html("div");
  #errorBox = html("div");
  #hintButton = button("Hint", () => this.#askForHint(), { title: "H" });
  #undoButton = button("Undo", () => this.#undo(), { title: "Backspace" });

  /**
   * @param {Viewer} viewer
   * @param {GameInfo} gameInfo
   * @param {string} seatKey
   * @param {AbortSignal} signal
   */
  constructor(viewer, gameInfo, seatKey, signal) {
    this.#viewer = viewer;
    this.#gameInfo = gameInfo;
    this.#seatKey = seatKey;
    this.#signal = signal;
  }

  /** Puts the panel in its viewer. */
  attach() {
    const resignButton = button("Resign", () => this.#resign(), { class: "resign" });
    const keyHelp = "Arrows choose, Enter picks, Backspace undoes, H hints.";
    const panel = html(
      "section",
      { class: "card turn", "aria-label": "Your move" },
      this.#prompt,
      this.#optionButtons,
      this.#hintBox,
      this.#errorBox,
      html("div", { class: "row" }, this.#hintButton, this.#undoButton, resignButton),
      html("p", { class: "muted key-help" }, keyHelp),
    );
    setChildren(this.#viewer.slots.seat, panel);

    this.#optionButtons.addEventListener("keydown", (event) => this.#moveFocus(event));
    addKeyboardShortcuts(this.#signal, {
      h: () => this.#hintButton.click(),
      Backspace: () => this.#undoButton.click(),
      Escape: () => this.#undoButton.click(),
    });
    this.#viewer.addChangeListener(() => this.#onViewerChange());
  }

  #onViewerChange() {
    const { summary, isAtEnd, slots } = this.#viewer;
    if (summary.is_over) {
      const playAgain = html("a", { class: "button primary", href: "#/play" }, "Play again");
      setChildren(slots.seat, isAtEnd && playAgain);
    }

    // A move can be made only while the board shows the last frame.
    const previousTurnId = this.#turnId;
    this.#turnId = isAtEnd ? (summary.turn ?? null) : null;
    if (this.#turnId === null) {
      // Ignore the response to any request that is under way.
      this.#latestRequest += 1;
      this.#showWaiting(this.#reasonForWaiting());
    } else if (this.#turnId !== previousTurnId) {
      this.#showWaiting("Your move");
      this.#sendPicks([]);
    }
  }

  #reasonForWaiting() {
    const { turn, seats } = this.#viewer.summary;
    if (typeof turn === "number") return "Your move is next, at the end of the list";
    if (seats.length > 0) return "Waiting for the others";
    return `Waiting for a program on port ${this.#gameInfo.ports?.join(" or ")}`;
  }

  /**
   * Shows `text`, and nothing to pick.
   * @param {string} text
   */
  #showWaiting(text) {
    this.#options = [];
    this.#prompt.textContent = text;
    this.#hintButton.disabled = true;
    this.#undoButton.disabled = true;
    setChildren(this.#optionButtons);
    setChildren(this.#hintBox);
    this.#viewer.board.clearOptions();
  }

  /**
   * Returns `null` if the request failed, or a later one has been made.
   * @param {Action} action
   * @returns {Promise<ActionResult | null>}
   */
  async #send(action) {
    this.#latestRequest += 1;
    const request = this.#latestRequest;
    setChildren(this.#errorBox);
    try {
      const result = await sendAction(this.#seatKey, this.#turnId, action, this.#signal);
      return request === this.#latestRequest ? result : null;
    } catch (error) {
      setChildren(this.#errorBox, errorNotice(error));
      return null;
    }
  }

  /** @param {number[]} picks All the picks of this turn. */
  async #sendPicks(picks) {
    this.#options = [];
    const result = await this.#send({ action: "pick", picks });
    if (!result) return;

    if ("options" in result) {
      this.#picks = picks;
      this.#showNextPick(result);
    } else {
      this.#showWaiting("Waiting for the others");
    }
  }

  /** @param {NextPick} nextPick */
  #showNextPick({ scene, prompt, options }) {
    const hasPicks = this.#picks.length > 0;
    this.#options = options;
    this.#prompt.textContent = prompt;
    this.#hintButton.disabled = false;
    this.#undoButton.disabled = !hasPicks;
    setChildren(this.#hintBox);

    // The arrows of the previous move stay until the first pick.
    const { board, frames } = this.#viewer;
    const trails = hasPicks ? [] : frames.at(-1)?.scene?.trails;
    board.show({ ...scene, trails }, prompt);

    const outlines = board.showOptions(options, this.#picks.at(-1), (spot) => this.#pick(spot));
    const buttons = options.map((spot, index) => this.#optionButton(spot, outlines[index]));
    setChildren(this.#optionButtons, buttons);

    const isUsingReplayControls = document.activeElement?.closest(".controls");
    if (!isUsingReplayControls) buttons[0].focus({ preventScroll: true });
  }

  /**
   * A button that picks `spot`, and highlights its `outline` on the board while it has the focus.
   * @param {number} spot
   * @param {SVGElement} outline
   */
  #optionButton(spot, outline) {
    return button(this.#gameInfo.spots[spot].name, () => this.#pick(spot), {
      onfocus: () => outline.classList.add("lit"),
      onblur: () => outline.classList.remove("lit"),
    });
  }

  /** @param {number} spot An option, or the latest pick, which is then undone. */
  #pick(spot) {
    if (this.#options.length === 0) return;
    if (this.#options.includes(spot)) {
      this.#sendPicks([...this.#picks, spot]);
    } else {
      this.#undo();
    }
  }

  #undo() {
    if (this.#picks.length > 0) this.#sendPicks(this.#picks.slice(0, -1));
  }

  async #askForHint() {
    this.#hintButton.disabled = true;
    const result = await this.#send({ action: "hint" });
    this.#hintButton.disabled = this.#options.length === 0;
    if (result && "text" in result) this.#showHint(result);
  }

  /** @param {SuggestedMove} hint */
  #showHint(hint) {
    this.#viewer.board.showTrails(hint.scene?.trails ?? [], { isSuggestion: true });
    const text = html("span", {}, "The engine would play ", html("b", {}, hint.text), ".");
    const playButton = button("Play it", () => this.#playHint());
    setChildren(this.#hintBox, html("p", { class: "advised" }, text, playButton));
    playButton.focus({ preventScroll: true });
  }

  async #playHint() {
    const result = await this.#send({ action: "play-hint" });
    if (result) this.#showWaiting("Waiting for the others");
  }

  #resign() {
    if (confirm("Give up this game?")) this.#send({ action: "resign" });
  }

  /**
   * Lets an arrow key move the focus to the nearest option in its direction on the board.
   * @param {KeyboardEvent} event
   */
  #moveFocus(event) {
    const direction = ARROW_DIRECTIONS[event.key];
    if (!direction || this.#options.length === 0) return;
    if (!(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();

    const buttons = [...this.#optionButtons.querySelectorAll("button")];
    const points = this.#options.map((spot) => this.#gameInfo.spots[spot].at);
    const focusedPoint = points[buttons.indexOf(event.target)];
    const distances = points.map((point) => distanceInDirection(focusedPoint, point, direction));
    const shortest = Math.min(...distances);
    if (shortest < Infinity) buttons[distances.indexOf(shortest)].focus({ preventScroll: true });
  }
}

/**
 * How far `to` is from `from` for someone who wants to go in `direction`. It is infinite if `to`
 * does not lie that way.
 * @param {Point} from
 * @param {Point} to
 * @param {Point} direction
 */
function distanceInDirection([fromX, fromY], [toX, toY], [directionX, directionY]) {
  const dx = toX - fromX;
  const dy = toY - fromY;
  const ahead = dx * directionX + dy * directionY;
  const sideways = Math.abs(dx * directionY - dy * directionX);
  return ahead > 0 ? ahead + SIDEWAYS_WEIGHT * sideways : Infinity;
}

export { SeatPanel };
