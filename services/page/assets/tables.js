// Games, standings and cross-tables. `link` gives the address of a game, and `linkPlayer` of a name.

import { capital, html, moment } from './dom.js';

const table = (label, heads, rows) =>
  html('div', { class: 'card scroll', tabindex: 0, role: 'region', 'aria-label': label },
    html('table', {}, html('thead', {}, html('tr', {}, heads)), html('tbody', {}, rows)));
const head = (text, kind) => html('th', { scope: 'col', class: kind }, text);
const cell = (content, kind) => html('td', { class: kind }, content);
const signed = (value) => (Math.round(value) > 0 ? '+' : '') + String(Math.round(value) || 0).replace('-', '−');

export function result({ score, forfeit }, isScored) {
  if (forfeit) return html('span', { class: 'tag forfeit', title: forfeit.reason }, forfeit.kind);
  return isScored && score !== 'loss' && html('span', { class: `tag ${score}` }, score === 'win' ? 'won' : 'draw');
}

export function gamesTable(games, link, linkPlayer) {
  const player = (seat) => {
    const name = linkPlayer ? html('a', { href: linkPlayer(seat.player) }, seat.player) : seat.player;
    return html('span', { class: `player ${seat.score}` }, html('bdi', {}, name), result(seat, true));
  };
  const row = (game) =>
    html('tr', {},
      cell(html('a', { href: link(game), class: 'strong' }, `${capital(game.game)} ${game.number}`), 'tight'),
      cell(html('div', { class: 'players' }, game.seats.map(player))),
      cell(game.place, 'quiet wide'),
      cell(moment(game.started_ms), 'quiet wide tight'));
  const heads = [head('Game'), head('Players, in the order of play'), head('Tournament', 'wide'), head('Started', 'wide')];
  return table('Games', heads, games.map(row));
}

export function standingsView({ tournament, game, games, unplayed, players, cross }, linkPlayer) {
  const name = ({ name }) => html('bdi', {}, linkPlayer ? html('a', { href: linkPlayer(name) }, name) : name);
  const forfeits = (kinds) => Object.entries(kinds).map(([kind, count]) => `${count} ${kind}`).join(', ') || '–';
  const standing = (row) =>
    html('tr', {},
      cell(row.rank, 'number quiet tight'),
      cell(name(row), 'strong name'),
      cell(row.games, 'number wide'),
      cell(`${row.wins}–${row.draws}–${row.losses}`, 'number'),
      cell(row.points, 'number'),
      cell(row.games ? signed(row.elo.value) : '–', 'number strong'),
      cell(row.games ? `${signed(row.elo.low)} to ${signed(row.elo.high)}` : '', 'quiet wide'),
      cell(forfeits(row.forfeits_by_kind), 'quiet wide'));
  const meeting = (counts, isSelf) => {
    if (!counts) return cell(isSelf ? '' : '·', isSelf ? 'meeting self' : 'meeting quiet');
    const [behind, level, ahead] = counts;
    return cell(`${ahead}–${level}–${behind}`, `meeting ${['behind', 'level', 'ahead'][1 + Math.sign(ahead - behind)]}`);
  };
  const crossRow = (row, index) =>
    html('tr', {},
      html('th', { scope: 'row', class: 'name' }, html('span', { class: 'quiet' }, `${index + 1} `), name(row)),
      cross[index].map((counts, column) => meeting(counts, column === index)));
  const rival = (row, index) => html('th', { scope: 'col', class: 'meeting', title: row.name }, index + 1);
  const heads = [head('#', 'number'), head('Player'), head('Games', 'number wide'), head('W–D–L', 'number'),
    head('Points', 'number'), head('Elo', 'number'), head('95% interval', 'wide'), head('Forfeits', 'wide')];
  return [
    html('h1', {}, tournament),
    html('p', { class: 'lead' }, `${capital(game)}: ${games} games played`, unplayed ? `, and ${unplayed} to go.` : '.'),
    unplayed > 0 && html('progress', { value: games, max: games + unplayed, 'aria-label': 'Games played' }),
    table('Standings', heads, players.map(standing)),
    html('h2', {}, 'Cross-table'),
    html('p', { class: 'lead' }, 'How often each row finished ahead of, level with and behind each column.'),
    table('Cross-table', [head('Player'), players.map(rival)], players.map(crossRow)),
  ];
}
