// The panel in which a person plays a game. The server makes each move once it is complete.

/**
 * @import { Action } from "./api.js"
 * @import { ActionResult, GameInfo, NextPick, SuggestedMove, TakenSeat } from "./responses.js"
 * @import { Viewer } from "./viewer.js"
 */

import { sendAction, takeBack } from "./api.js";
import { addKeyboardShortcuts, button, errorNotice, html, setChildren } from "./dom.js";
import { MovePicker } from "./move-picker.js";

/**
 * What the browser tab that took a seat remembers of it.
 * @typedef {{ key: string, isAgainstEngine: boolean }} OwnSeat
 */

class SeatPanel {
  #viewer;
  #gameInfo;
  #seat;
  #signal;
  #picker;

  /**
   * The id of the turn that is being made on the board.
   * @type {number | null}
   */
  #turnId = null;

  #prompt = html("h2", { role: "status" });
  #hintBox = html("div");
  #errorBox = html("div");
  #hintButton = button("Hint", () => this.#askForHint(), { title: "H" });
  #undoButton = button("Undo", () => this.#picker.undo(), { title: "Backspace" });
  #takebackButton = button("Take back", () => this.#takeBack(), { title: "T" });

  /**
   * @param {Viewer} viewer
   * @param {GameInfo} gameInfo
   * @param {OwnSeat} seat
   * @param {AbortSignal} signal
   */
  constructor(viewer, gameInfo, seat, signal) {
    this.#viewer = viewer;
    this.#gameInfo = gameInfo;
    this.#seat = seat;
    this.#signal = signal;
    this.#picker = new MovePicker(viewer.board, gameInfo, {
      send: (picks) => this.#sendPicks(picks),
      show: (nextPick, hasPicks) => this.#showNextPick(nextPick, hasPicks),
      takesFocus: () => !document.activeElement?.closest(".controls"),
    });
  }

  /** Puts the panel in its viewer. */
  attach() {
    const resignButton = button("Resign", () => this.#resign(), { class: "resign" });
    const takebackButton = this.#seat.isAgainstEngine && this.#takebackButton;
    const keyHelp = "Arrows choose, Enter picks, Backspace undoes, H hints.";
    const panel = html(
      "section",
      { class: "card turn", "aria-label": "Your move" },
      this.#prompt,
      this.#picker.element,
      this.#hintBox,
      this.#errorBox,
      html(
        "div",
        { class: "row" },
        this.#hintButton,
        this.#undoButton,
        takebackButton,
        resignButton,
      ),
      html("p", { class: "muted key-help" }, keyHelp),
    );
    setChildren(this.#viewer.slots.seat, panel);

    addKeyboardShortcuts(this.#signal, {
      h: () => this.#hintButton.click(),
      t: () => this.#takebackButton.isConnected && this.#takebackButton.click(),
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
      this.#showWaiting(this.#reasonForWaiting());
    } else if (this.#turnId !== previousTurnId) {
      this.#showWaiting("Your move");
      this.#picker.begin();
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
    this.#picker.stop();
    this.#prompt.textContent = text;
    this.#hintButton.disabled = true;
    this.#undoButton.disabled = true;
    setChildren(this.#hintBox);
  }

  /**
   * Returns `null` if the request failed, or its turn is no longer shown.
   * @param {Action} action
   * @returns {Promise<ActionResult | null>}
   */
  async #send(action) {
    const turnId = this.#turnId;
    setChildren(this.#errorBox);
    try {
      const result = await sendAction(this.#seat.key, turnId, action, this.#signal);
      return turnId === this.#turnId ? result : null;
    } catch (error) {
      setChildren(this.#errorBox, errorNotice(error));
      return null;
    }
  }

  /** @param {number[]} picks */
  async #sendPicks(picks) {
    const result = await this.#send({ action: "pick", picks });
    if (result && "options" in result) return result;
    if (result) this.#showWaiting("Waiting for the others");
    return null;
  }

  /**
   * @param {NextPick} nextPick
   * @param {boolean} hasPicks
   */
  #showNextPick({ scene, prompt }, hasPicks) {
    this.#prompt.textContent = prompt;
    this.#hintButton.disabled = false;
    this.#undoButton.disabled = !hasPicks;
    setChildren(this.#hintBox);

    // The arrows of the previous move stay until the first pick.
    const { board, frames } = this.#viewer;
    const trails = hasPicks ? [] : frames.at(-1)?.scene?.trails;
    board.show({ ...scene, trails }, prompt);
  }

  async #askForHint() {
    this.#hintButton.disabled = true;
    const result = await this.#send({ action: "hint" });
    this.#hintButton.disabled = this.#turnId === null;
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

  async #takeBack() {
    this.#takebackButton.disabled = true;
    try {
      // The game that is left is of no use, so it gets no place in the browser's history.
      location.replace(rememberSeat(await takeBack(this.#seat.key, this.#signal), true));
    } catch (error) {
      setChildren(this.#errorBox, errorNotice(error));
      this.#takebackButton.disabled = false;
    }
  }

  #resign() {
    if (confirm("Give up this game?")) this.#send({ action: "resign" });
  }
}

/**
 * Lets this browser tab, and no other, move in a game. Returns that game's address.
 * @param {TakenSeat} seat
 * @param {boolean} isAgainstEngine
 */
function rememberSeat({ id, key }, isAgainstEngine) {
  sessionStorage.setItem(id, JSON.stringify({ key, isAgainstEngine }));
  return `#/games/${id}`;
}

/**
 * @param {string} gameId
 * @returns {OwnSeat | null}
 */
function ownSeatIn(gameId) {
  return JSON.parse(sessionStorage.getItem(gameId) ?? "null");
}

export { ownSeatIn, rememberSeat, SeatPanel };
