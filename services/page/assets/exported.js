// The pages of `tournament --html`, which carry their data with them.

import { html, put } from './dom.js';
import { gamesTable, standingsView } from './tables.js';
import { Viewer } from './viewer.js';

async function showReplay(main, packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const { stage, game } = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
  const viewer = new Viewer(stage, (frame) => `#${frame + 1}`, new AbortController().signal);
  const linked = () => (Number(location.hash.slice(1)) ? Math.trunc(location.hash.slice(1)) - 1 : undefined);
  put(main, viewer.element);
  viewer.update(game, linked());
  addEventListener('hashchange', () => viewer.show(linked() ?? 0));
}

function showStandings(main, standings, games) {
  const list = html('div');
  const filter = () => {
    const player = new URLSearchParams(location.hash.slice(1)).get('player');
    const shown = games.filter((game) => !player || game.seats.some((seat) => seat.player === player));
    put(list,
      html('div', { class: 'row spread' }, html('h2', {}, player ? `Games of ${player}` : 'Games'), player && html('a', { href: '#all' }, 'All games')),
      gamesTable(shown, (game) => `game-${game.number}.html`));
    if (player) list.scrollIntoView();
  };
  put(main, standingsView(standings, (player) => `#${new URLSearchParams({ player })}`), list);
  addEventListener('hashchange', filter);
  filter();
}

const exported = JSON.parse(document.getElementById('data').textContent);
if (exported.packed) showReplay(document.querySelector('main'), exported.packed);
else showStandings(document.querySelector('main'), exported.standings, exported.games);
