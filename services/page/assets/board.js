// Draws the board of any game. The server gives the backdrop, and says which shapes stand where.

/**
 * @import { Attributes } from "./dom.js"
 * @import { BoardLayout, Point, SceneView, SpotView, Sprite, Trail } from "./responses.js"
 */

import { setChildren, svg } from "./dom.js";

const SLIDE_DURATION_MS = 220;
/** The gap between a spot's edge and its outline. */
const OUTLINE_INSET = 2;
/** A smaller spot is taken to be this large on the screen, so that a finger can hit it. */
const MIN_TARGET_PIXELS = 36;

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
  #isFlipped = false;

  /** Holds all that is drawn, so that it can be turned as one. */
  #content = svg("g");
  #pieceLayer = svg("g");
  #propLayer = svg("g");
  #trailLayer = svg("g", { class: "trails" });
  #suggestionLayer = svg("g", { class: "trails suggestion" });
  #optionLayer = svg("g");
  #draggedLayer = svg("g", { class: "dragged" });

  /** @param {BoardLayout} layout */
  constructor(layout) {
    boardCount += 1;
    this.#idPrefix = `board${boardCount}-`;
    this.#layout = layout;

    this.element = parseBackdrop(layout.backdrop, this.#idPrefix);
    this.element.classList.add("board");
    this.element.setAttribute("role", "img");
    const drawn = [...this.element.children].filter((child) => child.tagName !== "defs");
    this.#content.append(svg("g", { class: "backdrop" }, drawn), this.#pieceLayer, this.#propLayer);
    this.#content.append(this.#trailLayer, this.#suggestionLayer);
    this.#content.append(this.#optionLayer, this.#draggedLayer);
    this.element.append(this.#content);
  }

  /** Turns the board half round. The style sheet keeps its text and its pieces upright. */
  flip() {
    this.#isFlipped = !this.#isFlipped;
    const viewBox = (this.element.getAttribute("viewBox") ?? "").split(" ");
    const [left, top, width, height] = viewBox.map(Number);
    const halfTurn = `rotate(180 ${left + width / 2} ${top + height / 2})`;
    this.#content.setAttribute("transform", this.#isFlipped ? halfTurn : "");
    this.element.classList.toggle("flipped", this.#isFlipped);
  }

  get isFlipped() {
    return this.#isFlipped;
  }

  /**
   * A picture of one of the backdrop's shapes, or an empty space of the same size.
   * @param {string | null} shape
   */
  shapeIcon(shape) {
    const size = this.#layout.shape_size;
    const viewBox = `${-size / 2} ${-size / 2} ${size} ${size}`;
    const picture = shape && svg("use", { href: `#${this.#idPrefix}${shape}` });
    return svg("svg", { class: "shape", viewBox, "aria-hidden": "true" }, picture);
  }

  /**
   * Where a pointer is, in the units of the backdrop.
   * @param {MouseEvent} event
   * @returns {Point}
   */
  pointOf(event) {
    const toBoard = this.#content.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toBoard);
    return [x, y];
  }

  /**
   * The one of `candidates` that lies at `point`, or else a small one that is close to it.
   * @param {Point} point
   * @param {number[]} candidates
   */
  spotAt(point, candidates) {
    const pixelsPerUnit = Math.abs(this.#content.getScreenCTM()?.a ?? 1);
    /** @param {number} minSize */
    const nearestWithin = (minSize) =>
      candidates
        .map((index) => ({ index, spot: this.#layout.spots[index] }))
        .filter(({ spot }) => covers(spot, point, minSize))
        .sort((first, second) => distance(first.spot.at, point) - distance(second.spot.at, point))
        .at(0)?.index;
    return nearestWithin(0) ?? nearestWithin(MIN_TARGET_PIXELS / pixelsPerUnit);
  }

  /**
   * The shape of the uppermost piece on a spot.
   * @param {number} spot
   */
  shapeOn(spot) {
    return this.#shownPieces.findLast(([, at]) => covers(this.#layout.spots[spot], at, 0))?.[0];
  }

  /** @param {Sprite | null} sprite The piece that follows the pointer. */
  showDragged(sprite) {
    setChildren(this.#draggedLayer, sprite && this.#spriteElement(sprite));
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
    this.showSuggestions([]);
    this.element.setAttribute("aria-label", label);
  }

  /**
   * Replaces the arrows, and leaves the pieces as they are.
   * @param {Trail[]} trails
   * @param {{ isSuggestion: boolean }} style
   */
  showTrails(trails, { isSuggestion }) {
    setChildren(this.#trailLayer, this.#arrows(trails));
    this.#trailLayer.classList.toggle("suggestion", isSuggestion);
  }

  /** @param {Trail[][]} moves The arrows of moves that could be made, the best first. */
  showSuggestions(moves) {
    const groups = moves.map((trails) => svg("g", {}, this.#arrows(trails)));
    setChildren(this.#suggestionLayer, groups);
  }

  /** @param {Trail[]} trails */
  #arrows(trails) {
    return trails.map((trail) => arrow(trail, Math.min(...this.#layout.spots[0].size)));
  }

  /**
   * Outlines the spots that may be picked, and the latest pick. Returns the outlines of `options`.
   * @param {number[]} options
   * @param {number | undefined} latestPick
   */
  showOptions(options, latestPick) {
    /**
     * @param {number} spot
     * @param {string} kind
     */
    const outlineOf = (spot, kind) => outline(this.#layout.spots[spot], { class: kind });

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
    const picture = svg("use", { href: `#${this.#idPrefix}${shape}`, class: "upright" });
    // The outer element is free to be animated.
    const placed = svg("g", { transform: `translate(${x} ${y})`, "data-shape": shape }, picture);
    return svg("g", {}, placed);
  }
}

/**
 * Whether `point` is on `spot`, which is taken to be at least `minSize` wide and high.
 * @param {SpotView} spot
 * @param {Point} point
 * @param {number} minSize
 */
function covers({ at, size }, point, minSize) {
  return [0, 1].every(
    (axis) => 2 * Math.abs(point[axis] - at[axis]) <= Math.max(size[axis], minSize),
  );
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function distance([fromX, fromY], [toX, toY]) {
  return Math.hypot(toX - fromX, toY - fromY);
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
