// Where roles take turns: the first move to answer, and what there is to read during the other turn.
import {button, h, number} from '../common/dom.js';

export const firstMoveOf = (view, rules) => `You are ${rules.first_move_is} ${view.first_move}.`;

// `above` is what stays on the page in both turns, such as the last round.
export function outOfTurn(screens, title, above) {
  const {view, rules} = screens,
    status = view.is_paused ? 'Your teacher has paused the game.' : statusOf(view, rules);
  const toRead = view.turn ? outcomesOf(view, rules) : h('p.card.meanwhile', questionOf(rules));
  const buttons = [
    h('p.status', status),
    view.is_held && button('Take my seat back', () => screens.tap('return'), '.main'),
  ];
  const news = !view.turn && view.last ? `${above[0].textContent} ` : '';
  return {
    title,
    body: [view.turn ? toRead : [above, toRead], historyOf(view.history, rules)],
    buttons,
    spoken: `${news}${title}. ${status}`,
  };
}

function statusOf({turn, made, chosen, is_held: isHeld}, {roles, buttons}) {
  if (isHeld) return 'A program is holding your seat.';
  if (!turn) return `You are the ${roles[1]}. Wait while the ${roles[0]} decides.`;
  if (made === null) return 'You play from the next round on.';
  const move =
    chosen === null
      ? `You had not picked, so ${buttons[made]} was picked for you`
      : `You picked ${buttons[made]}`;
  return `${move}. Wait for the answer.`;
}

function questionOf({first_move_is: how}) {
  if (how === 'offered') return 'Meanwhile: what is the least offer that you would accept? Why?';
  return 'Meanwhile: what do you expect your partner to pick? How would you answer each move?';
}

// What each answer would pay the student, after the first move that they have made.
function outcomesOf({made, table}, rules) {
  const {cases, yours} = {...rules, ...table};
  if (made === null || !cases?.length) return null;
  const outcome = (words, row) => h('li', `${words}: you get `, h('b', number(yours[row][made])));
  return h(
    'div.card.meanwhile',
    h('p', 'Which answer do you expect?'),
    h('ul', cases.map(outcome)),
  );
}

function historyOf(rows, {roles}) {
  if (rows.length < 2) return null;
  const head = ['Round', ...roles, 'You got'].map(each => h('th', {scope: 'col'}, each));
  const row = ([round, first, answer, points]) =>
    h(
      'tr',
      h('th', {scope: 'row'}, round),
      h('td', first),
      h('td', answer),
      h('td', number(points)),
    );
  return h('table.rounds.dense', h('caption', 'Your last rounds'), h('tr', head), rows.map(row));
}
