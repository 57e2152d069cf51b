// The analysis board's position as text, which can be replaced, copied, shared or played on from.

/** @import { GameInfo, PositionView } from "./responses.js" */

import { button, card, field, html } from "./dom.js";
import { filterQuery } from "./links.js";

class PositionCard {
  element;

  #game;
  #notation = "";
  #input = html("input", { spellcheck: "false", autocomplete: "off", class: "notation" });
  #playLink = html("a", { class: "button" }, "Play on");
  #status = html("span", { class: "muted", role: "status" });

  /**
   * @param {GameInfo} gameInfo
   * @param {(text: string) => void} load
   */
  constructor({ game, opponents }, load) {
    this.#game = game;
    const form = html(
      "form",
      { class: "row load" },
      field("Position", this.#input),
      html("button", {}, "Load"),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      load(this.#input.value);
    });
    const actions = html(
      "div",
      { class: "row" },
      button("Copy", () => this.#copy(this.#notation, "The position")),
      button("Share", () => this.#copy(location.href, "The address")),
      opponents.length > 0 && this.#playLink,
      this.#status,
    );
    this.element = card("The position as text", form, actions);
    this.element.classList.add("tile", "position");
  }

  /** @param {PositionView} view */
  show({ notation, ending }) {
    this.#notation = notation;
    this.#input.value = notation;
    this.#status.textContent = "";
    this.#playLink.hidden = ending !== null;
    this.#playLink.href = `#/play?${filterQuery({ game: this.#game, position: notation })}`;
  }

  /**
   * @param {string} text
   * @param {string} what
   */
  async #copy(text, what) {
    try {
      await navigator.clipboard.writeText(text);
      this.#status.textContent = `${what} is copied.`;
    } catch {
      // A browser lets a page write the clipboard only on localhost or over HTTPS.
      prompt(`${what}, for you to copy:`, text);
    }
  }
}

export { PositionCard };
