// One game, frame by frame: its board, its players, its moves and their messages.

import { Board } from './board.js';
import { button, capital, duration, html, message, moment, notice, onKeys, put, svg } from './dom.js';
import { result } from './tables.js';

const PACE_MS = 600;
/** A live game that is further ahead than this is caught up with at once. */
const LONGEST_LAG = 10;
const GLYPHS = {
  first: 'M5 4h3v16H5zM20 4v16L9 12z',
  back: 'M17 4v16L6 12z',
  forward: 'M7 4v16l11-8z',
  last: 'M16 4h3v16h-3zM4 4v16l11-8z',
};

export class Viewer {
  frames = [];
  heading = { seats: [] };
  at = -1;
  /** Called after each frame is shown. */
  listeners = [];
  /** Where others may put a panel. */
  slots = { seat: html('div'), review: html('div'), advice: html('div') };

  #link;
  #timer;
  #isRolling = false;
  #title = html('div', { class: 'title' });
  #seats = html('ul', { class: 'seats' });
  #notes = html('div');
  #detail = html('div');
  #list = html('ol', { class: 'moves' });
  #counter = html('output', { class: 'quiet' });
  #slider = html('input', { type: 'range', min: 0, max: 0, 'aria-label': 'Move', oninput: () => this.jump(this.#slider.valueAsNumber) });
  #roll = button('Play', () => this.#setRolling(!this.#isRolling), { class: 'roll', title: 'P' });

