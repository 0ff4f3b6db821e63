// A game's rules, as a student reads them.
import {h, number} from './dom.js';

function cell(rules, row, column) {
  const yours = number(rules.yours[row][column]);
  if (!rules.theirs) return h('td', h('b', yours));
  return h('td', 'you ', h('b', yours), h('small', ` they ${number(rules.theirs[row][column])}`));
}

function payoffs(rules) {
  const head = rules.buttons.map(label => h('th', {scope: 'col'}, h('small', 'You pick '), label));
  const rows = rules.cases.map((words, row) =>
    h(
      'tr',
      h('th', {scope: 'row'}, words),
      rules.buttons.map((_, column) => cell(rules, row, column)),
    ),
  );
  return h(
    'div.scrolls',
    {tabindex: 0, role: 'region', 'aria-label': 'Points in a round'},
    h(
      rules.buttons.length > 2 ? 'table.payoffs.dense' : 'table.payoffs',
      h('tr', h('th', {scope: 'col'}, 'Points in a round'), head),
      rows,
    ),
  );
}

export function rulesOf(rules) {
  const hasLetters = rules.buttons[0] === 'Cooperate' && /\b[CD]\b/.test(rules.idea);
  return [
    rules.cases.length ? payoffs(rules) : h('p', 'Your points depend partly on chance.'),
    rules.note && h('p.hint', rules.note),
    h(
      'p',
      rules.idea,
      hasLetters && ` (${rules.buttons.map(label => `${label[0]} is ${label}`).join(', ')}.)`,
    ),
    h('p.hint', [rules.partners, rules.length, rules.absence].join(' ')),
  ];
}
