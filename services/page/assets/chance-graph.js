// The graph of each seat's chance of winning, move by move, and its legend.

/** @import { Viewer } from "./viewer.js" */

import { html, setChildren, svg } from "./dom.js";
import { formatPercent } from "./format.js";

const WIDTH = 400;
const HEIGHT = 110;
const MARGIN = 6;

/**
 * A move for which the engine could tell the chances.
 * @typedef {object} RatedMove
 * @property {number} frame
 * @property {number[]} chances
 * @property {number} loss
 */

class ChanceGraph {
  element;
  legend = html("div", { class: "legend" });

  #viewer;
  /** The seats that have a curve. */
  #seats;
  #curves = svg("g");
  #cursor = svg("line", { class: "cursor", y1: 0, y2: HEIGHT });

  /**
   * @param {Viewer} viewer
   * @param {string[]} seats
   */
  constructor(viewer, seats) {
    this.#viewer = viewer;
    // Two sides' chances mirror each other, so one curve is enough.
    this.#seats = seats.length === 2 ? seats.slice(0, 1) : seats;

    const evenY = chanceToY(1 / seats.length);
    this.element = svg(
      "svg",
      {
        class: "graph",
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": "Winning chances, move by move",
      },
      svg("line", { class: "even-chance", x1: 0, x2: WIDTH, y1: evenY, y2: evenY }),
      this.#cursor,
      this.#curves,
    );
    this.element.addEventListener("click", (event) => this.#jumpToClick(event));
  }

  /**
   * @param {RatedMove[]} moves
   * @param {RatedMove[]} mistakes The moves that get a dot.
   */
  showCurves(moves, mistakes) {
    const curves = this.#seats.map((seat, seatIndex) => {
      const points = moves.map(
        (move) => `${this.#frameToX(move.frame)},${chanceToY(move.chances[seatIndex])}`,
      );
      return svg("polyline", { ...curveStyle(seat, seatIndex), points: points.join(" ") });
    });
    const dots = mistakes.map((mistake) => this.#dot(mistake));
    setChildren(this.#curves, curves, dots);
  }

  /**
   * Moves the cursor to the viewer's frame, and puts the chances there in the legend.
   * @param {number[] | undefined} chances
   */
  showCurrent(chances) {
    const x = String(this.#frameToX(this.#viewer.currentIndex));
    this.#cursor.setAttribute("x1", x);
    this.#cursor.setAttribute("x2", x);

    const entries = this.#seats.map((seat, seatIndex) => {
      const line = svg("path", { ...curveStyle(seat, seatIndex), d: "M0 2H22" });
      const swatch = svg("svg", { class: "swatch", viewBox: "0 0 22 4" }, line);
      const chance = chances ? formatPercent(chances[seatIndex]) : "–";
      return html("span", {}, swatch, seat, " ", html("b", {}, chance));
    });
    setChildren(this.legend, html("span", { class: "muted" }, "Chance to win"), entries);
  }

  /**
   * A dot on the mover's curve, or on the first curve if the mover has none.
   * @param {RatedMove} move
   */
  #dot({ frame, chances }) {
    const mover = this.#viewer.frames[frame]?.seat ?? "";
    const seatIndex = Math.max(this.#seats.indexOf(mover), 0);
    const centre = { cx: this.#frameToX(frame), cy: chanceToY(chances[seatIndex]) };
    return svg("circle", { class: "mistake-dot", ...centre, r: 4.5 });
  }

  /** @param {MouseEvent} event */
  #jumpToClick(event) {
    const bounds = this.element.getBoundingClientRect();
    const x = ((event.clientX - bounds.left) / bounds.width) * WIDTH;
    const frameWidth = this.#frameToX(1) - MARGIN;
    this.#viewer.jumpTo(Math.round((x - MARGIN) / frameWidth));
  }

  /** @param {number} frame */
  #frameToX(frame) {
    const lastFrame = Math.max(this.#viewer.frames.length - 1, 1);
    return MARGIN + ((WIDTH - 2 * MARGIN) * frame) / lastFrame;
  }
}

/** @param {number} chance */
function chanceToY(chance) {
  return MARGIN + (HEIGHT - 2 * MARGIN) * (1 - chance);
}

/**
 * The attributes from which the style sheet gives a curve its dashes and its colour.
 * @param {string} seat
 * @param {number} seatIndex
 */
function curveStyle(seat, seatIndex) {
  return { class: `curve line-${seatIndex}`, "data-seat": seat };
}

export { ChanceGraph };
