// Lets a person make a move by clicks, by dragging or by keys. The page knows no rules: the server
// says what may be picked next.

/**
 * @import { Board } from "./board.js"
 * @import { BoardLayout, NextPick, Point } from "./responses.js"
 */

import { button, html, setChildren } from "./dom.js";

/** @type {Partial<Record<string, Point>>} */
const ARROW_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** For the arrow keys, a distance to the side counts this many times as much as one ahead. */
const SIDEWAYS_WEIGHT = 2;
/** A pointer that has moved further than this while it is down is dragging. */
const MIN_DRAG_PIXELS = 6;

/**
 * What the picker's owner does for it.
 * @typedef {object} PickerOwner
 * @property {(picks: number[]) => Promise<NextPick | null>} send Gives `null` if the move is
 *   complete, or if the request has failed.
 * @property {(nextPick: NextPick, hasPicks: boolean) => void} show Draws the move so far.
 * @property {() => boolean} takesFocus Whether the keys should go to the options now.
 */

class MovePicker {
  /** A button for each spot that may be picked. */
  element = html("div", { class: "chips options" });

  #board;
  #layout;
  #owner;

  /** @type {number[]} */
  #picks = [];
  /**
   * The spots that were offered for each pick so far, and last those for the next.
   * @type {number[][]}
   */
  #offers = [];
  /** Each action waits for the one before it, since that decides what it means. */
  #latestAction = Promise.resolve();
  /** Counts the moves, so that nothing that was meant for one reaches the next. */
  #moveCount = 0;

  /**
   * @param {Board} board
   * @param {BoardLayout} layout
   * @param {PickerOwner} owner
   */
  constructor(board, layout, owner) {
    this.#board = board;
    this.#layout = layout;
    this.#owner = owner;
    this.element.addEventListener("keydown", (event) => this.#moveFocus(event));
    board.element.addEventListener("pointerdown", (event) => this.#onPointerDown(event));
  }

  get hasPicks() {
    return this.#picks.length > 0;
  }

  /** Begins a new move. */
  begin() {
    this.stop();
    this.#enqueue(() => this.#send([]));
  }

  /** Offers nothing, until the next move begins. */
  stop() {
    this.#moveCount += 1;
    this.#picks = [];
    this.#offers = [];
    setChildren(this.element);
    this.#board.clearOptions();
    this.#board.element.classList.remove("picking");
  }

  undo() {
    this.#enqueue(async () => {
      if (this.hasPicks) await this.#send(this.#picks.slice(0, -1));
    });
  }

  /** @param {() => Promise<void>} action */
  #enqueue(action) {
    const move = this.#moveCount;
    this.#latestAction = this.#latestAction.then(() =>
      move === this.#moveCount ? action() : undefined,
    );
  }

  /** @param {number[]} picks All the picks of this move. */
  async #send(picks) {
    const move = this.#moveCount;
    const nextPick = await this.#owner.send(picks);
    if (!nextPick || move !== this.#moveCount) return;

    const { options } = nextPick;
    this.#picks = picks;
    this.#offers = [...this.#offers.slice(0, picks.length), options];
    this.#owner.show(nextPick, this.hasPicks);
    this.#board.element.classList.add("picking");

    const takesFocus = this.#owner.takesFocus();
    const outlines = this.#board.showOptions(options, picks.at(-1));
    const buttons = options.map((spot, index) => this.#optionButton(spot, outlines[index]));
    setChildren(this.element, buttons);
    if (takesFocus) buttons[0].focus({ preventScroll: true });
  }

  /**
   * Picks a spot. One that was offered for an earlier pick, such as another piece, replaces that.
   * @param {number} spot
   */
  async #pick(spot) {
    const earlierPicks = this.#offers.findLastIndex((options) => options.includes(spot));
    if (earlierPicks >= 0) await this.#send([...this.#picks.slice(0, earlierPicks), spot]);
  }

  /**
   * A button that picks `spot`, and highlights its `outline` on the board while it has the focus.
   * @param {number} spot
   * @param {SVGElement} outline
   */
  #optionButton(spot, outline) {
    return button(this.#layout.spots[spot].name, () => this.#enqueue(() => this.#pick(spot)), {
      onfocus: () => outline.classList.add("lit"),
      onblur: () => outline.classList.remove("lit"),
    });
  }

  /**
   * A press picks a spot, and so does the end of a drag. A click on the latest pick undoes it.
   * @param {PointerEvent} press
   */
  #onPointerDown(press) {
    const board = this.#board;
    const spot = board.spotAt(board.pointOf(press), this.#offers.flat());
    if (spot === undefined || press.button !== 0) return;
    // This leaves the focus with the options.
    press.preventDefault();

    const isPicked = spot === this.#picks.at(-1) && !this.#offers.at(-1)?.includes(spot);
    const shape = board.shapeOn(spot);
    const move = this.#moveCount;
    if (!isPicked) this.#enqueue(() => this.#pick(spot));

    const gesture = new AbortController();
    const { signal } = gesture;
    /** @param {PointerEvent} event */
    const isDrag = (event) =>
      Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > MIN_DRAG_PIXELS;
    /** @param {PointerEvent} event */
    const onMove = (event) => {
      if (shape && isDrag(event)) board.showDragged([shape, board.pointOf(event)]);
    };
    /** @param {PointerEvent} event */
    const onEnd = (event) => {
      gesture.abort();
      board.showDragged(null);
      if (event.type !== "pointerup" || move !== this.#moveCount) return;
      if (isDrag(event)) this.#drop(spot, board.pointOf(event));
      else if (isPicked) this.undo();
    };
    addEventListener("pointermove", onMove, { signal });
    addEventListener("pointerup", onEnd, { signal });
    addEventListener("pointercancel", onEnd, { signal });
  }

  /**
   * @param {number} origin
   * @param {Point} point
   */
  #drop(origin, point) {
    this.#enqueue(async () => {
      const target = this.#board.spotAt(point, this.#offers.at(-1) ?? []);
      if (target !== undefined && this.#picks.at(-1) === origin) await this.#pick(target);
    });
  }

  /**
   * Lets an arrow key move the focus to the nearest option in its direction on the board.
   * @param {KeyboardEvent} event
   */
  #moveFocus(event) {
    const onScreen = ARROW_DIRECTIONS[event.key];
    const options = this.#offers.at(-1);
    if (!onScreen || !options || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();

    /** @type {Point} */
    const direction = this.#board.isFlipped ? [-onScreen[0], -onScreen[1]] : onScreen;
    const buttons = [...this.element.querySelectorAll("button")];
    const points = options.map((spot) => this.#layout.spots[spot].at);
    const focusedPoint = points[buttons.indexOf(event.target)];
    const distances = points.map((point) => distanceInDirection(focusedPoint, point, direction));
    const shortest = Math.min(...distances);
    if (shortest < Infinity) buttons[distances.indexOf(shortest)].focus();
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

export { MovePicker };
