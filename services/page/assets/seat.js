// A person's turn. The server says what may be picked next, and plays the move once it is whole.

import { call } from './api.js';
import { button, html, notice, onKeys, put } from './dom.js';

const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function addSeat(viewer, stage, key, signal) {
  const [prompt, choices, extras, problem] = [html('h2', { role: 'status' }), html('div', { class: 'chips' }), html('div'), html('div')];
  const undo = button('Undo', () => picks.length && pick(picks.slice(0, -1)), { title: 'Backspace' });
  const hint = button('Hint', askForHint, { title: 'H' });
  const resign = button('Resign', () => confirm('Give up this game?') && act({ action: 'resign' }), { class: 'aside' });
  const help = html('p', { class: 'quiet keys' }, 'Arrows choose, Enter picks, Backspace undoes, H hints.');
  const panel = html('section', { class: 'card turn', 'aria-label': 'Your move' },
    prompt, choices, extras, problem, html('div', { class: 'row' }, hint, undo, resign), help);
  /** The turn that is on the board, what has been picked in it, and the latest request. */
  let [turn, picks, options, asked] = [null, [], [], 0];

  /** Gives nothing if the request failed, or a later one has overtaken it. */
  async function act(action) {
    const number = ++asked;
    put(problem);
    const reply = await call(`seats/${key}`, signal, { turn, ...action }).catch((error) => void put(problem, notice('fault', error.message)));
    return number === asked ? reply : undefined;
  }

  function wait(text) {
    [options, hint.disabled, undo.disabled, prompt.textContent] = [[], true, true, text];
    put(choices);
    put(extras);
    viewer.board.offer([]);
  }

  async function pick(next) {
    options = [];
    const draft = await act({ action: 'pick', picks: next });
    if (!draft?.options) return draft && wait('Waiting for the others');
    [picks, options, hint.disabled, undo.disabled, prompt.textContent] = [next, draft.options, false, !next.length, draft.prompt];
    const choose = (spot) => options.length && pick(options.includes(spot) ? [...picks, spot] : picks.slice(0, -1));
    const lastMove = next.length ? [] : viewer.frames.at(-1)?.scene?.trails;
    viewer.board.show({ ...draft.scene, trails: lastMove }, draft.prompt);
    const marks = viewer.board.offer(options, picks.at(-1), choose);
    const light = (index, isLit) => () => marks[index].classList.toggle('lit', isLit);
    put(extras);
    put(choices, options.map((spot, index) =>
      button(stage.spots[spot].name, () => choose(spot), { onfocus: light(index, true), onblur: light(index, false) })));
    if (!document.activeElement.closest('.controls')) choices.firstChild.focus({ preventScroll: true });
  }

  async function askForHint() {
    hint.disabled = true;
    const advice = await act({ action: 'hint' });
    hint.disabled = !options.length;
    if (!advice) return;
    const take = button('Play it', async () => (await act({ action: 'play-hint' })) && wait('Waiting for the others'));
    viewer.board.point(advice.scene.trails);
    put(extras, html('p', { class: 'advised' }, html('span', {}, 'The engine would play ', html('b', {}, advice.text), '.'), take));
    take.focus({ preventScroll: true });
  }

  /** Moves the focus to the nearest option that lies some way from the focused one. */
  function steer(event) {
    const from = [...choices.children].indexOf(event.target);
    if (from < 0 || !options.length || !WAYS[event.key]) return;
    const [[wayX, wayY], [x, y]] = [WAYS[event.key], stage.spots[options[from]].at];
    const costs = options.map((spot) => {
      const [dx, dy] = [stage.spots[spot].at[0] - x, stage.spots[spot].at[1] - y];
      const ahead = dx * wayX + dy * wayY;
      return ahead > 0 ? ahead + 2 * Math.abs(dx * wayY - dy * wayX) : Infinity;
    });
    if (Math.min(...costs) < Infinity) choices.children[costs.indexOf(Math.min(...costs))].focus({ preventScroll: true });
    event.preventDefault();
  }

  function follow() {
    const { turn: due, is_over, seats } = viewer.heading;
    const [shown, isNew] = viewer.isAtEnd && due != null ? [due, due !== turn] : [null, false];
    turn = shown;
    if (is_over) put(viewer.slots.seat, viewer.isAtEnd && html('a', { class: 'button primary', href: '#/play' }, 'Play again'));
    if (isNew) {
      wait('Your move');
      return pick([]);
    }
    if (turn != null) return;
    asked += 1;
    if (due != null) return wait('Your move is next, at the end of the list');
    wait(seats.length ? 'Waiting for the others' : `Waiting for a program on port ${stage.ports?.join(' or ')}`);
  }

  choices.addEventListener('keydown', steer);
  onKeys(signal, { h: () => hint.click(), Backspace: () => undo.click(), Escape: () => undo.click() });
  viewer.listeners.push(follow);
  put(viewer.slots.seat, panel);
}
