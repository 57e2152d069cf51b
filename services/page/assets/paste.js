// The view that shows a pasted legacy message or position as a board, with our answer or with its error.

/**
 * @import { Content } from "./dom.js"
 * @import { GameInfo, OurAnswer, PasteReport, ReplyVerdict, SceneView } from "./responses.js"
 * @import { ViewContext } from "./view.js"
 */

import { getGameInfos, readPaste } from "./api.js";
import { Board } from "./board.js";
import { button, errorNotice, field, html, notice, setChildren, wireMessage } from "./dom.js";
import { capitalize } from "./format.js";
import { analysisLink } from "./links.js";

/** @param {ViewContext} context */
async function pasteView({ main, signal }) {
  const reader = new PasteReader(await getGameInfos(), signal);
  setChildren(main, reader.element);
}

class PasteReader {
  element;

  #gameInfos;
  #signal;
  #board;

  #gameSelect = html("select", { onchange: () => this.#showSelectedGame() });
  #seatSelect = html("select");
  #messageInput = html("textarea", {
    rows: 7,
    required: true,
    spellcheck: "false",
    placeholder:
      "What an administrator sent. Or a position’s one line, a gRPC request, or a stored move such as 12:37",
  });
  #replyInput = html("textarea", {
    rows: 2,
    spellcheck: "false",
    placeholder: "What your player replied",
  });
  #boardColumn = html("div", { class: "board-column" });
  #results = html("div", { class: "side-column", "aria-live": "polite" });

  /**
   * @param {GameInfo[]} gameInfos
   * @param {AbortSignal} signal
   */
  constructor(gameInfos, signal) {
    this.#gameInfos = gameInfos;
    this.#signal = signal;
    const options = gameInfos.map(({ game }) => html("option", { value: game }, capitalize(game)));
    setChildren(this.#gameSelect, options);
    this.#board = new Board(this.#selectedGame);
    this.#resetFields();

    this.element = html(
      "div",
      { class: "game paste" },
      html("div", { class: "heading title" }, html("h1", {}, "Paste a message")),
      this.#boardColumn,
      html("div", { class: "side-column" }, this.#makeForm(), this.#results),
    );
  }

  get #selectedGame() {
    return this.#gameInfos[this.#gameSelect.selectedIndex];
  }

  #makeForm() {
    const selects = [field("Game", this.#gameSelect), field("Sent to", this.#seatSelect)];
    const submitButton = html("button", { class: "primary" }, "Read it");
    const exampleButton = button("Try an example", () => this.#readExample());
    const form = html(
      "form",
      { class: "card tile" },
      html("div", { class: "pair" }, selects),
      field("Message", this.#messageInput),
      field("Reply, if you want it judged", this.#replyInput),
      html("div", { class: "row" }, submitButton, exampleButton),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#read();
    });
    return form;
  }

  #showSelectedGame() {
    this.#board = new Board(this.#selectedGame);
    this.#resetFields();
  }

  /** Shows the selected game's empty board and its seats, and no results. */
  #resetFields() {
    this.#board.show();
    setChildren(this.#boardColumn, this.#board.element);
    const options = this.#selectedGame.seats.map((seat) => html("option", { value: seat }, seat));
    setChildren(this.#seatSelect, options);
    setChildren(this.#results);
  }

  #readExample() {
    this.#messageInput.value = this.#selectedGame.example.message ?? "";
    this.#replyInput.value = "";
    this.#read();
  }

  async #read() {
    const pasteRequest = {
      game: this.#gameSelect.value,
      seat: this.#seatSelect.value,
      message: this.#messageInput.value,
      reply: this.#replyInput.value,
    };
    try {
      const result = await readPaste(pasteRequest, this.#signal);
      // The server may have found that the message belongs to another game.
      if (result.game !== this.#gameSelect.value) {
        this.#gameSelect.value = result.game;
        this.#showSelectedGame();
      }
      if ("problem" in result) throw new Error(result.problem);
      this.#showReport(result);
    } catch (error) {
      this.#board.show();
      setChildren(this.#results, errorNotice(error));
    }
  }

  /** @param {PasteReport} report */
  #showReport({ game, seat, scene, text, position, ours, reply }) {
    if (seat !== null) this.#seatSelect.value = seat;

    // The board shows the question, with the arrows of the pasted reply or else of our answer.
    const answer = reply ?? ours;
    this.#board.show(scene, text ?? undefined);
    this.#board.showTrails(answer.scene?.trails ?? [], { isSuggestion: !reply });

    const analyzeLink =
      position && html("a", { class: "button", href: analysisLink(game, { position }) }, "Analyze");
    const questionCard = html(
      "div",
      { class: "card row spread" },
      html("span", {}, capitalize(text ?? "")),
      html("div", { class: "row" }, this.#showButton(scene, text ?? undefined), analyzeLink),
    );
    const ourCard = this.#answerCard("Our answer", ours, wireMessage("On the wire", ours.message));
    const replyCard = reply && this.#answerCard("Your reply", reply, verdictNotices(reply));
    setChildren(this.#results, questionCard, replyCard, ourCard);
  }

  /**
   * @param {string} title
   * @param {OurAnswer | ReplyVerdict} answer
   * @param {Content} details
   */
  #answerCard(title, { text, scene }, details) {
    return html(
      "section",
      { class: "card", "aria-label": title },
      html("div", { class: "row spread" }, html("h2", {}, title), this.#showButton(scene, text)),
      text && html("p", { class: "strong" }, text),
      details,
    );
  }

  /**
   * A button that puts `scene` on the board, or nothing if there is no scene.
   * @param {SceneView | null | undefined} scene
   * @param {string | undefined} label
   */
  #showButton(scene, label) {
    return scene && button("Show", () => this.#board.show(scene, label));
  }
}

/** @param {ReplyVerdict} verdict */
function verdictNotices({ fault, warning }) {
  return [
    notice("fault", fault),
    notice("warning", warning),
    !fault && notice("success", "The referee accepts it."),
  ];
}

export { pasteView };
