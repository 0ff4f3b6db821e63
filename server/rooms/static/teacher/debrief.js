// After the reveal: the class beside simulated classes, scores, guesses and the payoff plane.
import {CLASS, MODEL, OTHER, legend, lineChart, pending, plot, rangeOf} from './charts.js';
import {turnsOf} from './turns.js';
import {button, h, number, percent} from '../common/dom.js';

const LEADERS = 10;

// What the class can be compared by. A game's state is the same for people and programs.
function measuresOf({debrief, states}) {
  const all = [
    ...states.map(({means, is_share: isShare, ...state}) => ({...state, line: means, isShare})),
    {name: 'cooperation', title: 'Cooperation', line: debrief.class.cooperation, isShare: true},
    {name: 'reward', title: 'Mean points', line: debrief.class.reward},
  ];
  return all.filter(each => each.line);
}

export function debriefOf(room, picture) {
  const {debrief, round, roles} = room.view;
  const offered = measuresOf(room.view);
  const measure = offered.find(each => each.name === room.wishes.measure) || offered[0];
  const switches = offered.map(({name, title}) =>
    button(title, () => room.wish({measure: name}), '', {
      'aria-pressed': String(name === measure.name),
    }),
  );
  return [
    debrief.is_rehearsal && h('p.problem', 'A rehearsal: some of these students were simulated.'),
    h('p.lead.guesses', guessesOf(debrief.guesses)),
    Object.entries(debrief.by_team).map(([team, points]) =>
      h('p.lead', `The ${team} team's students averaged ${number(points)} points a round.`),
    ),
    debrief.by_partner.map(words => h('p.lead', `The class picked ${words}.`)),
    debrief.turns && turnsOf(debrief.turns, room.view),
    debrief.plane && planeOf(debrief.plane, roles),
    h(
      'div.heading',
      h('h2', `${measure.title}: the class beside each kind of program`),
      offered.length > 1 && h('div.controls', switches),
    ),
    bandsOf(debrief.bands, measure, round - 1),
    scoresOf(room),
    h('h2', 'The game, with people and programs together'),
    picture,
    debrief.fit_options && fitCommand(room, debrief.fit_options),
  ];
}

function fitCommand({code, view}, options) {
  const command = `python start.py fit class-${code}-${view.activity + 1}.csv ${options}`;
  return h('p.hint', 'To fit every method to these choices: ', h('code', command));
}

function guessesOf({learners, people}) {
  const part = ([right, all], what) =>
    all > 0 && `${right} of ${all} guesses about ${what} were right (${percent(right / all)}).`;
  return (
    [part(learners, 'programs'), part(people, 'people')].filter(Boolean).join(' ') ||
    'Nobody made a guess.'
  );
}

function bandsOf(bands, {name: measure, line, isShare}, rounds) {
  const methods = bands.found || [{method: 'The class'}];
  const range = rangeOf(
    [line, methods.map(each => (each[measure] || []).map(row => row.slice(0, rounds)))].flat(3),
  );
  const chart = each =>
    lineChart({
      line,
      band: each[measure],
      rounds,
      range,
      isShare,
      width: 300,
      height: 200,
      title: `The class beside ${each.method}`,
    });
  return [
    bands.found
      ? legend([
          {name: 'The class', colour: CLASS},
          {name: 'Median and middle 90% of 100 classes of untrained programs', colour: MODEL},
        ])
      : pending(bands),
    h(
      'div.charts.bands',
      methods.map(each =>
        h(
          'figure',
          h('figcaption', each.method),
          chart(each),
          each.does && h('p.hint', `It ${each.does}.`),
        ),
      ),
    ),
  ];
}

function scoresOf(room) {
  const {scores, learners} = room.view.debrief,
    {names} = room.wishes;
  const rows = [['People', scores, CLASS]];
  for (const method of new Set(learners.map(each => each.method)))
    rows.push([method, learners.filter(each => each.method === method), MODEL]);
  const xs = rangeOf([...scores, ...learners].map(each => each.mean));
  const axes = {
    title: 'Mean points of each player',
    xs,
    ys: [rows.length, 0],
    yText: null,
    xTitle: 'mean points a round',
    width: 480,
    height: 60 + 60 * rows.length,
  };
  const mean = players => players.reduce((sum, each) => sum + each.mean, 0) / players.length;
  const dots = plot(axes, (x, y) =>
    rows.map(
      ([title, players, fill], row) =>
        players.length > 0 && [
          h(
            'text.start',
            {x: 4, y: y(row + 0.25)},
            `${title}: ${number(mean(players))} on average`,
          ),
          players.map((each, n) =>
            h('circle', {
              cx: x(each.mean),
              cy: y(row + 0.45 + 0.35 * ((n * 0.618) % 1)),
              r: 5,
              fill,
              opacity: 0.6,
            }),
          ),
        ],
    ),
  );
  const leader = each =>
    h(
      'li',
      h('bdi', each.name || 'Somebody'),
      ': ',
      `${number(each.mean)} a round, ${number(each.total)} in all`,
    );
  return [
    h(
      'div.heading',
      h('h2', 'Scores'),
      h(
        'div.controls',
        button(names ? 'Hide names' : 'Show names', () => room.wish({names: !names})),
      ),
    ),
    [...new Map(learners.map(each => [each.method, each.does]))].map(([method, does]) =>
      h('p.hint', h('b', method), ` played among you${does ? `: a program that ${does}` : ''}.`),
    ),
    h('div.charts', h('figure', dots), h('ol.leaders', scores.slice(0, LEADERS).map(leader))),
  ];
}

function planeOf({pairs, outcomes, simulated}, roles = ['first role', 'second role']) {
  const found = simulated.found || {new: [], trained: []};
  const all = [...outcomes, ...pairs].map(each => each.payoffs);
  const [xs, ys] = [0, 1].map(side => rangeOf(all.map(each => each[side])));
  const axes = {
    title: 'Mean payoffs of each pair',
    xs,
    ys,
    xTitle: `${roles[0]}'s points`,
    yTitle: `${roles[1]}'s points`,
    width: 520,
    height: 320,
  };
  const chart = plot(axes, (x, y) => {
    const dot = ([first, second], others) => h('circle', {cx: x(first), cy: y(second), ...others});
    return [
      found.new.map(each => dot(each, {r: 3, fill: OTHER, opacity: 0.45})),
      found.trained.map(each => dot(each, {r: 3, fill: MODEL, opacity: 0.45})),
      outcomes.length <= 9 &&
        outcomes.map(({name, payoffs}) => [
          dot(payoffs, {r: 2, fill: CLASS}),
          h('text', {x: x(payoffs[0]), y: y(payoffs[1]) - 7}, name),
        ]),
      pairs
        .filter(each => each.people)
        .map(each =>
          dot(each.payoffs, {
            r: 6,
            fill: each.people === 2 ? CLASS : 'white',
            stroke: CLASS,
            'stroke-width': 2,
          }),
        ),
    ];
  });
  const entries = [
    {name: 'Two people (hollow: a person and a program)', colour: CLASS},
    {name: '100 new pairs of programs (PQh)', colour: OTHER},
    {name: '100 trained pairs', colour: MODEL},
  ];
  return [
    h('h2', 'Where each pair ended up'),
    simulated.found ? legend(entries) : pending(simulated),
    h('figure.plane', chart),
  ];
}
