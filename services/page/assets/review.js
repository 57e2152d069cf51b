// The engine's review of a game: the chances, the worst moves, and what it would have played.

/**
 * @import { RatedMove } from "./chance-graph.js"
 * @import { BoardLayout, MoveReview } from "./responses.js"
 * @import { Viewer } from "./viewer.js"
 */

import { reviewGame } from "./api.js";
import { ChanceGraph } from "./chance-graph.js";
import { button, errorNotice, field, html, setChildren } from "./dom.js";
import { formatPercent } from "./format.js";

const MAX_MISTAKES = 5;
/** A smaller loss would be rounded to 0%. */
const MIN_SHOWN_LOSS = 0.005;

class ReviewPanel {
  #viewer;
  #signal;
  #graph;
  /** The least loss of chance that counts as a mistake. */
  #minMistakeLoss;

  /**
   * The reviews so far, by the index of their frame.
   * @type {Map<number, MoveReview>}
   */
  #reviews = new Map();
  /**
   * The worst moves so far, the worst first.
   * @type {RatedMove[]}
   */
  #mistakes = [];

  #startButton = button("Review with the engine", () => this.#run());
  #seatSelect = html("select", { onchange: () => this.#showAll() });
  #mistakeButtons = html("div", { class: "chips" });
  #status = html("div");

  /**
   * @param {Viewer} viewer
   * @param {BoardLayout} layout
   * @param {AbortSignal} signal
   */
  constructor(viewer, layout, signal) {
    this.#viewer = viewer;
    this.#signal = signal;
    this.#graph = new ChanceGraph(viewer, layout.seats);
    const seats = layout.seats.map((seat) => html("option", { value: seat }, seat));
    setChildren(this.#seatSelect, html("option", { value: "" }, "everyone"), seats);
    // One move matters less among more players. This is 5% for two, and 1.25% for four.
    this.#minMistakeLoss = 0.2 / layout.seats.length ** 2;
  }

  /** Puts the button that starts the review in the viewer. */
  attach() {
    setChildren(this.#viewer.slots.review, this.#startButton);
    this.#viewer.addChangeListener(() => this.#showCurrentFrame());
  }

  async #run() {
    const panel = html(
      "section",
      { class: "card", "aria-label": "Review" },
      this.#graph.legend,
      this.#graph.element,
      html(
        "div",
        { class: "row worst" },
        field("Worst moves of", this.#seatSelect),
        this.#mistakeButtons,
      ),
      this.#status,
    );
    setChildren(this.#viewer.slots.review, panel);
    const frameCount = this.#viewer.frames.length;
    const progress = html("progress", {
      max: frameCount,
      value: 0,
      "aria-label": "Moves reviewed",
    });
    setChildren(this.#status, progress);

    try {
      for await (const line of reviewGame(this.#viewer.summary.id, this.#signal)) {
        progress.value = line.frame;
        this.#reviews.set(line.frame, line);
        this.#showAll();
      }
      // A live game gets more moves, and can be reviewed again.
      setChildren(this.#status, !this.#viewer.summary.is_over && this.#startButton);
    } catch (error) {
      setChildren(this.#status, errorNotice(error), this.#startButton);
    }
  }

  #showAll() {
    const seat = this.#seatSelect.value;
    const moves = this.#ratedMoves();
    const mistakes = moves
      .filter((move) => !seat || this.#viewer.frames[move.frame]?.seat === seat)
      .filter((move) => move.loss >= this.#minMistakeLoss)
      .sort((first, second) => second.loss - first.loss)
      .slice(0, MAX_MISTAKES);

    this.#graph.showCurves(moves, mistakes);
    this.#showMistakes(mistakes);
    this.#showCurrentFrame();
  }

  /** @returns {RatedMove[]} */
  #ratedMoves() {
    const moves = [];
    for (const { frame, chances, loss } of this.#reviews.values()) {
      if (chances) moves.push({ frame, chances, loss: loss ?? 0 });
    }
    return moves;
  }

  /** @param {RatedMove[]} mistakes */
  #showMistakes(mistakes) {
    const { board, frames, moveList } = this.#viewer;
    for (const { frame } of this.#mistakes) moveList.setMistakeTag(frame, null);
    this.#mistakes = mistakes;

    const buttons = [];
    for (const { frame, loss } of mistakes) {
      const lossText = `−${formatPercent(loss)}`;
      moveList.setMistakeTag(frame, lossText);
      const label = [board.seatIcon(frames[frame]?.seat), `${frames[frame]?.number}: ${lossText}`];
      buttons.push(button(label, () => this.#viewer.jumpTo(frame)));
    }
    const none = html("span", { class: "muted" }, "No move lost much.");
    setChildren(this.#mistakeButtons, buttons.length > 0 ? buttons : none);
  }

  #showCurrentFrame() {
    const { currentIndex, slots } = this.#viewer;
    const latestMove = this.#ratedMoves().findLast((move) => move.frame <= currentIndex);
    this.#graph.showCurrent(latestMove?.chances);

    const review = this.#reviews.get(currentIndex);
    setChildren(slots.suggestion, review && this.#suggestion(review));
  }

  /** @param {MoveReview} review */
  #suggestion({ is_best, loss, best }) {
    if (is_best) return html("p", { class: "advised" }, "The engine would have played this too.");

    const hasLoss = loss !== null && loss >= MIN_SHOWN_LOSS;
    const ending = hasLoss ? `, for ${formatPercent(loss)} more chance.` : ".";
    const move = html("b", {}, best.text);
    const show = () => this.#viewer.board.show(best.scene, best.text, { isSuggestion: true });
    return html(
      "p",
      { class: "advised" },
      html("span", {}, "The engine would have played ", move, ending),
      button("Show", show),
    );
  }
}

export { ReviewPanel };
