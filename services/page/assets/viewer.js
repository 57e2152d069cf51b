// Shows one game frame by frame, with controls to step through it or to play it automatically.

/** @import { BoardLayout, FrameView, GameSummary, SceneView } from "./responses.js" */

import { Board } from "./board.js";
import { addKeyboardShortcuts, button, html, setChildren, svg } from "./dom.js";
import { frameDetails, gameName, gameNotes, gameTitle, playerItems } from "./game-details.js";
import { MoveList } from "./move-list.js";

const AUTOPLAY_INTERVAL_MS = 600;
/** When a live game is more frames ahead than this, autoplay skips to its end. */
const MAX_FRAMES_BEHIND = 10;
/** Any index past the end means the last frame. */
const LAST_FRAME = Infinity;
const ICON_PATHS = {
  first: "M5 4h3v16H5zM20 4v16L9 12z",
  back: "M17 4v16L6 12z",
  forward: "M7 4v16l11-8z",
  last: "M16 4h3v16h-3zM4 4v16l11-8z",
};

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
  slots = { seat: html("div"), review: html("div"), suggestion: html("div") };

  #linkToFrame;
  /** @type {(() => void)[]} */
  #changeListeners = [];
  #isAutoplaying = false;
  /** @type {number | undefined} */
  #autoplayTimer;

  #title = html("div", { class: "title" });
  #players = html("ul", { class: "seats" });
  #notes = html("div");
  #details = html("div");
  #counter = html("output", { class: "muted" });
  #slider = html("input", { type: "range", min: 0, max: 0, "aria-label": "Move" });
  #autoplayButton = button("Play", () => this.#toggleAutoplay(), { class: "autoplay", title: "P" });

  /**
   * @param {BoardLayout} layout
   * @param {GameSummary} summary
   * @param {(index: number | null) => string} linkToFrame Gives the address of a frame. With
   *   `null`, it gives the address that follows a live game.
   * @param {AbortSignal} signal Aborted when the viewer is no longer shown.
   */
  constructor(layout, summary, linkToFrame, signal) {
    this.summary = summary;
    this.#linkToFrame = linkToFrame;
    this.board = new Board(layout);
    this.moveList = new MoveList(this.board, linkToFrame, (index) => this.jumpTo(index));

    const controls = this.#makeControls(signal);
    const boardColumn = html("div", { class: "board-column" }, this.board.element, controls);
    const sideColumn = html(
      "div",
      { class: "side-column" },
      this.slots.seat,
      card("Players", this.#players, this.#notes),
      this.slots.review,
      card("This move", this.#details, this.slots.suggestion),
      html("section", { class: "card flush", "aria-label": "Moves" }, this.moveList.element),
    );
    this.element = html("div", { class: "game" }, this.#title, boardColumn, sideColumn);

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
   * @param {number} [startIndex] The frame to show, if none is shown yet.
   */
  update(summary, newFrames, startIndex) {
    const wasEmpty = this.currentIndex < 0;
    const wasAtEnd = this.isAtEnd;
    const hasNewNumber = summary.number !== this.summary.number;

    this.summary = summary;
    if (hasNewNumber) this.moveList.refreshLinks();
    for (const frame of newFrames) {
      this.frames.push(frame);
      this.moveList.append(frame);
    }
    this.#slider.max = String(Math.max(this.frames.length - 1, 0));
    this.#showSummary();

    if (wasEmpty) {
      this.showFrame(startIndex ?? this.#defaultStartIndex());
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
    history.replaceState(null, "", this.#linkToFrame(isFollowingLive ? null : this.currentIndex));
  }

  /** @param {number} index An index that is out of range means the nearest frame. */
  showFrame(index) {
    this.currentIndex = Math.min(Math.max(index, 0), this.frames.length - 1);
    const frame = this.frames.at(this.currentIndex);
    this.board.show(frame?.scene ?? this.#nearestScene(), frame?.text);
    setChildren(this.#details, frameDetails(frame, this.board));
    this.moveList.setCurrent(this.currentIndex);
    this.#showProgress();
  }

  /** @param {AbortSignal} signal */
  #makeControls(signal) {
    const first = () => this.jumpTo(0);
    const back = () => this.jumpTo(this.currentIndex - 1);
    const forward = () => this.jumpTo(this.currentIndex + 1);
    const last = () => this.jumpTo(LAST_FRAME);

    this.#slider.addEventListener("input", () => this.jumpTo(this.#slider.valueAsNumber));
    addKeyboardShortcuts(signal, {
      Home: first,
      ArrowLeft: back,
      ArrowRight: forward,
      End: last,
      p: () => this.#toggleAutoplay(),
    });
    return html(
      "div",
      { class: "controls" },
      iconButton(ICON_PATHS.first, "First (Home)", first),
      iconButton(ICON_PATHS.back, "Back (←)", back),
      iconButton(ICON_PATHS.forward, "Forward (→)", forward),
      iconButton(ICON_PATHS.last, "Last (End)", last),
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
    this.#counter.textContent = `${this.currentIndex + 1} / ${this.frames.length}`;
    for (const listener of this.#changeListeners) listener();
  }

  #showSummary() {
    document.title = `${gameName(this.summary)} · Turnwire`;
    setChildren(this.#title, gameTitle(this.summary));
    setChildren(this.#players, playerItems(this.summary, this.frames, this.board));
    setChildren(this.#notes, gameNotes(this.summary));
  }
}

/**
 * The index of the frame that an address names. Addresses count from 1.
 * @param {string | undefined} text
 */
function parseFrameNumber(text) {
  const number = Number(text);
  return number ? Math.trunc(number) - 1 : undefined;
}

/**
 * @param {string} label
 * @param {HTMLElement[]} children
 */
function card(label, ...children) {
  return html("section", { class: "card", "aria-label": label }, children);
}

/**
 * @param {string} path
 * @param {string} label
 * @param {() => void} onClick
 */
function iconButton(path, label, onClick) {
  const icon = svg("svg", { viewBox: "0 0 24 24", class: "button-icon" }, svg("path", { d: path }));
  return button(icon, onClick, { "aria-label": label, title: label });
}

export { parseFrameNumber, Viewer };
