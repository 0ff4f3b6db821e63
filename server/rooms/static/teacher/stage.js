// What is going on in a room: a game's running picture or a vote, with the teacher's controls.
import {legend, lineChart, shareChart} from './charts.js';
import {debriefOf} from './debrief.js';
import {attempt, download} from './desk.js';
import {button, count, h, level, tally} from '../common/dom.js';
import {proseOf, tableOf} from '../common/rules.js';

const FIRST = 'Read the rules on your phone, and make your first move.';
const IN_TURNS = 'Your phone says when it is your turn. What others pick is shown only at the end.';

export function titleOf(view) {
  if (view.kind !== 'game') return view.title || 'No game has been played here';
  if (view.is_over) return `${view.title}: ${count(view.round - 1, 'round')}`;
  const round = `Round ${view.round}${view.rounds ? ` of ${view.rounds}` : ''}`;
  if (view.is_paused) return `${round}, paused`;
  return view.turn === null ? round : `${round}: the ${view.roles[view.turn]}'s turn`;
}

export function controlsOf(room) {
  const view = room.view,
    isGame = view.kind === 'game';
  if (!view.kind || (!view.is_open && !view.is_over)) return [];
  if (!view.is_over && !isGame) return button('Close the vote', room.steer('end'), '.main');
  if (!view.is_over)
    return [
      view.awaits_start && button('Start the clock', room.steer('start_clock'), '.main'),
      button(view.is_paused ? 'Go on' : 'Pause', room.steer('pause', {on: !view.is_paused})),
      button(
        `Close the ${view.turn === null ? 'round' : 'turn'}`,
        room.steer('close_round', {number: view.round, turn: view.turn}),
      ),
      button(
        'End the game',
        room.steer('end', {}, 'End the game now? The open round is not played.'),
      ),
    ];
  const reveal = room.steer('reveal', {number: view.activity});
  return [
    view.is_open &&
      !view.is_revealed &&
      button(isGame ? 'Reveal and compare' : 'Show the answer', reveal, '.main'),
    isGame && view.round > 1 && filesOf(room),
    view.is_open &&
      !view.is_busy &&
      button('Next game', () => room.wish({plans: true}), view.is_revealed ? '.main' : ''),
  ];
}

function filesOf({code, path, view}) {
  const save = () =>
    attempt(() =>
      download(`${path}/${view.activity}.csv`, `class-${code}-${view.activity + 1}.csv`),
    );
  const replay = {href: `./#room=${code}.${view.activity}`, target: '_blank'};
  return [
    button('Download CSV', save),
    view.is_revealed && h('a.button', replay, 'Replay on Watch'),
  ];
}

export function activityOf(room) {
  const view = room.view;
  if (view.kind === 'vote') return voteOf(view);
  if (!view.kind) return [];
  const fault = Boolean(view.fault) && h('p.problem', `The game had to end. ${view.fault}`);
  if (view.is_over && view.round === 1) return [fault, h('p.lead', 'No round was played.')];
  if (view.debrief) return [fault, debriefOf(room, pictureOf(view))];
  if (view.rules) {
    const lead = view.turn === null ? FIRST : IN_TURNS;
    return [h('h2', view.title), rulesForAll(view.rules), h('p.lead', lead)];
  }
  const words = view.is_over
    ? 'Which of your partners were computer programs? Make your guesses on your phone.'
    : `${view.title}. ${view.idea}`;
  return [fault, h('p.lead', words), pictureOf(view)];
}

export const rulesForAll = rules => [proseOf(rules, 'The table is that of'), tableOf(rules)];

function voteOf(view) {
  return h(
    'div.voting',
    h('p.lead', view.question),
    h('h2', view.predict),
    view.counts
      ? tally(view.choices, view.counts)
      : h(
          'ul',
          view.choices.map(each => h('li', each)),
        ),
    view.answer && h('p.answer', view.answer),
  );
}

function pictureOf(view) {
  const rounds = view.rounds || Math.max(10, view.round - 1);
  const used = view.buttons.map((name, n) => ({
    name,
    colour: view.colours[n],
    values: view.shares[n],
  }));
  return [
    legend(used.filter(each => used.length <= 8 || each.values.some(Boolean))),
    h(
      'div.charts.running',
      view.states.map(state => stateChart(state, rounds)),
      h('figure', h('figcaption', 'What was picked'), shareChart(used, rounds)),
      h(
        'figure',
        h('figcaption', 'Mean points'),
        lineChart({line: view.rewards, rounds, title: 'Mean points'}),
      ),
      view.tiles.length > 0 &&
        h('figure', h('figcaption', `Every seat in round ${view.round - 1}`), tilesOf(view)),
    ),
  ];
}

function stateChart({title, means, is_share: isShare}, rounds) {
  const now = level(means[means.length - 1], isShare);
  return h(
    'figure',
    h('figcaption', `Mean ${title.toLowerCase()}: now ${now}`),
    lineChart({line: means, rounds, isShare, title}),
  );
}

function tilesOf({tiles, buttons, colours, columns, group}) {
  const tile = action => h('i', {title: buttons[action], style: {background: colours[action]}});
  const size = {
    '--tile': `${Math.min(2.2, (columns ? 9 : 14) / (columns || Math.sqrt(tiles.length)))}em`,
  };
  const step = columns || group || 1;
  const groups = Array.from({length: tiles.length / step}, (_, n) =>
    tiles.slice(n * step, (n + 1) * step),
  );
  return h(
    columns ? 'div.tiles.lattice' : 'div.tiles',
    {style: size, 'aria-hidden': 'true'},
    groups.map(each => h('span', each.map(tile))),
  );
}
