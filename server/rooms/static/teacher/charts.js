// The projector's charts, as SVG.
import {linearScale, pathThrough, roundStep, ticksWithin} from '../../../shared_js/scales.js';
import {h, number, percent} from '../common/dom.js';

export const CLASS = '#16202c';
export const MODEL = '#0072b2';
export const OTHER = '#e69f00';
const MOST_GAPS = 5; // between the ticks of an axis
const MOST_NAMES = 16; // along an axis
const MARGIN = {left: 46, right: 14, top: 12, bottom: 38};

export function legend(entries) {
  return h(
    'ul.legend',
    entries.map(({name, colour}) => h('li', h('i', {style: {background: colour}}), name)),
  );
}

export const pending = ({fault}) =>
  fault
    ? h('p.problem', `The simulation failed. ${fault}`)
    : h('p.hint', 'Simulating. The first time, this takes a few seconds.');

export function rangeOf(values) {
  const known = values.filter(Number.isFinite),
    [low, high] = [
      known.reduce((a, b) => Math.min(a, b), Infinity),
      known.reduce((a, b) => Math.max(a, b), -Infinity),
    ];
  const room = 0.06 * (high - low) || 0.5;
  return known.length ? [low - room, high + room] : [0, 1];
}

function ticksIn([low, high], leastStep = 0) {
  return ticksWithin([low, high], Math.max(leastStep, roundStep((high - low) / MOST_GAPS)));
}

// Axes. `draw` gets the functions from values to places, and returns what lies between them.
// `xNames` label the places 0, 1, 2 and so on, in place of numbers.
export function plot(
  {title, xs, ys, xNames, xTitle, yTitle, yText = number, width = 420, height = 240},
  draw,
) {
  const left = MARGIN.left + (yTitle ? 14 : 0),
    [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = linearScale(xs, [left, right]);
  const y = linearScale(ys, [bottom, MARGIN.top]);
  const xTicks = xNames
    ? [...xNames.keys()].filter(place => place % Math.ceil(xNames.length / MOST_NAMES) === 0)
    : ticksIn(xs, xTitle === 'round' ? 1 : 0);
  return h(
    'svg',
    {viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': title},
    yText &&
      ticksIn(ys).map(tick => [
        h('line.grid', {x1: left, x2: right, y1: y(tick), y2: y(tick)}),
        h('text.end', {x: left - 6, y: y(tick) + 4}, yText(tick)),
      ]),
    xTicks.map(tick => h('text', {x: x(tick), y: bottom + 16}, xNames?.[tick] ?? number(tick))),
    h('text', {x: (left + right) / 2, y: height - 5}, xTitle),
    yTitle && h('text', {transform: `translate(12 ${bottom / 2}) rotate(-90)`}, yTitle),
    draw(x, y),
  );
}

// Returns the path through a value for each round.
function pathOf(values, x, y) {
  const rounds = values.map((_, n) => n + 1);
  return pathThrough(rounds, values, x, y);
}

// `band` is a low, a middle and a high value for each round.
export function lineChart({line, band, rounds, range, isShare, ...others}) {
  const ys = isShare ? [0, 1] : range || rangeOf(line);
  const axes = {
    xs: [0.5, rounds + 0.5],
    ys,
    xTitle: 'round',
    yText: isShare ? percent : number,
    ...others,
  };
  return plot(axes, (x, y) => {
    const [low, middle, high] = (band || []).map(each => each.slice(0, rounds));
    const column = (value, n) =>
      `M${x(n + 0.5)} ${y(value)}H${x(n + 1.5)}V${y(high[n])}H${x(n + 0.5)}Z`;
    return [
      band && h('path', {d: low.map(column).join(''), fill: MODEL, opacity: 0.22}),
      band && h('path.line', {d: pathOf(middle, x, y), stroke: MODEL}),
      h('path.line.bold', {d: pathOf(line, x, y), stroke: CLASS}),
      rounds <= 60 &&
        line.map(
          (value, n) =>
            value !== null && h('circle', {cx: x(n + 1), cy: y(value), r: 3, fill: CLASS}),
        ),
    ];
  });
}

export function shareChart(actions, rounds) {
  const last = values => values[values.length - 1];
  const latest = actions.map(each => `${each.name} ${percent(last(each.values))}`).join(', ');
  const axes = {
    title: `In the last round: ${latest}`,
    xs: [0.5, rounds + 0.5],
    ys: [0, 1],
    xTitle: 'round',
    yText: percent,
  };
  const below = actions[0].values.map(() => 0);
  return plot(axes, (x, y) =>
    actions.map(({values, colour}) => {
      const bar = (share, n) =>
        `M${x(n + 0.55)} ${y(below[n])}H${x(n + 1.45)}V${y((below[n] += share))}H${x(n + 0.55)}Z`;
      return h('path', {d: values.map(bar).join(''), fill: colour});
    }),
  );
}
