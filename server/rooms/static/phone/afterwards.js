// After a game: a student's guesses, who the partners were, and which rule fits the student.
import {button, count, h, percent} from '../common/dom.js';

const ANSWERS = [
  ['A person', false],
  ['A learner', true],
];

export function afterwards(screens) {
  return screens.view.phase === 'guessing' ? guessing(screens) : revealed(screens);
}

const movesOf = suspect => h('p.hint', `Played ${suspect.moves.join(' ')}`);

function guessing(screens) {
  const {suspects, guesses: sent} = screens.view,
    guesses = sent || screens.guesses;
  const isDone = Boolean(sent) || !suspects.length;
  const pick = (place, guess) => {
    if (isDone) return;
    screens.guesses = Object.assign([...guesses], {[place]: guess});
    screens.draw();
  };
  const cards = suspects.map((suspect, place) =>
    h(
      'fieldset.card',
      h('legend', suspect.title),
      movesOf(suspect),
      h(
        'div.moves',
        ANSWERS.map(([text, guess]) =>
          button(text, () => pick(place, guess), '', {
            'aria-pressed': String(guesses[place] === guess),
          }),
        ),
      ),
    ),
  );
  const isReady = suspects.every((_, place) => typeof guesses[place] === 'boolean');
  const send = () => isReady && screens.tap('guess', {guesses});
  const text = isDone
    ? 'Wait for your teacher to reveal who was who.'
    : 'Was it a person, or a learning program?';
  return {
    title: 'The game is over',
    body: [screens.lastRound(), h('h2', text), cards],
    buttons:
      !isDone && button('Send my guesses', send, '.main', {'aria-disabled': String(!isReady)}),
    spoken: `The game is over. ${text}`,
  };
}

function revealed({view}) {
  const verdict = (suspect, place) =>
    view.guesses &&
    h(
      'b',
      view.guesses[place] === suspect.was_learner ? ' You were right.' : ' You guessed otherwise.',
    );
  const cards = view.suspects.map((suspect, place) =>
    h(
      'div.card.truth',
      h('h3', suspect.title),
      movesOf(suspect),
      h('p', suspect.truth, verdict(suspect, place)),
    ),
  );
  const fit = h('div.card.fit', fitOf(view.fit));
  return {
    title: 'Who was who',
    body: [cards, h('h2', 'Which rule fits your moves?'), fit],
    buttons: null,
    spoken: view.fit.rules
      ? 'Your partners are revealed, and the rule that fits you is ready.'
      : 'Your partners are revealed.',
  };
}

function fitOf({rules, why, moves, predicts, is_clear: isClear}) {
  if (!rules) return h('p', 'Working it out…');
  if (!rules.length) return h('p', why || 'No rule could be fitted to your moves.');
  const yours = count(moves, 'move');
  let sureness = `Your ${yours} cannot settle which rule it is.`;
  if (isClear) sureness = `One rule clearly fits your ${yours} best.`;
  if (!predicts) sureness = `No rule predicts your ${yours} well. These come closest.`;
  const likely = rules.filter((rule, place) => !place || rule.probability >= 0.02);
  return [
    h('p', h('b', sureness)),
    h(
      'ul.tally',
      likely.map(rule =>
        h(
          'li',
          {style: {'--share': percent(rule.probability)}},
          h('span', h('b', rule.name), ` ${rule.words}`),
          h('b', percent(Math.min(rule.probability, 0.99))),
        ),
      ),
    ),
    h(
      'p.hint',
      'Each is the chance that it is your rule, if you follow one of those that were compared. Only you see this.',
    ),
  ];
}
