// The analysis board. Its address holds the first position and all the moves that have been tried.

/**
 * @import { BoardAction, PositionRequest } from "./api.js"
 * @import { Content } from "./dom.js"
 * @import { GameInfo, NextPick, PositionView } from "./responses.js"
 * @import { Line } from "./variations.js"
 * @import { ViewContext } from "./view.js"
 */

import { actOnBoard, getGameInfos } from "./api.js";
import { Board } from "./board.js";
import { stepButtons, viewButtons } from "./board-controls.js";
import { addKeyboardShortcuts, button, card, errorNotice, html, setChildren } from "./dom.js";
import { Editor } from "./editor.js";
import { EngineLines } from "./engine-lines.js";
import { capitalize } from "./format.js";
import { analysisLink } from "./links.js";
import { MovePicker } from "./move-picker.js";
import { PositionCard } from "./position-card.js";
import { Variations } from "./variations.js";

/** @param {ViewContext} context */
async function analysisListView({ main }) {
  const gameInfos = await getGameInfos();
  const tiles = gameInfos
    .filter((info) => info.tools)
    .map((info) => {
      const board = new Board(info);
      board.show(info.example.scene, "");
      const link = { class: "card tile", href: analysisLink(info.game, {}) };
      return html("a", link, board.element, html("h3", {}, capitalize(info.game)));
    });
  const explanation =
    "Set up a position, try moves for either side, and see what the engine thinks.";
  setChildren(
    main,
    html("h1", {}, "Analyze"),
    html("p", { class: "subtitle" }, explanation),
    html("div", { class: "tiles" }, tiles),
  );
}

/**
 * @param {ViewContext} context
 * @param {string} game
 */
async function analysisView({ main, query, signal }, game) {
  const gameInfos = await getGameInfos();
  const gameInfo = gameInfos.find((info) => info.game === game.toLowerCase() && info.tools);
  if (!gameInfo) throw new Error("There is no analysis board for that game.");

  document.title = `${capitalize(gameInfo.game)} analysis · Turnwire`;
  const variations = new Variations(query.get("moves") ?? "", Number(query.get("at")));
  const analysis = new Analysis(gameInfo, query.get("position") ?? "", variations, signal);
  setChildren(main, analysis.element);
  await analysis.showCurrent();
}

class Analysis {
  element;

  #gameInfo;
  #signal;
  /** Where the moves begin, in any form that the server reads. */
  #start;
  #variations;
  /** @type {PositionView | null} */
  #view = null;
  /** Aborted when the board goes on to another position. */
  #shown = new AbortController();
  /** Each edit waits for the one before it, since it changes the result of that. */
  #latestEdit = Promise.resolve();
  /** Whether the latest move was made by keys, so that the next can be too. */
  #isUsingKeys = false;

  #board;
  #picker;
  #engine;
  #editor;
  #positionCard;

