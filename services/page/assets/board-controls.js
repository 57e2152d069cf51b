// The buttons under a board: those that step through the moves, the flip, and the rules.

/**
 * @import { Board } from "./board.js"
 * @import { BoardLayout } from "./responses.js"
 */

import { addKeyboardShortcuts, button, html, svg } from "./dom.js";
import { capitalize } from "./format.js";

const ICON_PATHS = {
  first: "M5 4h3v16H5zM20 4v16L9 12z",
  back: "M17 4v16L6 12z",
  forward: "M7 4v16l11-8z",
  last: "M16 4h3v16h-3zM4 4v16l11-8z",
};

/**
 * Four buttons, which the arrow keys, Home and End press too.
 * @param {Record<keyof typeof ICON_PATHS, () => void>} steps
 * @param {AbortSignal} signal
 */
function stepButtons({ first, back, forward, last }, signal) {
  addKeyboardShortcuts(signal, { Home: first, ArrowLeft: back, ArrowRight: forward, End: last });
  return [
    iconButton(ICON_PATHS.first, "First (Home)", first),
    iconButton(ICON_PATHS.back, "Back (←)", back),
    iconButton(ICON_PATHS.forward, "Forward (→)", forward),
    iconButton(ICON_PATHS.last, "Last (End)", last),
  ];
}

/**
 * The buttons that flip the board and that show the rules, and the window of those rules.
 * @param {Board} board
 * @param {BoardLayout} layout
 * @param {AbortSignal} signal
 */
function viewButtons(board, layout, signal) {
  addKeyboardShortcuts(signal, { f: () => board.flip() });
  const rules = layout.rules.length > 0 && rulesDialog(board, layout);
  return [
    button("Flip", () => board.flip(), { title: "F" }),
    rules && [button("Rules", () => rules.showModal()), rules],
  ];
}

/**
 * @param {Board} board
 * @param {BoardLayout} layout
 */
function rulesDialog(board, { game, rules, legend }) {
  const title = `The rules of ${capitalize(game)}`;
  const shapes = legend.map(([shape, meaning]) => html("li", {}, board.shapeIcon(shape), meaning));
  const closeButton = button("Close", () => dialog.close());
  const dialog = html(
    "dialog",
    { class: "card", "aria-label": title, closedby: "any" },
    html("div", { class: "row spread" }, html("h2", {}, title), closeButton),
    rules.map((paragraph) => html("p", {}, paragraph)),
    html("ul", { class: "shapes", "aria-label": "Legend" }, shapes),
  );
  return dialog;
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

export { stepButtons, viewButtons };
