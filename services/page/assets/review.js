// The engine's review of a game: a graph of the chances, the worst moves, and what it would have played.

import { lines } from './api.js';
import { button, html, notice, percent, put, svg } from './dom.js';

const [WIDTH, HEIGHT, MARGIN] = [400, 110, 6];
const WORST = 5;

export function addReview(viewer, stage, signal) {
  const reviews = new Map();
  // Two sides' chances mirror each other, so one line is enough.
  const seats = stage.seats.length === 2 ? stage.seats.slice(0, 1) : stage.seats;
  const leastLoss = 0.2 / stage.seats.length ** 2;
  const x = (frame) => MARGIN + ((WIDTH - 2 * MARGIN) * frame) / Math.max(viewer.frames.length - 1, 1);
  const y = (chance) => MARGIN + (HEIGHT - 2 * MARGIN) * (1 - chance);
  const [curves, cursor] = [svg('g'), svg('line', { class: 'cursor', y1: 0, y2: HEIGHT })];
  const [legend, worstList, status] = [html('div', { class: 'legend' }), html('div', { class: 'chips' }), html('div')];
  const seek = (event) => {
    const { left, width } = graph.getBoundingClientRect();
    viewer.jump(Math.round((((event.clientX - left) / width) * WIDTH - MARGIN) / (x(1) - MARGIN)));
  };
  const graph = svg('svg', { class: 'graph', viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': 'Winning chances, move by move', onclick: seek },
    svg('line', { class: 'even', x1: 0, x2: WIDTH, y1: y(1 / stage.seats.length), y2: y(1 / stage.seats.length) }), cursor, curves);
  const start = button('Review with the engine', run);
  let worst = [];

  async function run() {
    put(viewer.slots.review, html('section', { class: 'card', 'aria-label': 'Review' }, legend, graph, worstList, status));
    const progress = html('progress', { max: viewer.frames.length, value: 0, 'aria-label': 'Moves reviewed' });
    put(status, progress);
    try {
      for await (const review of lines(`games/${viewer.heading.id}/review`, signal, {})) {
        if (review.error) throw new Error(review.error);
        reviews.set((progress.value = review.frame), review);
        draw();
      }
      put(status, !worst.length && html('p', { class: 'quiet' }, 'No move lost much.'), !viewer.heading.is_over && start);
    } catch (error) {
      put(status, notice('fault', error.message), start);
    }
  }

  function draw() {
    const judged = [...reviews.values()].filter((review) => review.chances);
    worst.forEach(({ frame }) => viewer.mark(frame, null));
    worst = judged.filter(({ loss }) => loss >= leastLoss).sort((a, b) => b.loss - a.loss).slice(0, WORST);
    worst.forEach(({ frame, loss }) => viewer.mark(frame, `−${percent(loss)}`));
    const curve = (seat, index) =>
      svg('polyline', { class: `curve line-${index}`, 'data-seat': seat, points: judged.map(({ frame, chances }) => [x(frame), y(chances[index])]).join(' ') });
    const dot = ({ frame, chances }) => {
      const line = Math.max(seats.indexOf(viewer.frames[frame]?.seat), 0);
      return svg('circle', { class: 'worst', cx: x(frame), cy: y(chances[line]), r: 4.5 });
    };
    const chip = ({ frame, loss }) =>
      button([viewer.board.icon(viewer.frames[frame]?.seat), `${frame + 1}: −${percent(loss)}`], () => viewer.jump(frame));
    put(curves, seats.map(curve), worst.map(dot));
    put(worstList, worst.length > 0 && html('span', { class: 'quiet' }, 'Worst moves'), worst.map(chip));
    follow();
  }

  function follow() {
    const { chances } = [...reviews.values()].findLast(({ frame, chances }) => chances && frame <= viewer.at) ?? {};
    const key = (seat, index) => html('span', {},
      svg('svg', { class: 'swatch', viewBox: '0 0 22 4' }, svg('path', { class: `curve line-${index}`, 'data-seat': seat, d: 'M0 2H22' })),
      seat, ' ', html('b', {}, chances ? percent(chances[index]) : '–'));
    put(legend, html('span', { class: 'quiet' }, 'Chance to win'), seats.map(key));
    ['x1', 'x2'].forEach((end) => cursor.setAttribute(end, x(viewer.at)));
    put(viewer.slots.advice, reviews.has(viewer.at) && advice(reviews.get(viewer.at)));
  }

  function advice({ is_best, loss, best }) {
    if (is_best) return html('p', { class: 'advised' }, 'The engine would have played this too.');
    const show = () => viewer.board.show(best.scene, best.text, true);
    const gain = loss >= 0.005 ? `, for ${percent(loss)} more chance.` : '.';
    return html('p', { class: 'advised' }, html('span', {}, 'The engine would have played ', html('b', {}, best.text), gain), button('Show', show));
  }

  viewer.listeners.push(follow);
  put(viewer.slots.review, start);
}
