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
      h('th', {scope: 'row'}, words.replaceAll(' × ', '\u00a0×\u00a0')),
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

// `who` begins the sentence that names the role.
export function proseOf(rules, who = 'You are') {
  const role = rules.roles?.length > 0 && h('b', ` ${who} the ${rules.roles[rules.role]}.`);
  return [
    h('p', rules.idea, role),
    h('p', `${rules.partners} ${PROGRAMS} ${rules.length}`),
    h('p.hint', rules.absence),
  ];
}

export function tableOf(rules) {
  if (!rules.cases) return null;
  if (!rules.cases.length) return h('p', 'No table can show your points beforehand.');
  return [
    payoffs(rules),
    rules.has_gaps && h('p.hint', 'The table shows only some of what your partners may pick.'),
  ];
}
