// A game's rules, as a student reads them.
import {h, number} from './dom.js';

const PROGRAMS = 'Some players may be computer programs.';

function cell(rules, row, column) {
  const yours = number(rules.yours[row][column]);
  if (!rules.theirs) return h('td', h('b', yours));
  return h('td', 'you ', h('b', yours), h('small', ` they ${number(rules.theirs[row][column])}`));
}

function payoffs(rules) {
  const title = 'Your points in this round';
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
    {tabindex: 0, role: 'region', 'aria-label': title},
    h(
      rules.buttons.length > 2 ? 'table.payoffs.dense' : 'table.payoffs',
      h('tr', h('th', {scope: 'col'}, title), head),
      rows,
    ),
  );
}

export const storyOf = ({idea, roles, role}, who = 'You are') =>
  h('p.story', idea, roles?.length > 0 && h('b', ` ${who} the ${roles[role]}.`));

export function rulesOf(rules) {
  return [
    h('p', `${rules.partners} ${PROGRAMS}`),
    rules.cases &&
      (rules.cases.length ? payoffs(rules) : h('p', 'No table can show your points beforehand.')),
    rules.has_gaps && h('p.hint', 'The table shows only some of what your partners may pick.'),
    h('p.hint', `${rules.length} ${rules.absence}`),
  ];
}
