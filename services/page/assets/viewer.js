// Shows one game frame by frame, with controls to step through it or to play it automatically.

/** @import { BoardLayout, FrameView, GameSummary, SceneView } from "./responses.js" */

import { Board } from "./board.js";
import { stepButtons, viewButtons } from "./board-controls.js";
import { addKeyboardShortcuts, button, card, html, setChildren } from "./dom.js";
import {
  frameDetails,
  gameName,
  gameNotes,
  gameTitle,
  playerItems,
  rawMessages,
} from "./game-details.js";
import { MoveList } from "./move-list.js";

const AUTOPLAY_INTERVAL_MS = 600;
/** When a live game is more frames ahead than this, autoplay skips to its end. */
const MAX_FRAMES_BEHIND = 10;
/** Any index past the end means the last frame. */
const LAST_FRAME = Infinity;

class Viewer {
  element;
  board;
  moveList;
  summary;
  /** @type {FrameView[]} */
  frames = [];
  /** The index of the frame that is shown, or -1 while there is none. */
  currentIndex = -1;
  /** The places where other modules put their panels. */
  slots = {
    seat: html("div"),
    review: html("div"),
    suggestion: html("div"),
    actions: html("div", { class: "row" }),
  };

  #linkToAddress;
  /**
   * How an address names each frame. A move has its number. Any other frame has the number of the
   * move before it, and how far behind that it comes, as in `12.1`.
   * @type {string[]}
   */
  #addresses = [];
  /** @type {(() => void)[]} */
  #changeListeners = [];
  #isAutoplaying = false;
  /** @type {number | undefined} */
  #autoplayTimer;

  #title = html("div", { class: "title" });
  #players = html("ul", { class: "seats" });
  #notes = html("div");
  #details = html("div");
  #rawContent = html("div");
  #rawMessages = html("details", {}, html("summary", {}, "Raw messages"), this.#rawContent);
  /** Whether they are open only because the frame that is shown has a forfeit. */
  #isRawOpenForFault = false;
  #counter = html("output", { class: "muted" });
  #slider = html("input", { type: "range", min: 0, max: 0, "aria-label": "Move" });
  #autoplayButton = button("Play", () => this.#toggleAutoplay(), { class: "autoplay", title: "P" });

