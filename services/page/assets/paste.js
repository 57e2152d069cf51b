// A pasted legacy message, as a board with our answer or its error.

import { call, rooms } from './api.js';
import { Board } from './board.js';
import { button, capital, field, html, message, notice, put } from './dom.js';

export async function pasteView({ main, signal }) {
  const all = await rooms();
  const room = () => all.find((room) => room.game === game.value);
  const game = html('select', { onchange: () => showGame() }, all.map(({ game }) => html('option', { value: game }, capital(game))));
  const [seat, stage, outcome] = [html('select'), html('div', { class: 'stage' }), html('div', { class: 'side', 'aria-live': 'polite' })];
  const text = html('textarea', { rows: 7, required: true, spellcheck: 'false', placeholder: 'What an administrator sent' });
  const reply = html('textarea', { rows: 2, spellcheck: 'false', placeholder: 'What your player replied' });
  let board;

  function showGame() {
    board = new Board(room());
    board.show();
    put(stage, board.element);
    put(seat, room().seats.map((value) => html('option', { value }, value)));
    put(outcome);
  }

  const answer = (title, { text, scene, fault, warning, message: wire }, verdict) =>
    html('section', { class: 'card', 'aria-label': title },
      html('div', { class: 'row spread' }, html('h2', {}, title), scene && button('Show', () => board.show(scene, text))),
      text && html('p', { class: 'strong' }, text),
      notice('fault', fault), notice('warning', warning), !fault && notice('fine', verdict), message('On the wire', wire));

  async function read(event) {
    event?.preventDefault();
    try {
      const found = await call('paste', signal, { game: game.value, seat: seat.value, message: text.value, reply: reply.value });
      if (found.game !== game.value) {
        game.value = found.game;
        showGame();
      }
      if (found.problem) throw new Error(found.problem);
      seat.value = found.seat ?? seat.value;
      board.show(found.scene ?? undefined, found.text);
      board.point((found.reply ?? found.ours).scene?.trails ?? [], !found.reply);
      put(outcome,
        html('div', { class: 'card row spread' }, html('span', {}, capital(found.text ?? '')), found.scene && button('Show', () => board.show(found.scene, found.text))),
        found.reply && answer('Your reply', found.reply, 'The referee accepts it.'),
        answer('Our answer', found.ours));
    } catch (error) {
      board.show();
      put(outcome, notice('fault', error.message));
    }
  }

  const example = button('Try an example', () => {
    [text.value, reply.value] = [room().example.message, ''];
    read();
  });
  showGame();
  put(main, html('div', { class: 'game paste' },
    html('div', { class: 'title' }, html('h1', {}, 'Paste a message')),
    stage,
    html('div', { class: 'side' },
      html('form', { class: 'card tile', onsubmit: read },
        html('div', { class: 'pair' }, field('Game', game), field('Sent to', seat)),
        field('Message', text), field('Reply, if you want it judged', reply),
        html('div', { class: 'row' }, html('button', { class: 'primary' }, 'Read it'), example)),
      outcome)));
}
