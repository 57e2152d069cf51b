// A Santorini player that steps aside and builds behind it: node player.mjs PORT.

import { connect } from "node:net";
import { createInterface } from "node:readline";

const STEPS = [
  ["N", "S", -1, 0],
  ["E", "W", 0, 1],
  ["S", "N", 1, 0],
  ["W", "E", 0, -1],
  ["NE", "SW", -1, 1],
  ["SE", "NW", 1, 1],
  ["SW", "NE", 1, -1],
  ["NW", "SE", -1, -1],
];
const SQUARES = Array.from({ length: 25 }, (_, index) => [Math.floor(index / 5), index % 5]);
let color;

function move(board) {
  for (const [row, column] of SQUARES) {
    const from = board[row][column];
    if (!from[1]?.startsWith(color)) continue;
    for (const [forward, back, down, right] of STEPS) {
      const height = board[row + down]?.[column + right];
      if (typeof height === "number" && height <= Math.min(3, from[0] + 1)) {
        return [from[1], height === 3 ? [forward] : [forward, back]];
      }
    }
  }
  return [];
}

function answer([kind, first, second]) {
  if (kind === "Place") {
    color = first;
    return SQUARES.filter(([row, column]) => second[row][column] === 0).slice(0, 2);
  }
  if (kind === "Play") return move(first);
  return kind === "Register" ? "node" : "OK";
}

const link = connect(Number(process.argv[2]), "localhost");
for await (const line of createInterface({ input: link })) {
  link.write(`${JSON.stringify(answer(JSON.parse(line)))}\n`);
}
