// During a game: the rules, the choice with what it would bring, and the last round's arithmetic.
import {button, count, h, level, number} from '../common/dom.js';

export const isReading = ({view, hasReadRules}) =>
  !view.played && view.chosen === null && !hasReadRules;

export function playing(screens) {
  const {view, rules} = screens;
  if (isReading(screens)) return reading(screens);
  const title = `Round ${view.round}${rules.rounds ? ` of ${rules.rounds}` : ''}`;
  const status = screens.status(rules.buttons, prompt(view));
  const labels = rules.buttons.map((label, move) => [
    label,
    view.stakes && h('small', [...new Set(view.stakes.ranges[move].map(number))].join(' to ')),
  ]);
  const buttons = [
    sightsOf(view),
    h('p.status', status),
    screens.choices(labels, 'move', view.is_paused),
    view.stakes && h('p.hint', view.stakes.caption),
  ];
  const last = lastRound(view.last),
    news =
      view.chosen === null && last
        ? `${last.textContent} Your score is ${number(view.score)}.`
        : '';
  const seen = (view.sights || []).map(([words, value]) => `${words}: ${value}. `).join('');
  return {
    title,
    body: [last, stateOf(view)],
    buttons,
    spoken: `${news} ${title}. ${seen}${status}`,
  };
}

function reading(screens) {
  const begin = () => {
    screens.hasReadRules = true;
    screens.settle();
    screens.draw();
  };
  return {
    title: 'The rules',
    body: stateOf(screens.view),
    buttons: button('I have read the rules', begin, '.main'),
    spoken: `The rules. ${screens.rules.idea}`,
  };
}

function prompt({is_paused: isPaused, is_held: isHeld}) {
  if (isPaused) return 'Your teacher has paused the game.';
  return isHeld
    ? 'A program is holding your seat. Pick a move to take it back.'
    : 'Pick your move.';
}

// These stay beside the buttons, since a choice may turn on them.
const sightsOf = ({sights}) =>
  sights &&
  h(
    'div.sights',
    sights.map(([words, value]) => h('p', `${words}: `, h('b', {'data-value': value}, value))),
  );

const stateOf = ({state}) =>
  state.map(([title, value, isShare]) =>
    h('p.state', `${title} now: `, h('b', level(value, isShare))),
  );

export function lastRound(last) {
  if (!last) return null;
  if (last.moved_by === 'stand-in')
    return h(
      'p.card.last',
      `A program played round ${last.round} for you. Its points are not yours.`,
    );
  const yours =
    last.moved_by === 'absent'
      ? `you had not picked, so ${last.yours} was picked for you`
      : `you picked ${last.yours}`;
  const [working, total] = last.working || [],
    points = total || number(last.reward);
  return h(
    'p.card.last',
    `In round ${last.round} ${yours}. `,
    `Your ${last.partners === 1 ? 'partner' : count(last.partners, 'partner')} picked ${last.theirs.join(', ')}. `,
    last.verdict && `${last.verdict} `,
    h(
      'span.working',
      working ? `${working[0].toUpperCase()}${working.slice(1)}: ` : 'You got ',
      h('b', `${points} ${points === '1' ? 'point' : 'points'}`),
    ),
  );
}
