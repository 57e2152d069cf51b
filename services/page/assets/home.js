import { keepFresh } from './api.js';
import { capital, html, moment, put } from './dom.js';
import { gameLink, playerLink } from './lists.js';
import { gamesTable } from './tables.js';

const LATEST = 8;

function liveCard(game) {
  const names = game.seats.map((seat) => seat.player).join(', ') || 'Waiting for the players';
  return html('a', { class: 'card tile', href: gameLink(game) },
    html('div', { class: 'row' }, html('h3', {}, capital(game.game)),
      html('span', { class: game.is_over ? 'tag' : 'tag live' }, game.is_over ? 'ended' : 'live')),
    html('bdi', { class: 'names' }, names),
    html('span', { class: 'quiet' }, `${game.place} · ${moment(game.started_ms)}`));
}

const nothingLive = () => html('div', { class: 'card empty' },
  html('p', {}, 'No game is being played. One shows here as soon as a program dials a table, or an administrator the gateway.'),
  html('a', { class: 'button primary', href: '#/play' }, 'Play a game yourself'));

export async function homeView({ main, signal, warn }) {
  const [live, past] = [html('div'), html('div')];
  const showLive = (games) => put(live, games.length ? html('div', { class: 'tiles' }, games.map(liveCard)) : nothingLive());
  const showPast = ({ games }) => put(past, games.length > 0 && [
    html('div', { class: 'row spread' }, html('h2', {}, 'Latest games'), html('a', { href: '#/games' }, 'All games')),
    gamesTable(games.slice(0, LATEST), gameLink, playerLink),
  ]);
  await Promise.all([keepFresh('live', signal, showLive, warn), keepFresh('games', signal, showPast, warn)]);
  put(main, html('h1', {}, 'Live games'), live, past);
}
