// Changes the position on the analysis board: its pieces, who is to move, and the dice.

/**
 * @import { BoardAction } from "./api.js"
 * @import { Board } from "./board.js"
 * @import { GameInfo, PositionView } from "./responses.js"
 */

import { button, card, field, html, setChildren } from "./dom.js";

class Editor {
  element;

  #edit;
  /** The index of the tool that a click on the board uses. */
  #tool = 0;
  #toolButtons;
  #settings = html("div", { class: "row settings" });

  /**
   * @param {Board} board
   * @param {GameInfo} gameInfo
   * @param {(action: BoardAction) => void} edit
   */
  constructor(board, { tools, spots }, edit) {
    this.#edit = edit;
    this.#toolButtons = (tools ?? []).map(({ name, shape }, index) =>
      button(shape ? board.shapeIcon(shape) : name, () => this.#chooseTool(index), {
        title: name,
        "aria-label": name,
      }),
    );
    this.#chooseTool(0);

    // This list serves a keyboard, and a finger on a board whose squares are small.
    const spotSelect = html(
      "select",
      {},
      spots.map(({ name }) => html("option", {}, name)),
    );
    const putButton = button("Put it there", () => this.#useTool(spotSelect.selectedIndex));
    this.element = card(
      "Editor",
      html("p", { class: "muted" }, "Choose what to put down, and then its place on the board."),
      html("div", { class: "chips palette" }, this.#toolButtons),
      html("div", { class: "row settings" }, field("Place", spotSelect), putButton),
      this.#settings,
    );
    this.element.classList.add("tile", "editor");
    this.element.hidden = true;

    board.element.addEventListener("pointerdown", (event) => {
      const spot = board.spotAt(board.pointOf(event), [...spots.keys()]);
      if (this.isOpen && spot !== undefined && event.button === 0) this.#useTool(spot);
    });
  }

  get isOpen() {
    return !this.element.hidden;
  }

  /** @param {PositionView} view */
  show({ settings }) {
    // The lists are made only once, so that the one in use keeps the focus.
    if (!this.#settings.hasChildNodes()) {
      const fields = settings.map(({ name, choices }) => {
        const options = choices.map((choice) => html("option", {}, choice));
        return field(name, html("select", { onchange: () => this.#changeSettings() }, options));
      });
      setChildren(this.#settings, fields);
    }
    for (const [index, select] of this.#selects().entries()) {
      select.selectedIndex = settings[index].chosen;
    }
  }

  #selects() {
    return [...this.#settings.querySelectorAll("select")];
  }

  #changeSettings() {
    const choices = this.#selects().map((select) => select.selectedIndex);
    this.#edit({ action: "change-settings", choices });
  }

  /** @param {number} tool */
  #chooseTool(tool) {
    this.#tool = tool;
    for (const [index, toolButton] of this.#toolButtons.entries()) {
      toolButton.ariaPressed = `${index === tool}`;
    }
  }

  /** @param {number} spot */
  #useTool(spot) {
    this.#edit({ action: "use-tool", tool: this.#tool, spot });
  }
}

export { Editor };