  /** `link` gives the address of a frame. */
  constructor(stage, link, signal) {
    this.board = new Board(stage);
    this.#link = link;
    const steps = { first: () => 0, back: () => this.at - 1, forward: () => this.at + 1, last: () => Infinity };
    const [first, back, forward, last] = Object.values(steps).map((step) => () => this.jump(step()));
    onKeys(signal, { Home: first, ArrowLeft: back, ArrowRight: forward, End: last, p: () => this.#roll.click() });
    signal.addEventListener('abort', () => clearTimeout(this.#timer));
    const control = (name, label, onclick) =>
      button(svg('svg', { viewBox: '0 0 24 24', class: 'glyph' }, svg('path', { d: GLYPHS[name] })), onclick, { 'aria-label': label, title: label });
    this.element = html('div', { class: 'game' },
      this.#title,
      html('div', { class: 'stage' },
        this.board.element,
        html('div', { class: 'controls' },
          control('first', 'First (Home)', first), control('back', 'Back (←)', back),
          control('forward', 'Forward (→)', forward), control('last', 'Last (End)', last),
          this.#roll, this.#slider, this.#counter)),
      html('div', { class: 'side' },
        this.slots.seat,
        html('section', { class: 'card', 'aria-label': 'Players' }, this.#seats, this.#notes),
        this.slots.review,
        html('section', { class: 'card', 'aria-label': 'This move' }, this.#detail, this.slots.advice),
        html('section', { class: 'card flush', 'aria-label': 'Moves' }, this.#list)));
  }

  get isAtEnd() {
    return this.at === this.frames.length - 1;
  }

  /** Takes a heading and the frames since the last. `start` is the frame to begin with, if any. */
  update({ frames, ...heading }, start) {
    const [isFirst, wasAtEnd, hasNewNumber] = [this.at < 0, this.isAtEnd, heading.number !== this.heading.number];
    this.heading = heading;
    if (hasNewNumber) this.#list.querySelectorAll('a').forEach((link, index) => link.setAttribute('href', this.#link(index)));
    this.#list.append(...frames.map((frame) => this.#item(frame, this.frames.push(frame) - 1)));
    this.#slider.max = Math.max(this.frames.length - 1, 0);
    this.#showHeading();
    if (isFirst) {
      const opening = Math.max(this.frames.findIndex((frame) => frame.scene), 0);
      this.show(start ?? (heading.is_over ? opening : Infinity));
    } else if (wasAtEnd && frames.length) {
      this.#setRolling(true);
    } else {
      this.#showPlace();
    }
  }

  /** Goes to a frame at the viewer's wish, and puts it in the address. */
  jump(index) {
    this.#setRolling(false);
    this.show(index);
    if (this.at >= 0) history.replaceState(null, '', this.#link(this.heading.is_over || !this.isAtEnd ? this.at : null));
  }

  show(index) {
    this.#list.children[this.at]?.firstChild.removeAttribute('aria-current');
    this.#list.children[this.at]?.firstChild.setAttribute('tabindex', -1);
    this.at = Math.min(Math.max(index, 0), this.frames.length - 1);
    const [frame, item] = [this.frames[this.at], this.#list.children[this.at]];
    this.board.show(this.#scene(), frame?.text);
    put(this.#detail, frame ? this.#describe(frame) : html('p', { class: 'quiet' }, 'Nothing has been said yet.'));
    item?.firstChild.setAttribute('aria-current', 'step');
    item?.firstChild.setAttribute('tabindex', 0);
    requestAnimationFrame(() => item && (this.#list.scrollTop = item.offsetTop - this.#list.clientHeight / 2));
    this.#showPlace();
  }

  /** Puts a mark beside a frame in the list. */
  mark(index, text) {
    const item = this.#list.children[index];
    item?.querySelector('.mistake')?.remove();
    if (text) item?.querySelector('.text').after(html('span', { class: 'tag mistake' }, text));
  }

  /** A frame with no board of its own keeps the last one, or else shows the first. */
  #scene() {
    const own = this.frames[this.at]?.scene;
    const near = () => this.frames.findLast((frame, index) => frame.scene && index < this.at) ?? this.frames.find((frame) => frame.scene);
    return own ?? { pieces: near()?.scene.pieces };
  }

  #setRolling(isRolling) {
    clearTimeout(this.#timer);
    const lag = this.frames.length - 1 - this.at;
    if (isRolling) this.show(lag === 0 ? 0 : !this.heading.is_over && lag > LONGEST_LAG ? Infinity : this.at + 1);
    this.#isRolling = isRolling && !this.isAtEnd;
    this.#roll.textContent = this.#isRolling ? 'Pause' : 'Play';
    if (this.#isRolling) this.#timer = setTimeout(() => this.#setRolling(true), PACE_MS);
  }

  #showPlace() {
    this.#slider.value = this.at;
    this.#counter.textContent = `${this.at + 1} / ${this.frames.length}`;
    this.listeners.forEach((listener) => listener());
  }

  #showHeading() {
    const { game, number, place, started_ms, seats, is_scored, is_over, note } = this.heading;
    const name = number ? `${capital(game)} ${number}` : capital(game);
    document.title = `${name} · Turnwire`;
    put(this.#title,
      html('h1', {}, name),
      !is_over && html('span', { class: 'tag live' }, 'live'),
      html('span', { class: 'quiet' }, [place, moment(started_ms)].filter(Boolean).join(' · ')));
    const row = (seat) => {
      const colour = seat.seat || this.frames.find((frame) => frame.seat)?.seat;
      return html('li', {}, this.board.icon(colour), html('bdi', { class: 'strong' }, seat.player),
        html('span', { class: 'quiet' }, colour), result(seat, is_scored));
    };
    put(this.#seats, seats.map(row));
    put(this.#notes,
      !seats.length && html('p', { class: 'quiet' }, is_over ? 'Nobody came.' : 'Waiting for the players.'),
      seats.map(({ seat, forfeit }) => forfeit && notice('fault', `${capital(seat)} forfeits: ${forfeit.reason}`)),
      is_over && !is_scored && seats.length > 0 && notice('plain', 'The game has ended. Its result is not known here.'),
      notice('warning', note));
  }

  #item({ seat, text, micros, fault, warning }, index) {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.jump(index);
    };
    return html('li', {}, html('a', { href: this.#link(index), tabindex: -1, onclick },
      html('span', { class: 'quiet count' }, index + 1),
      this.board.icon(seat),
      html('span', { class: 'text' }, text),
      (fault || warning) && html('span', { class: `tag ${fault ? 'forfeit' : 'draw'}` }, fault ? 'forfeit' : 'warning'),
      micros != null && html('span', { class: 'quiet' }, duration(micros))));
  }

  #describe({ seat, text, sent, received, micros, fault, warning }) {
    return [
      html('div', { class: 'said' },
        seat && this.board.icon(seat),
        html('span', { class: 'strong text' }, text),
        micros != null && html('span', { class: 'quiet' }, duration(micros))),
      notice('fault', fault),
      notice('warning', warning),
      message('Sent', sent),
      message('Reply', received),
    ];
  }
}