  #prompt = html("h2", { class: "row", role: "status" });
  #errorBox = html("div");
  #moves = html("div", { class: "variations" });
  #moveCard = html(
    "section",
    { class: "card flush move-list", "aria-label": "Moves" },
    this.#moves,
  );
  #editButton = button("Edit", () => this.#toggleEditor(), { title: "E", "aria-pressed": "false" });
  #deleteButton = button("Delete move", () => this.#go(() => this.#variations.deleteCurrent()), {
    title: "Delete",
  });

  /**
   * @param {GameInfo} gameInfo
   * @param {string} start
   * @param {Variations} variations
   * @param {AbortSignal} signal
   */
  constructor(gameInfo, start, variations, signal) {
    this.#gameInfo = gameInfo;
    this.#start = start;
    this.#variations = variations;
    this.#signal = signal;

    const board = new Board(gameInfo);
    this.#board = board;
    this.#picker = new MovePicker(board, gameInfo, {
      send: (picks) => this.#sendPicks(picks),
      show: (nextPick, hasPicks) => this.#showNextPick(nextPick, hasPicks),
      takesFocus: () => this.#isUsingKeys,
    });
    this.#engine = new EngineLines(board, gameInfo, (moves) => this.#playLine(moves));
    this.#editor = new Editor(board, gameInfo, (action) => this.#edit(action));
    this.#positionCard = new PositionCard(gameInfo, (text) => this.#load(text));

    const title = html("h1", {}, `${capitalize(gameInfo.game)} analysis`);
    const tools = html(
      "div",
      { class: "row tools" },
      this.#editButton,
      viewButtons(board, gameInfo, signal),
    );
    const turnCard = card("To move", this.#prompt, this.#picker.element, this.#errorBox);
    turnCard.classList.add("turn");
    this.element = html(
      "div",
      { class: "game analysis" },
      html("div", { class: "heading" }, html("div", { class: "title" }, title), tools),
      html("div", { class: "board-column" }, board.element, this.#makeControls()),
      html(
        "div",
        { class: "side-column" },
        turnCard,
        this.#editor.element,
        this.#engine.element,
        this.#moveCard,
        this.#positionCard.element,
      ),
    );
  }

  /** Shows the position after the current move, and puts it in the address. */
  async showCurrent() {
    this.#shown.abort();
    this.#shown = new AbortController();
    const signal = this.#signalOfPosition();
    this.#picker.stop();
    this.#showMoves();
    history.replaceState(null, "", this.#link());

    const request = this.#request();
    const view = await this.#act(request, { action: "view" });
    if (!view || !("notation" in view)) return;

    this.#view = view;
    const text = capitalize(view.ending?.text ?? `${view.seat} to move`);
    this.#showPrompt(text);
    this.#board.show(view.scene, text);
    this.#engine.show(request, view, signal);
    this.#editor.show(view);
    this.#positionCard.show(view);
    if (!view.ending && !this.#editor.isOpen) this.#picker.begin();
  }

  #makeControls() {
    /** @param {(variations: Variations) => void} step */
    const handlerFor = (step) => () => this.#go(() => step(this.#variations));
    const steps = {
      first: handlerFor((variations) => {
        variations.current = variations.root;
      }),
      back: handlerFor((variations) => variations.back()),
      forward: handlerFor((variations) => variations.forward()),
      last: handlerFor((variations) => variations.toEnd()),
    };
    addKeyboardShortcuts(this.#signal, {
      ArrowUp: handlerFor((variations) => variations.switchVariation(-1)),
      ArrowDown: handlerFor((variations) => variations.switchVariation(1)),
      Delete: () => this.#deleteButton.click(),
      Backspace: () => this.#picker.undo(),
      Escape: () => this.#leaveOptions(),
      m: () => this.#picker.element.querySelector("button")?.focus(),
      e: () => this.#toggleEditor(),
      b: () => this.#engine.askBot(),
    });
    return html("div", { class: "controls" }, stepButtons(steps, this.#signal), this.#deleteButton);
  }

  /** Gives the arrow keys back to the list of moves. */
  #leaveOptions() {
    this.#isUsingKeys = false;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  /** @param {() => void} changeVariations */
  #go(changeVariations) {
    const before = this.#variations.current;
    changeVariations();
    this.#isUsingKeys = false;
    if (this.#variations.current !== before) this.showCurrent();
  }

  /** @param {string[]} moves All are kept, and the board shows the first. */
  #playLine(moves) {
    this.#go(() => {
      for (const move of moves) this.#variations.play(move);
      for (const _ of moves.slice(1)) this.#variations.back();
    });
  }

  #link() {
    return analysisLink(this.#gameInfo.game, {
      position: this.#start,
      ...this.#variations.toAddress(),
    });
  }

  /** @returns {PositionRequest} */
  #request() {
    return { game: this.#gameInfo.game, position: this.#start, moves: this.#variations.moves };
  }

  #signalOfPosition() {
    return AbortSignal.any([this.#signal, this.#shown.signal]);
  }

  /**
   * Returns `null` if the server refuses, or if the board has gone on to another position.
   * @param {PositionRequest} request
   * @param {BoardAction} action
   */
  async #act(request, action) {
    const signal = this.#signalOfPosition();
    setChildren(this.#errorBox);
    try {
      return await actOnBoard(request, action, signal);
    } catch (error) {
      if (!signal.aborted) setChildren(this.#errorBox, errorNotice(error));
      return null;
    }
  }

  /** @param {number[]} picks */
  async #sendPicks(picks) {
    if (picks.length > 0) this.#isUsingKeys = this.#picker.element.contains(document.activeElement);
    const result = await this.#act(this.#request(), { action: "pick", picks });
    if (result && "options" in result) return result;
    if (!result || !("played" in result)) return null;

    if (picks.length > 0) {
      this.#variations.play(result.played);
      this.showCurrent();
    } else {
      // The only move needs no pick. If it made itself, nobody could step back past it.
      const playButton = button(capitalize(result.played), () => this.#playLine([result.played]));
      setChildren(this.#picker.element, playButton);
      if (this.#isUsingKeys) playButton.focus({ preventScroll: true });
    }
    return null;
  }

  /**
   * @param {NextPick} nextPick
   * @param {boolean} hasPicks
   */
  #showNextPick({ scene, prompt }, hasPicks) {
    const text = `${capitalize(this.#view?.seat ?? "")}: ${prompt.toLowerCase()}`;
    this.#showPrompt(text);
    this.#board.show(hasPicks ? scene : this.#view?.scene, text);
    this.#engine.showArrows(!hasPicks);
  }

  /** @param {string} text */
  #showPrompt(text) {
    const seat = this.#view?.seat;
    setChildren(this.#prompt, seat && this.#board.seatIcon(seat), text);
  }

  #showMoves() {
    const line = this.#variations.mainLine();
    const hadFocus = this.#moves.contains(document.activeElement);
    const help =
      "Move either side, by clicks or by dragging. M takes the keys to the choices, and Escape back.";
    setChildren(
      this.#moves,
      line.length > 0 ? this.#lineElements(line) : html("p", { class: "muted" }, help),
    );
    this.#deleteButton.disabled = this.#variations.current === this.#variations.root;

    const current = this.#moves.querySelector("[aria-current]");
    if (!(current instanceof HTMLElement)) return;
    this.#moves.scrollTop = current.offsetTop - this.#moves.clientHeight / 2;
    if (hadFocus) current.focus({ preventScroll: true });
  }

  /**
   * @param {Line} line
   * @returns {Content}
   */
  #lineElements(line) {
    return line.map((item) => {
      if (Array.isArray(item)) return html("div", { class: "variation" }, this.#lineElements(item));

      const label = [html("span", { class: "muted" }, `${item.number}.`), item.move];
      const select = () =>
        this.#go(() => {
          this.#variations.current = item;
        });
      return button(label, select, { "aria-current": item === this.#variations.current && "step" });
    });
  }

  #toggleEditor() {
    const opens = !this.#editor.isOpen;
    this.#editor.element.hidden = !opens;
    this.#moveCard.hidden = opens;
    this.#editButton.ariaPressed = `${opens}`;
    this.showCurrent();
  }

  /** @param {BoardAction} action */
  #edit(action) {
    this.#latestEdit = this.#latestEdit.then(() => this.#startAgain(this.#request(), action));
  }

  /** @param {string} text */
  #load(text) {
    this.#startAgain({ game: this.#gameInfo.game, position: text, moves: [] }, { action: "view" });
  }

  /**
   * Begins a new tree at the position that the server gives.
   * @param {PositionRequest} request
   * @param {BoardAction} action
   */
  async #startAgain(request, action) {
    const view = await this.#act(request, action);
    if (!view || !("notation" in view)) {
      if (this.#view) this.#editor.show(this.#view);
      return;
    }

    // The browser's Back button leads to the moves that are now dropped.
    if (this.#variations.root.children.length > 0) history.pushState(null, "", this.#link());
    this.#start = view.notation;
    this.#variations = new Variations();
    await this.showCurrent();
  }
}

export { analysisListView, analysisView };
