// The text around a game's board: its title, its players, its notes, and one frame's messages.

/**
 * @import { Board } from "./board.js"
 * @import { FrameView, GameSummary } from "./responses.js"
 */

import { html, notice, wireMessage } from "./dom.js";
import { capitalize, formatDateTime, formatDuration, formatScore } from "./format.js";
import { resultTag } from "./tables.js";

/** @param {GameSummary} summary */
function gameName({ game, number }) {
  return number ? `${capitalize(game)} ${number}` : capitalize(game);
}

/** @param {GameSummary} summary */
function gameTitle(summary) {
  const started = formatDateTime(summary.started_ms);
  return [
    html("h1", {}, gameName(summary)),
    !summary.is_over && html("span", { class: "tag live" }, "live"),
    html("span", { class: "muted" }, [summary.place, started].filter(Boolean).join(" · ")),
  ];
}

/**
 * @param {GameSummary} summary
 * @param {FrameView[]} frames
 * @param {Board} board
 */
function playerItems(summary, frames, board) {
  return summary.seats.map((record) => {
    // In a gateway's game, only the messages may tell which seat is ours.
    const seat = record.seat || frames.find((frame) => frame.seat)?.seat;
    return html(
      "li",
      {},
      board.seatIcon(seat),
      html("bdi", { class: "strong" }, record.player),
      html("span", { class: "muted" }, seat),
      resultTag(record, summary.is_scored),
    );
  });
}

/**
 * Who has won, and why.
 * @param {GameSummary} summary
 * @param {FrameView[]} frames
 */
function resultText({ seats }, frames) {
  const winner = seats.find((seat) => seat.score === "win");
  const forfeiters = seats.filter((seat) => seat.forfeit).map((seat) => seat.seat);
  const byForfeit = forfeiters.length > 0 ? `${forfeiters.join(" and ")} forfeited` : null;
  const reason = frames.findLast((frame) => frame.number)?.reason_for_end ?? byForfeit;

  if (winner) return `${capitalize(winner.seat)} wins${reason ? `: ${reason}` : ""}`;
  return `It is a draw: ${reason ?? "nobody has won within the limit on moves"}`;
}

/**
 * @param {GameSummary} summary
 * @param {FrameView[]} frames
 */
function gameNotes(summary, frames) {
  const notes = [];
  if (summary.is_scored) notes.push(html("p", { class: "result" }, resultText(summary, frames)));
  if (summary.seats.length === 0) {
    const text = summary.is_over ? "Nobody came." : "Waiting for the players.";
    notes.push(html("p", { class: "muted" }, text));
  }
  for (const { seat, forfeit } of summary.seats) {
    if (forfeit) notes.push(notice("fault", `${capitalize(seat)} forfeits: ${forfeit.reason}`));
  }
  if (summary.is_over && !summary.is_scored && summary.seats.length > 0) {
    notes.push(notice("plain", "The game has ended. Its result is not known here."));
  }
  notes.push(notice("warning", summary.note));
  return notes;
}

/**
 * @param {FrameView | undefined} frame Absent if the game has no frames yet.
 * @param {Board} board
 */
function frameDetails(frame, board) {
  if (!frame) return html("p", { class: "muted" }, "Nothing has been said yet.");

  const heading = html(
    "div",
    { class: "frame-heading" },
    frame.seat && board.seatIcon(frame.seat),
    html("span", { class: "strong text" }, frame.text),
    durationLabel(frame),
  );
  return [
    heading,
    notice("fault", frame.fault),
    notice("warning", frame.warning),
    commentLabel(frame),
  ];
}

/** @param {FrameView} frame */
function rawMessages({ sent, received }) {
  return [wireMessage("Sent", sent), wireMessage("Reply", received)];
}

/**
 * A strategy's own score and note for a move, if it gave either.
 * @param {{ score?: number | null, note?: string | null }} move
 */
function commentLabel({ score, note }) {
  const hasScore = typeof score === "number";
  if (!hasScore && !note) return null;
  const scoreTag =
    hasScore && html("span", { class: "tag", title: "Its own score" }, formatScore(score));
  return html("span", { class: "comment" }, scoreTag, note && html("bdi", {}, note));
}

/**
 * How long the player took to reply, if the frame has a reply.
 * @param {FrameView} frame
 */
function durationLabel({ micros }) {
  if (micros === undefined) return null;
  return html("span", { class: "muted" }, formatDuration(micros));
}

export {
  commentLabel,
  durationLabel,
  frameDetails,
  gameName,
  gameNotes,
  gameTitle,
  playerItems,
  rawMessages,
};
