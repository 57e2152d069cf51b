// Choosing a game to play.

import { call, rooms } from './api.js';
import { Board } from './board.js';
import { capital, field, html, notice, put } from './dom.js';

const USUAL_OPPONENT = 'medium';

function offer(room, name, signal) {
  const [board, problem] = [new Board(room), html('div')];
  board.show(room.example.scene ?? undefined, `A ${room.game} board`);
  const seat = html('select', {}, room.seats.map((value) => html('option', { value }, value)));
  const opponent = html('select', {},
    room.opponents.map((value) => html('option', { value, selected: value === USUAL_OPPONENT }, value)),
    room.ports && html('option', { value: '' }, 'the next program to dial in'));
  const onsubmit = async (event) => {
    event.preventDefault();
    localStorage.setItem('name', name.value);
    try {
      const wish = { game: room.game, seat: seat.value, opponent: opponent.value || null, name: name.value };
      const { id, key } = await call('seats', signal, wish);
      sessionStorage.setItem(id, key);
      location.hash = `#/games/${id}`;
    } catch (error) {
      put(problem, notice('fault', error.message));
    }
  };
  return html('form', { class: 'card tile', 'aria-label': capital(room.game), onsubmit },
    board.element,
    html('div', { class: 'pair' }, field('You play', seat), field('Against', opponent)),
    html('button', { class: 'primary' }, `Play ${capital(room.game)}`),
    problem);
}

export async function playView({ main, signal }) {
  const open = (await rooms()).filter((room) => room.opponents.length);
  const name = html('input', { value: localStorage.getItem('name'), maxlength: 40, placeholder: 'visitor', autocomplete: 'nickname' });
  put(main, html('h1', {}, 'Play'), open.length
    ? [html('div', { class: 'row filter' }, field('Your name', name)), html('div', { class: 'tiles' }, open.map((room) => offer(room, name, signal)))]
    : html('p', { class: 'card empty' }, 'This page only shows a tournament. The arena’s page has tables to play at.'));
}
