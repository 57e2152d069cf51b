// The review of all of one player's stored games.

/**
 * @import { ReportTable } from "./responses.js"
 * @import { ViewContext } from "./view.js"
 */

import { reviewPlayer } from "./api.js";
import { html, setChildren } from "./dom.js";
import { playerLink } from "./links.js";
import { cell, header, stackedTable } from "./tables.js";

/** @param {ViewContext} context */
async function playerReviewView({ main, query, signal }) {
  const player = query.get("player") ?? "";
  const title = html("h1", {}, "Review of ", html("bdi", {}, player));
  const status = html("p", { class: "subtitle" }, "The engine is going over its games.");
  const progress = html("progress", { "aria-label": "Games reviewed" });
  setChildren(main, title, status, progress);

  for await (const line of reviewPlayer(player, signal)) {
    if ("done" in line) {
      progress.max = line.total;
      progress.value = line.done;
      status.textContent = `${line.done} of ${line.total} games are done. Those are kept if you leave.`;
    } else if (line.games === 0) {
      const explanation = "No stored game has a player of exactly that name.";
      setChildren(main, title, html("p", { class: "card empty" }, explanation));
    } else {
      setChildren(status, line.summary, " ", html("a", { href: playerLink(player) }, "List them"));
      setChildren(main, title, status, line.tables.map(reportPart));
    }
  }
}

/** @param {ReportTable} part */
function reportPart({ title, explanation, headers, rows }) {
  const rowElements = rows.map(({ cells: [first, ...others], stored_move: move }) => {
    const link = move && html("a", { href: `#/games/${move.join("/")}`, class: "strong" }, first);
    return html(
      "tr",
      {},
      cell(link ?? first),
      others.map((text) => cell(text)),
    );
  });
  const headerElements = headers.map((text) => header(text));
  return [
    html("h2", {}, title),
    html("p", { class: "subtitle" }, explanation),
    rows.length > 0 && stackedTable(title, headerElements, rowElements),
  ];
}

export { playerReviewView };
