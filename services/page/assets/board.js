// Draws the board of any game. The server gives the backdrop, and says which shapes stand where.

/**
 * @import { Attributes } from "./dom.js"
 * @import { BoardLayout, Point, SceneView, SpotView, Sprite, Trail } from "./responses.js"
 */

import { setChildren, svg } from "./dom.js";

const SLIDE_DURATION_MS = 220;
/** The gap between a spot's edge and its outline. */
const OUTLINE_INSET = 2;

const prefersReducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
let boardCount = 0;

class Board {
  /** The SVG element to put on the page. */
  element;

  #layout;
  /** Several boards may share a page, so each puts a prefix of its own on its backdrop's ids. */
  #idPrefix;
  /** @type {Sprite[]} */
  #shownPieces = [];

  #pieceLayer = svg("g");
  #propLayer = svg("g");
  #trailLayer = svg("g", { class: "trails" });
  #optionLayer = svg("g");

  /** @param {BoardLayout} layout */
  constructor(layout) {
    boardCount += 1;
    this.#idPrefix = `board${boardCount}-`;
    this.#layout = layout;

    this.element = parseBackdrop(layout.backdrop, this.#idPrefix);
    this.element.classList.add("board");
    this.element.setAttribute("role", "img");
    this.element.append(this.#pieceLayer, this.#propLayer, this.#trailLayer, this.#optionLayer);
  }

  /**
   * A small picture of a seat's piece, or an empty space of the same size.
   * @param {string | undefined} seat
   */
  seatIcon(seat) {
    const shape = seat && svg("use", { href: `#${this.#idPrefix}seat-${seat}` });
    return svg("svg", { class: "icon", viewBox: "-20 -20 40 40", "aria-hidden": "true" }, shape);
  }

  /**
   * @param {Partial<SceneView> | null} [scene] Without one, the board is empty.
   * @param {string} label What a screen reader says.
   * @param {{ isSuggestion: boolean }} style Whether the move is drawn as one that was not made.
   */
  show(scene, label = "The board", style = { isSuggestion: false }) {
    const { pieces = [], props = [], trails = [] } = scene ?? {};
    const shouldAnimate = trails.length > 0 && !prefersReducedMotion.matches;
    this.#showPieces(pieces, shouldAnimate);

    const propElements = props.map((prop) => this.#spriteElement(prop));
    setChildren(this.#propLayer, propElements);
    this.showTrails(trails, style);
    this.element.setAttribute("aria-label", label);
  }

  /**
   * Replaces the arrows, and leaves the pieces as they are.
   * @param {Trail[]} trails
   * @param {{ isSuggestion: boolean }} style
   */
  showTrails(trails, { isSuggestion }) {
    const arrows = trails.map((trail) => arrow(trail, Math.min(...this.#layout.spots[0].size)));
    setChildren(this.#trailLayer, arrows);
    this.#trailLayer.classList.toggle("suggestion", isSuggestion);
  }

  /**
   * Outlines the spots that may be picked, and the latest pick. Returns the outlines of `options`.
   * @param {number[]} options
   * @param {number | undefined} latestPick
   * @param {(spot: number) => void} onClick
   */
  showOptions(options, latestPick, onClick) {
    /**
     * @param {number} spot
     * @param {string} kind
     */
    const outlineOf = (spot, kind) =>
      outline(this.#layout.spots[spot], { class: kind, onclick: () => onClick(spot) });

    const pickOutline = latestPick !== undefined && outlineOf(latestPick, "picked");
    const optionOutlines = options.map((spot) => outlineOf(spot, "option"));
    setChildren(this.#optionLayer, pickOutline, optionOutlines);
    return optionOutlines;
  }

  clearOptions() {
    setChildren(this.#optionLayer);
  }

  /**
   * @param {Sprite[]} pieces
   * @param {boolean} shouldAnimate
   */
  #showPieces(pieces, shouldAnimate) {
    const departed = difference(this.#shownPieces, pieces);
    const arrived = difference(pieces, this.#shownPieces);

    const elements = [];
    for (const piece of pieces) {
      const element = this.#spriteElement(piece);
      elements.push(element);
      if (!shouldAnimate || !arrived.includes(piece)) continue;

      // Pieces have no identity. One slides only if a single piece of its shape has left its place.
      const [shape, destination] = piece;
      const origins = departed.filter(([other]) => other === shape).map(([, origin]) => origin);
      if (origins.length === 1) slide(element, origins[0], destination);
    }
    setChildren(this.#pieceLayer, elements);
    this.#shownPieces = pieces;
  }

  /** @param {Sprite} sprite */
  #spriteElement([shape, [x, y]]) {
    return svg("use", { href: `#${this.#idPrefix}${shape}`, x, y, "data-shape": shape });
  }
}

/**
 * Parses an SVG document, with `idPrefix` before each id and each reference to one.
 * @param {string} backdrop
 * @param {string} idPrefix
 */
function parseBackdrop(backdrop, idPrefix) {
  const prefixed = backdrop.replace(/ id="|href="#|url\(#/g, (beforeId) => beforeId + idPrefix);
  const parsed = new DOMParser().parseFromString(prefixed, "image/svg+xml");
  return document.importNode(parsed.documentElement, true);
}

/**
 * Those of `sprites` that are not among `others`.
 * @param {Sprite[]} sprites
 * @param {Sprite[]} others
 */
function difference(sprites, others) {
  // Arrays are compared by identity, so compare their text.
  const excluded = new Set(others.map(String));
  return sprites.filter((sprite) => !excluded.has(String(sprite)));
}

/**
 * @param {SVGElement} element An element that stands at `to`.
 * @param {Point} from
 * @param {Point} to
 */
function slide(element, [fromX, fromY], [toX, toY]) {
  const start = `translate(${fromX - toX}px, ${fromY - toY}px)`;
  const timing = { duration: SLIDE_DURATION_MS, easing: "ease-out" };
  element.animate({ transform: [start, "none"] }, timing);
}

/**
 * An arrow that stops short of the piece at its head.
 * @param {Trail} trail
 * @param {number} spotSize The arrow is thicker on a board with larger spots.
 */
function arrow([[fromX, fromY], [toX, toY]], spotSize) {
  const length = Math.hypot(toX - fromX, toY - fromY);
  const degrees = (Math.atan2(toY - fromY, toX - fromX) * 180) / Math.PI;

  // The path points along the x axis, and is then moved and turned into place.
  const shaftHalfWidth = 2 + spotSize / 40;
  const headHalfWidth = 6 + spotSize / 7;
  const tipX = length - 0.3 * spotSize;
  const headStartX = Math.max(tipX - 1.3 * headHalfWidth, 0);
  const path =
    `M0 ${-shaftHalfWidth}H${headStartX}V${-headHalfWidth}L${tipX} 0` +
    `L${headStartX} ${headHalfWidth}V${shaftHalfWidth}H0Z`;
  return svg("path", { d: path, transform: `translate(${fromX} ${fromY}) rotate(${degrees})` });
}

/**
 * @param {SpotView} spot
 * @param {Attributes} attributes
 */
function outline(spot, attributes) {
  const [x, y] = spot.at;
  const [width, height] = spot.size;
  const rectangle = {
    x: x - width / 2 + OUTLINE_INSET,
    y: y - height / 2 + OUTLINE_INSET,
    width: width - 2 * OUTLINE_INSET,
    height: height - 2 * OUTLINE_INSET,
    rx: 6,
  };
  return svg("rect", { ...rectangle, ...attributes }, svg("title", {}, spot.name));
}

export { Board };
