// Past games, and tournaments.

import { call, keepFresh } from './api.js';
import { capital, field, html, put } from './dom.js';
import { gamesTable, standingsView } from './tables.js';

const search = (filter) => new URLSearchParams(Object.entries(filter).filter(([, value]) => value));
const listLink = (filter) => `#/games?${search(filter)}`;

export const gameLink = (game) => `#/games/${game.id}`;
export const playerLink = (player) => listLink({ player });

export async function gamesView({ main, signal, warn, query }) {
  const { player, tournament, before } = Object.fromEntries(query);
  const [list, names] = [html('div'), html('datalist', { id: 'names' })];
  const input = html('input', { type: 'search', list: 'names', value: player, placeholder: 'Anyone', autocomplete: 'off' });
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = listLink({ player: input.value.trim(), tournament });
  };
  const page = (label, before) => html('a', { class: 'button', href: listLink({ player, tournament, before }) }, label);
  const show = ({ games, has_more }) => put(list,
    games.length
      ? gamesTable(games, gameLink, playerLink)
      : html('p', { class: 'card empty' }, player ? 'No stored game has a player of exactly that name.' : 'No game is stored yet.'),
    html('div', { class: 'row pages' }, before && page('Newest'), has_more && page('Older', games.at(-1).id)));
  await keepFresh(`games?${search({ player, tournament, before })}`, signal, show, warn);
  put(main,
    html('h1', {}, tournament ? 'Games of one tournament' : 'Past games'),
    html('form', { class: 'row filter', onsubmit }, field('Player', input), names, html('button', {}, 'Filter')),
    list);
  put(names, (await call('players', signal)).map((value) => html('option', { value })));
}

export async function tournamentsView({ main, signal, warn }) {
  const tile = ({ id, name, game, entrants }) => html('a', { class: 'card tile', href: `#/tournaments/${id}` },
    html('h3', {}, name), html('span', { class: 'quiet' }, `${capital(game)} · ${entrants} entrants`));
  const none = html('p', { class: 'card empty' },
    html('span', {}, 'The store has no tournament yet. ', html('code', {}, 'turnwire tournament FILE.toml'), ' runs one.'));
  const show = (all) => put(main, html('h1', {}, 'Tournaments'), all.length ? html('div', { class: 'tiles' }, all.map(tile)) : none);
  await keepFresh('tournaments', signal, show, warn);
}

export async function tournamentView({ main, signal, warn }, id) {
  const games = html('div', { class: 'row pages' }, html('a', { class: 'button', href: listLink({ tournament: id }) }, 'Its games'));
  const show = (standings) => put(main, standingsView(standings, (player) => listLink({ player, tournament: id })), games);
  await keepFresh(`tournaments/${encodeURIComponent(id)}`, signal, show, warn);
}
