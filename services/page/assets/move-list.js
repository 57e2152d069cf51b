// The list of a game's frames, beside its board.

/**
 * @import { Board } from "./board.js"
 * @import { FrameView } from "./responses.js"
 */

import { html } from "./dom.js";
import { commentLabel, durationLabel } from "./game-details.js";

class MoveList {
  element = html("ol", { class: "moves" });

  #board;
  #linkToFrame;
  #onSelect;
  /**
   * The link of each frame.
   * @type {HTMLAnchorElement[]}
   */
  #links = [];
  /** @type {HTMLAnchorElement | undefined} */
  #currentLink;

  /**
   * @param {Board} board The board that has the seats' icons.
   * @param {(index: number) => string} linkToFrame
   * @param {(index: number) => void} onSelect
   */
  constructor(board, linkToFrame, onSelect) {
    this.#board = board;
    this.#linkToFrame = linkToFrame;
    this.#onSelect = onSelect;
    // The list gets the height that the other cards leave, which changes.
    new ResizeObserver(() => this.#scrollToCurrent()).observe(this.element);
  }

  /** @param {FrameView} frame */
  append(frame) {
    const index = this.#links.length;
    const link = html(
      "a",
      { href: this.#linkToFrame(index), tabindex: -1, class: frame.number ? "move" : "muted" },
      html("span", { class: "muted frame-number" }, frame.number),
      this.#board.seatIcon(frame.seat),
      html("span", { class: "text" }, frame.text),
      commentLabel(frame),
      problemTag(frame),
      durationLabel(frame),
    );
    link.addEventListener("click", (event) => {
      // With one of these keys, the browser opens the link in a new tab or window.
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#onSelect(index);
    });
    this.#links.push(link);
    this.element.append(html("li", {}, link));
  }

  /** Asks again for the address of each frame. */
  refreshLinks() {
    for (const [index, link] of this.#links.entries()) {
      link.setAttribute("href", this.#linkToFrame(index));
    }
  }

  /**
   * Highlights a frame and scrolls to it. The Tab key stops only at that frame's link.
   * @param {number} index
   */
  setCurrent(index) {
    if (this.#currentLink) {
      this.#currentLink.removeAttribute("aria-current");
      this.#currentLink.tabIndex = -1;
    }

    const link = this.#links[index];
    this.#currentLink = link;
    if (!link) return;
    link.setAttribute("aria-current", "step");
    link.tabIndex = 0;
    requestAnimationFrame(() => this.#scrollToCurrent());
  }

  #scrollToCurrent() {
    const link = this.#currentLink;
    if (link) this.element.scrollTop = link.offsetTop - this.element.clientHeight / 2;
  }

  /**
   * Replaces the tag that marks a frame as a mistake.
   * @param {number} index
   * @param {string | null} text `null` removes the tag.
   */
  setMistakeTag(index, text) {
    const link = this.#links[index];
    if (!link) return;
    link.querySelector(".mistake")?.remove();
    if (text) link.querySelector(".text")?.after(html("span", { class: "tag mistake" }, text));
  }
}

/** @param {FrameView} frame */
function problemTag(frame) {
  if (frame.fault) return html("span", { class: "tag forfeit" }, "forfeit");
  if (frame.warning) return html("span", { class: "tag warning" }, "warning");
  return null;
}

export { MoveList };
