// During a game: the rules, the choice with what it would bring, and the last round's arithmetic.
import {button, count, h, level, number} from '../common/dom.js';
import {firstMoveOf, outOfTurn} from './turns.js';

export const isReading = ({view, hasReadRules}) =>
  !view.played && view.chosen === null && !hasReadRules;

export function playing(screens) {
  const {view, rules} = screens;
  if (isReading(screens)) return reading(screens);
  const title = `Round ${view.round}${rules.rounds ? ` of ${rules.rounds}` : ''}`;
  const last = lastRound(view.last),
    swap = view.last?.is_swap && `The roles have swapped. You are now the ${roleOf(rules)}.`,
    above = [last, swap && h('p.card.swap', swap), stateOf(view)];
  if (view.is_your_turn === false) return outOfTurn(screens, title, above);
  const status = screens.status(rules.buttons, prompt(view, rules));
  const labels = rules.buttons.map((label, move) => [
    label,
    view.stakes && h('small', [...new Set(view.stakes.ranges[move].map(number))].join(' to ')),
  ]);
  const buttons = [
    sightsOf(view),
    view.first_move && h('p.first-move', firstMoveOf(view, rules)),
    h('p.status', status),
    screens.choices(labels, 'move', view.is_paused),
    view.stakes && h('p.hint', view.stakes.caption),
  ];
  const isNew = view.chosen === null && last && !view.first_move,
    news = isNew ? `${last.textContent} Your score is ${number(view.score)}. ${swap || ''}` : '';
  const offer = view.first_move ? `${firstMoveOf(view, rules)} ` : '';
  const seen = (view.sights || []).map(([words, value]) => `${words}: ${value}. `).join('');
  return {
    title,
    body: above,
    buttons,
    spoken: `${news} ${title}. ${seen}${offer}${status}`,
  };
}

function reading(screens) {
  const {view, rules} = screens;
  const begin = () => {
    screens.hasReadRules = true;
    screens.settle();
    screens.draw();
  };
  return {
    title: 'The rules',
    body: [view.first_move && h('p.first-move', firstMoveOf(view, rules)), stateOf(view)],
    buttons: button('I have read the rules', begin, '.main'),
    spoken: `The rules. ${rules.idea}`,
  };
}

const roleOf = ({roles, role}) => roles[role];

function prompt({is_paused: isPaused, is_held: isHeld, turn}, rules) {
  if (isPaused) return 'Your teacher has paused the game.';
  if (isHeld) return 'A program is holding your seat. Pick a move to take it back.';
  if (turn === undefined) return 'Pick your move.';
  return `You are the ${roleOf(rules)}. Pick your ${turn ? 'answer' : 'move'}.`;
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
  const partners = last.partners === 1 ? 'partner' : count(last.partners, 'partner'),
    theirs = `${partners} picked ${last.theirs.join(', ')}`;
  return h(
    'p.card.last',
    last.answered
      ? `In round ${last.round} your ${theirs}, and ${yours}. `
      : `In round ${last.round} ${yours}. Your ${theirs}. `,
    last.verdict && `${last.verdict} `,
    h(
      'span.working',
      working ? `${working[0].toUpperCase()}${working.slice(1)}: ` : 'You got ',
      h('b', `${points} ${points === '1' ? 'point' : 'points'}`),
    ),
  );
}
