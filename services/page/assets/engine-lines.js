// The engine's best lines in the position on the analysis board, and what the user's bot would play.

/**
 * @import { PositionRequest } from "./api.js"
 * @import { Board } from "./board.js"
 * @import { GameInfo, LineView, PositionView, Trail } from "./responses.js"
 */

import { actOnBoard, searchLines } from "./api.js";
import { button, card, errorNotice, html, setChildren } from "./dom.js";
import { formatPercent } from "./format.js";
import { commentLabel } from "./game-details.js";

class EngineLines {
  element;

  #board;
  #gameInfo;
  #playMoves;

  /**
   * The position that is shown, and a signal that is aborted when it no longer is.
   * @type {{ request: PositionRequest, view: PositionView, signal: AbortSignal } | null}
   */
  #shown = null;
  #search = new AbortController();
  /**
   * The arrows of each line's first move.
   * @type {Trail[][]}
   */
  #arrows = [];
  #wantsArrows = true;

  #switch = html("input", { type: "checkbox", checked: true, onchange: () => this.#startSearch() });
  #status = html("span", { class: "muted" });
  #bar = html("div", { class: "chance-bar", role: "img" });
  #lines = html("div", { class: "lines" });
  #botAnswer = html("div", { "aria-live": "polite" });
  #botButton = button("Ask your bot", () => this.#askBot(), { title: "B" });

  /**
   * @param {Board} board
   * @param {GameInfo} gameInfo
   * @param {(moves: string[]) => void} playMoves
   */
  constructor(board, gameInfo, playMoves) {
    this.#board = board;
    this.#gameInfo = gameInfo;
    this.#playMoves = playMoves;
    setChildren(
      this.#bar,
      gameInfo.seats.map((seat) => html("span", { "data-seat": seat })),
    );

    const heading = html(
      "div",
      { class: "row" },
      html("label", { class: "row strong switch" }, this.#switch, "Engine"),
      this.#status,
      gameInfo.strategy && this.#botButton,
    );
    this.element = card("Engine", heading, this.#bar, this.#lines, this.#botAnswer);
    this.element.classList.add("engine");
  }

  /**
   * @param {PositionRequest} request
   * @param {PositionView} view
   * @param {AbortSignal} signal Aborted when the board shows another position.
   */
  show(request, view, signal) {
    this.#shown = { request, view, signal };
    this.#wantsArrows = true;
    this.#botButton.disabled = view.ending !== null;
    setChildren(this.#botAnswer);
    this.#startSearch();
  }

  /** @param {boolean} areWanted They do not fit a board on which a move is half made. */
  showArrows(areWanted) {
    this.#wantsArrows = areWanted;
    this.#board.showSuggestions(areWanted ? this.#arrows : []);
  }

  askBot() {
    if (this.#gameInfo.strategy) this.#botButton.click();
  }

  async #startSearch() {
    if (!this.#shown) return;
    const { request, view } = this.#shown;
    this.#search.abort();
    this.#search = new AbortController();
    const signal = AbortSignal.any([this.#search.signal, this.#shown.signal]);

    this.#showLines([]);
    this.#bar.hidden = !this.#switch.checked;
    this.#status.textContent = "";
    if (view.ending) this.#showEnding(view.ending.winner);
    if (view.ending || !this.#switch.checked) return;

    try {
      this.element.ariaBusy = "true";
      let depth = 0;
      for await (const { lines } of searchLines(request, signal)) {
        // A game that needs the core may cut a search short.
        if (lines.length === 0 || lines[0].depth < depth) continue;
        depth = lines[0].depth;
        this.#status.textContent = `depth ${depth}`;
        this.#showLines(lines);
      }
    } catch (error) {
      if (!signal.aborted) setChildren(this.#lines, errorNotice(error));
    }
    if (!signal.aborted) this.element.ariaBusy = null;
  }

  /** @param {LineView[]} lines */
  #showLines(lines) {
    const focusedLine = [...this.#lines.children].findIndex((row) => row.matches(":focus"));
    const rows = lines.map((line) => this.#lineButton(line));
    setChildren(this.#lines, rows);
    rows[focusedLine]?.focus({ preventScroll: true });

    if (lines.length > 0) this.#showChances(lines[0].chances);
    this.#arrows = lines.map((line) => line.trails);
    this.showArrows(this.#wantsArrows);
  }

  /** @param {LineView} line */
  #lineButton({ moves: [first, ...rest], chances, proof }) {
    const mover = this.#gameInfo.seats.indexOf(this.#shown?.view.seat ?? "");
    const content = [
      html("span", { class: "chance" }, proof ?? formatPercent(chances[mover])),
      html("b", {}, first),
      html("span", { class: "muted" }, rest.join("  ")),
    ];
    return button(content, () => this.#playMoves([first, ...rest]));
  }

  /** @param {number | null} winner */
  #showEnding(winner) {
    const { seats } = this.#gameInfo;
    this.element.ariaBusy = null;
    this.#showChances(
      seats.map((_, seat) => (winner === null ? 1 / seats.length : Number(seat === winner))),
    );
  }

  /** @param {number[]} chances */
  #showChances(chances) {
    const labels = this.#gameInfo.seats.map(
      (seat, index) => `${seat} ${formatPercent(chances[index])}`,
    );
    this.#bar.ariaLabel = `Chances: ${labels.join(", ")}`;
    for (const [index, part] of [...this.#bar.querySelectorAll("span")].entries()) {
      part.style.flexGrow = `${100 * chances[index]}`;
      part.title = labels[index];
      part.textContent = chances[index] >= 0.12 ? formatPercent(chances[index]) : "";
    }
  }

  async #askBot() {
    if (!this.#shown) return;
    const { request, signal } = this.#shown;
    setChildren(this.#botAnswer, html("p", { class: "advised muted" }, "Your bot is thinking."));
    try {
      const answer = await actOnBoard(request, { action: "ask-strategy" }, signal);
      if (!("chosen" in answer)) return;
      this.#board.showTrails(answer.trails, { isSuggestion: false });
      const text = html(
        "span",
        {},
        "Your bot would play ",
        html("b", {}, answer.chosen),
        ". ",
        commentLabel(answer),
      );
      const playButton = button("Play it", () => this.#playMoves([answer.chosen]));
      setChildren(this.#botAnswer, html("p", { class: "advised" }, text, playButton));
    } catch (error) {
      if (!signal.aborted) setChildren(this.#botAnswer, errorNotice(error));
    }
  }
}

export { EngineLines };
