// Draws any game: the server gives the backdrop, and says which of its shapes stand where.

import { put, svg } from './dom.js';

const SLIDE_MS = 220;
const isStill = matchMedia('(prefers-reduced-motion: reduce)');
let boards = 0;

export class Board {
  #stage;
  #prefix = `board${++boards}-`;
  #layers = { pieces: svg('g'), props: svg('g'), trails: svg('g', { class: 'trails' }), spots: svg('g') };
  #pieces = [];

  constructor(stage) {
    // Several boards may share a page, and ids are the page's.
    const backdrop = stage.backdrop.replace(/ id="|href="#|url\(#/g, (start) => start + this.#prefix);
    this.#stage = stage;
    this.element = document.importNode(new DOMParser().parseFromString(backdrop, 'image/svg+xml').documentElement, true);
    this.element.classList.add('board');
    this.element.setAttribute('role', 'img');
    this.element.append(...Object.values(this.#layers));
  }

  icon(seat) {
    const use = svg('use', { href: `#${this.#prefix}seat-${seat}` });
    return svg('svg', { class: 'icon', viewBox: '-20 -20 40 40', 'aria-hidden': 'true' }, seat && use);
  }

  /** `isAdvice` draws the move as one that was not made. */
  show({ pieces = [], props = [], trails = [] } = {}, label = 'The board', isAdvice = false) {
    const sprite = ([shape, [x, y]]) => svg('use', { href: `#${this.#prefix}${shape}`, x, y, 'data-shape': shape });
    const [was, now] = [this.#pieces, pieces].map((all) => new Set(all.map(String)));
    const left = this.#pieces.filter((piece) => !now.has(String(piece)));
    const slide = (piece) => {
      const [element, [shape, [x, y]]] = [sprite(piece), piece];
      const from = was.has(String(piece)) ? [] : left.filter(([other]) => other === shape);
      if (from.length === 1 && trails.length && !isStill.matches) {
        const [fromX, fromY] = from[0][1];
        const start = `translate(${fromX - x}px, ${fromY - y}px)`;
        element.animate({ transform: [start, 'none'] }, { duration: SLIDE_MS, easing: 'ease-out' });
      }
      return element;
    };
    put(this.#layers.pieces, pieces.map(slide));
    put(this.#layers.props, props.map(sprite));
    this.point(trails, isAdvice);
    this.#pieces = pieces;
    this.element.setAttribute('aria-label', label);
  }

  point(trails, isAdvice = true) {
    put(this.#layers.trails, trails.map((trail) => this.#arrow(trail)));
    this.#layers.trails.classList.toggle('advice', isAdvice);
  }

  /** An arrow that stops short of the piece at its head. */
  #arrow([[fromX, fromY], [toX, toY]]) {
    const [length, turn] = [Math.hypot(toX - fromX, toY - fromY), Math.atan2(toY - fromY, toX - fromX)];
    const scale = Math.min(...this.#stage.spots[0].size);
    const [tip, head, half] = [length - 0.3 * scale, 6 + scale / 7, 2 + scale / 40];
    const neck = Math.max(tip - 1.3 * head, 0);
    const d = `M0 ${-half}H${neck}V${-head}L${tip} 0L${neck} ${head}V${half}H0Z`;
    return svg('path', { d, transform: `translate(${fromX} ${fromY}) rotate(${(turn * 180) / Math.PI})` });
  }

  /** Marks the spots that may be picked, and the one that has been. Returns the marks of the first. */
  offer(options, picked, onPick) {
    const mark = (spot, attributes) => {
      const { name, at: [x, y], size: [width, height] } = this.#stage.spots[spot];
      const box = { x: x - width / 2 + 2, y: y - height / 2 + 2, width: width - 4, height: height - 4, rx: 6 };
      return svg('rect', { ...box, ...attributes, onclick: () => onPick(spot) }, svg('title', {}, name));
    };
    const marks = options.map((spot) => mark(spot, { class: 'option' }));
    put(this.#layers.spots, picked != null && mark(picked, { class: 'picked' }), marks);
    return marks;
  }
}
