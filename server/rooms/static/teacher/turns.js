// The debrief of a sequential game: first moves and their answers, beside learners' and theory's.
import {CLASS, MODEL, OTHER, legend, pending, plot, rangeOf} from './charts.js';
import {count, h, number, percent} from '../common/dom.js';

const COLOURS = [CLASS, MODEL, OTHER, '#a05195'];
const THEORY = '#c4e8db';
const KEY =
  'Green marks whatever theory allows. A dot is larger where it rests on more answers. The programs played in fixed pairs, with the usual settings and not a lesson’s.';
const sum = values => values.reduce((total, each) => total + each, 0);

export function turnsOf(turns, {roles, first_move_is: how}) {
  const {learners = [], theory} = turns.compared.found || {};
  const series = [{...turns.class, name: 'The class'}, ...learners.map(named)].map((each, n) => ({
    ...each,
    colour: COLOURS[n],
  }));
  const what = {offered: 'offer', sent: 'amount sent'}[how] || 'first move';
  const answers = turns.has_offers
    ? 'Share of each offer that was rejected'
    : `The ${roles[0]}'s mean points after each ${what}`;
  const axes = {xs: [-0.5, turns.moves.length - 0.5], xNames: turns.moves, xTitle: what};
  return [
    h('h2', `Each ${what} and its answer: the class, trained programs and theory`),
    h('p.lead', summaryOf(turns, what, roles), ' ', theory && theoryOf(theory, turns.moves)),
    legend([...series, ...(theory ? [{name: 'Theory', colour: THEORY}] : [])]),
    h(
      'div.charts.turns',
      figure(`How often each ${what} was picked`, axes, movesChart(series, theory)),
      figure(answers, axes, answersChart(series, theory, turns.has_offers)),
    ),
    !turns.compared.found && pending(turns.compared),
    learners.map(each => h('p.hint', h('b', each.method), ` ${wordsOf(each, what)}`)),
    h('p.hint', KEY),
  ];
}

const named = learner => ({...learner, name: `100 pairs of ${learner.method}`});

function summaryOf({class: {made, mean, answered, outcomes}, has_offers: hasOffers}, what, roles) {
  const total = sum(outcomes.map((outcome, n) => outcome * answered[n])),
    answers = sum(answered);
  const howAnswered = hasOffers
    ? `Of the ${count(answers, 'offer')} that people answered, they rejected ${Math.round(total)}.`
    : `People's answers left the ${roles[0]} with ${number(total / answers)} points on average.`;
  return [
    mean !== null &&
      `The class's mean ${what} was ${number(mean)}, in ${count(sum(made), 'move')}.`,
    answers > 0 && howAnswered,
  ]
    .filter(Boolean)
    .join(' ');
}

const theoryOf = ({moves}, names) =>
  `Selfish players who think ahead would pick ${moves.map(move => names[move]).join(' or ')}.`;

const wordsOf = ({does, mean}, what) =>
  `${does || 'is a program'}.${mean === null ? '' : ` Its mean ${what} was ${number(mean)}.`}`;

const figure = (title, axes, {draw, ...scale}) =>
  h('figure', h('figcaption', title), plot({title, width: 460, ...axes, ...scale}, draw));

// Where one series stands among those of a move, as its left edge and its width.
const slotOf = (move, place, series) => [
  move - 0.4 + (0.8 * place) / series.length,
  0.8 / series.length,
];

function box(x, y, [left, width], [low, high], fill) {
  const top = Math.min(y(high), y(low) - 4 * (fill === THEORY));
  return h('rect', {
    x: x(left),
    width: x(left + width) - x(left),
    y: top,
    height: y(low) - top,
    fill,
  });
}

function movesChart(series, theory) {
  const shares = series.map(({made}) => made.map(times => times / (sum(made) || 1)));
  const top = Math.min(1, 1.1 * Math.max(...shares.flat())) || 1;
  const draw = (x, y) => [
    theory?.moves.map(move => box(x, y, [move - 0.5, 1], [0, top], THEORY)),
    series.map(({colour}, place) =>
      shares[place].map((share, move) =>
        box(x, y, slotOf(move, place, series), [0, share], colour),
      ),
    ),
  ];
  return {ys: [0, top], yText: percent, draw};
}

function answersChart(series, theory, hasOffers) {
  const values = [series.map(each => each.outcomes), theory?.outcomes].flat(2);
  const draw = (x, y) => [
    theory?.outcomes.map((range, move) => box(x, y, [move - 0.5, 1], range, THEORY)),
    series.map(({outcomes, answered, colour}, place) =>
      outcomes.map((value, move) => {
        const [left, width] = slotOf(move, place, series),
          r = 2 + 5 * Math.sqrt(answered[move] / Math.max(...answered));
        return (
          value !== null && h('circle', {cx: x(left + width / 2), cy: y(value), r, fill: colour})
        );
      }),
    ),
  ];
  return {
    ys: hasOffers ? [-0.05, 1.05] : rangeOf(values),
    yText: hasOffers ? percent : number,
    draw,
  };
}