  /**
   * @param {BoardLayout} layout
   * @param {GameSummary} summary
   * @param {(address: string | null) => string} linkToAddress Gives the link to a frame. With
   *   `null`, it gives the one that follows a live game.
   * @param {AbortSignal} signal Aborted when the viewer is no longer shown.
   */
  constructor(layout, summary, linkToAddress, signal) {
    this.summary = summary;
    this.#linkToAddress = linkToAddress;
    this.board = new Board(layout);
    /** @param {number} index */
    const linkToFrame = (index) => linkToAddress(this.#addresses[index]);
    this.moveList = new MoveList(this.board, linkToFrame, (index) => this.jumpTo(index));

    const controls = this.#makeControls(signal);
    const boardColumn = html("div", { class: "board-column" }, this.board.element, controls);
    const sideColumn = html(
      "div",
      { class: "side-column" },
      this.slots.seat,
      card("Players", this.#players, this.#notes),
      html(
        "section",
        { class: "card flush move-list", "aria-label": "Moves" },
        this.moveList.element,
      ),
      card("This move", this.#details, this.slots.suggestion, this.#rawMessages),
      this.slots.review,
    );
    const tools = html(
      "div",
      { class: "row tools" },
      this.slots.actions,
      viewButtons(this.board, layout, signal),
    );
    const heading = html("div", { class: "heading" }, this.#title, tools);
    this.element = html("div", { class: "game" }, heading, boardColumn, sideColumn);

    signal.addEventListener("abort", () => clearTimeout(this.#autoplayTimer));
  }

  get isAtEnd() {
    return this.currentIndex === this.frames.length - 1;
  }

  /** @param {() => void} listener Called after each update, and whenever a frame is shown. */
  addChangeListener(listener) {
    this.#changeListeners.push(listener);
  }

  /**
   * @param {GameSummary} summary
   * @param {FrameView[]} newFrames The frames since the previous update.
   * @param {string} [startAddress] The frame to show, if none is shown yet.
   */
  update(summary, newFrames, startAddress) {
    const wasEmpty = this.currentIndex < 0;
    const wasAtEnd = this.isAtEnd;
    const hasNewNumber = summary.number !== this.summary.number;

    this.summary = summary;
    if (hasNewNumber) this.moveList.refreshLinks();
    for (const frame of newFrames) {
      this.frames.push(frame);
      this.#addresses.push(nextAddress(frame, this.#addresses.at(-1)));
      this.moveList.append(frame);
    }
    this.#slider.max = String(Math.max(this.frames.length - 1, 0));
    this.#showSummary();

    if (wasEmpty) {
      this.showAddress(startAddress);
    } else if (wasAtEnd && newFrames.length > 0) {
      this.#autoplayStep();
    } else {
      this.#showProgress();
    }
  }

  /**
   * Goes to a frame that the person chose, and puts it in the address.
   * @param {number} index
   */
  jumpTo(index) {
    this.#setAutoplaying(false);
    this.showFrame(index);
    if (this.currentIndex < 0) return;

    const isFollowingLive = this.isAtEnd && !this.summary.is_over;
    const address = isFollowingLive ? null : this.#addresses[this.currentIndex];
    history.replaceState(null, "", this.#linkToAddress(address));
  }

  /** @param {string} [address] A move past the end means the last frame. */
  showAddress(address = "") {
    const index = this.#addresses.indexOf(address);
    const fallback = Number(address) > 0 ? LAST_FRAME : this.#defaultStartIndex();
    this.showFrame(index >= 0 ? index : fallback);
  }

  /** @param {number} index An index that is out of range means the nearest frame. */
  showFrame(index) {
    this.currentIndex = Math.min(Math.max(index, 0), this.frames.length - 1);
    const frame = this.frames.at(this.currentIndex);
    this.board.show(frame?.scene ?? this.#nearestScene(), frame?.text);
    setChildren(this.#details, frameDetails(frame, this.board));
    this.#showRawMessages(frame);
    this.moveList.setCurrent(this.currentIndex);
    this.#showProgress();
  }

  /** @param {FrameView | undefined} frame */
  #showRawMessages(frame) {
    setChildren(this.#rawContent, frame && rawMessages(frame));
    this.#rawMessages.hidden = !this.#rawContent.hasChildNodes();

    const isOpenByChoice = this.#rawMessages.open && !this.#isRawOpenForFault;
    this.#isRawOpenForFault = Boolean(frame?.fault) && !isOpenByChoice;
    this.#rawMessages.open = isOpenByChoice || this.#isRawOpenForFault;
  }

  /** @param {AbortSignal} signal */
  #makeControls(signal) {
    const first = () => this.jumpTo(0);
    const back = () => this.jumpTo(this.currentIndex - 1);
    const forward = () => this.jumpTo(this.currentIndex + 1);
    const last = () => this.jumpTo(LAST_FRAME);

    this.#slider.addEventListener("input", () => this.jumpTo(this.#slider.valueAsNumber));
    addKeyboardShortcuts(signal, { p: () => this.#toggleAutoplay() });
    return html(
      "div",
      { class: "controls" },
      stepButtons({ first, back, forward, last }, signal),
      this.#autoplayButton,
      this.#slider,
      this.#counter,
    );
  }

  /** A live game opens at its latest frame, and a finished one at its first board. */
  #defaultStartIndex() {
    if (!this.summary.is_over) return LAST_FRAME;
    const firstBoard = this.frames.findIndex((frame) => frame.scene);
    return Math.max(firstBoard, 0);
  }

  /**
   * For a frame that has no board: the pieces of the latest board before it, or else of the first.
   * @returns {Partial<SceneView>}
   */
  #nearestScene() {
    const earlier = this.frames.slice(0, this.currentIndex).findLast((frame) => frame.scene);
    const nearest = earlier ?? this.frames.find((frame) => frame.scene);
    return { pieces: nearest?.scene?.pieces };
  }

  #toggleAutoplay() {
    if (this.#isAutoplaying) {
      this.#setAutoplaying(false);
    } else {
      this.#autoplayStep();
    }
  }

  /** Shows the next frame, and goes on until the end. From the end, it starts again. */
  #autoplayStep() {
    const framesBehind = this.frames.length - 1 - this.currentIndex;
    if (framesBehind === 0) {
      this.showFrame(0);
    } else if (framesBehind > MAX_FRAMES_BEHIND && !this.summary.is_over) {
      this.showFrame(LAST_FRAME);
    } else {
      this.showFrame(this.currentIndex + 1);
    }
    this.#setAutoplaying(!this.isAtEnd);
  }

  /** @param {boolean} isAutoplaying */
  #setAutoplaying(isAutoplaying) {
    this.#isAutoplaying = isAutoplaying;
    this.#autoplayButton.textContent = isAutoplaying ? "Pause" : "Play";
    clearTimeout(this.#autoplayTimer);
    if (isAutoplaying) {
      this.#autoplayTimer = setTimeout(() => this.#autoplayStep(), AUTOPLAY_INTERVAL_MS);
    }
  }

  /** Shows how far through the game the current frame is, and tells the listeners. */
  #showProgress() {
    this.#slider.value = String(this.currentIndex);
    const [movesSoFar, moves] = [this.currentIndex, -1].map((index) =>
      Number.parseInt(this.#addresses.at(index) ?? "0", 10),
    );
    this.#counter.textContent = `${movesSoFar} / ${moves}`;
    for (const listener of this.#changeListeners) listener();
  }

  #showSummary() {
    document.title = `${gameName(this.summary)} · Turnwire`;
    setChildren(this.#title, gameTitle(this.summary));
    setChildren(this.#players, playerItems(this.summary, this.frames, this.board));
    setChildren(this.#notes, gameNotes(this.summary, this.frames));
  }
}

/**
 * @param {FrameView} frame
 * @param {string} previous The address of the frame before it.
 */
function nextAddress(frame, previous = "0") {
  if (frame.number) return `${frame.number}`;
  const [move, framesBehind = 0] = previous.split(".");
  return `${move}.${Number(framesBehind) + 1}`;
}

export { Viewer };
