// Shows the view that the address names.

import { html, notice, put } from './dom.js';
import { gameView } from './game.js';
import { homeView } from './home.js';
import { gamesView, tournamentView, tournamentsView } from './lists.js';
import { pasteView } from './paste.js';
import { playView } from './play.js';

/** By section: its own view, and that of one thing in it. */
const VIEWS = new Map([
  ['', [homeView]],
  ['games', [gamesView, gameView]],
  ['tournaments', [tournamentsView, tournamentView]],
  ['play', [playView]],
  ['paste', [pasteView]],
]);
const [frame, banner] = [document.querySelector('main'), html('div', { class: 'banner' })];
let leaving;

async function route() {
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  const [path, query] = location.hash.replace(/^#\/?/, '').split('?');
  const [section, ...rest] = path.split('/');
  const main = html('div');
  const warn = (error) => signal.aborted || put(banner, notice('fault', error?.message));
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.hash === `#/${section}` ? 'page' : null;
  }
  document.title = 'Turnwire';
  put(frame, put(banner), main).focus({ preventScroll: true });
  scrollTo(0, 0);
  try {
    const view = VIEWS.get(section)?.[rest[0] ? 1 : 0];
    if (!view) throw new Error('There is no such page.');
    await view({ main, signal, warn, query: new URLSearchParams(query) }, ...rest);
  } catch (error) {
    warn(error);
  }
}

addEventListener('hashchange', route);
route();
