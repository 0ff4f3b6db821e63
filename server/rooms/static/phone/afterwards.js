// After a game: a student's guesses, who the partners were, and which rule fits the student.
import {button, count, h, percent, recall, remember} from '../common/dom.js';
import {lastRound} from './playing.js';

const ANSWERS = [
  ['A person', false],
  ['A program', true],
];

export function afterwards(screens) {
  return screens.view.phase === 'guessing' ? guessing(screens) : revealed(screens);
}

function movesOf({moves, yours}) {
  const row = (who, each) =>
    h(
      'tr',
      h('th', {scope: 'row'}, who),
      each.map(move => h('td', move)),
    );
  const region = {tabindex: 0, role: 'region', 'aria-label': 'Moves, round by round'};
  return h('div.scrolls', region, h('table.history.dense', row('They', moves), row('You', yours)));
}

// Guesses are sent once all are made. Until then the browser keeps them, so a reload loses none.
function draftOf(screens) {
  const game = `${screens.me.token} ${screens.view.step}`;
  screens.draft ??= recall('guesses');
  if (screens.draft?.game !== game)
    screens.draft = {game, guesses: [...(screens.view.guesses || [])]};
  return screens.draft;
}

function guessing(screens) {
  const {suspects, guesses: stored, last} = screens.view,
    draft = draftOf(screens),
    {guesses} = draft;
  const firstMissing = () => suspects.findIndex((_, place) => typeof guesses[place] !== 'boolean');
  const send = () => screens.tap('guess', {guesses: [...guesses]});
  const pick = (place, guess) => {
    guesses[place] = guess;
    remember('guesses', draft);
    if (firstMissing() < 0) send();
    else screens.draw();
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
  const missing = firstMissing();
  const showMissing = () => {
    const card = screens.parts.body.querySelectorAll('fieldset')[missing];
    card.scrollIntoView({block: 'center'});
    card.querySelector('button').focus();
  };
  let status = h('p.status', 'Wait for your teacher to reveal who was who.');
  if (String(guesses) !== String(stored || [])) status = button('Send my guesses', send, '.main');
  if (missing >= 0) status = button(`Still to guess: ${suspects[missing].title}`, showMissing);
  if (screens.line().unanswered) status = h('p.status', 'Sending… They do not count yet.');
  const question = suspects.length ? 'Was it a person, or a computer program?' : '';
  return {
    title: 'The game is over',
    body: [lastRound(last), h('h2', question), cards],
    buttons: status,
    spoken: `The game is over. ${question}`,
    state: guesses,
  };
}

function revealed({view}) {
  return {
    title: 'Who was who',
    body: truthOf(view),
    buttons: null,
    spoken: view.fit.rules
      ? 'Your partners are revealed, and the rule that fits you is ready.'
      : 'Your partners are revealed.',
  };
}

function truthOf({suspects, guesses, fit}) {
  const verdict = ({was_learner: truth}, guess) => {
    if (truth === null) return ' So your guess was partly right.';
    return guess === truth ? ' You were right.' : ' You guessed otherwise.';
  };
  const cards = suspects.map((suspect, place) =>
    h(
      'div.card.truth',
      h('h3', suspect.title),
      movesOf(suspect),
      h('p', suspect.truth, guesses && h('b', verdict(suspect, guesses[place]))),
    ),
  );
  return [cards, h('h2', 'Which rule fits your moves?'), h('div.card.fit', fitOf(fit))];
}

// Each is folded away. One that is open in `place` stays so.
export function earlierGames(games, place) {
  const open = [...place.querySelectorAll('[open]')].map(each => each.dataset.title);
  return games.map(game =>
    h(
      'details.earlier',
      {'data-title': game.title, open: open.includes(game.title) && ''},
      h('summary', `Who was who in game ${game.title}`),
      h('div', truthOf(game)),
    ),
  );
}

function fitOf({rules, why, moves, predicts, is_clear: isClear}) {
  if (!rules) return h('p', 'Working it out…');
  if (!rules.length) return h('p', why || 'No rule could be fitted to your moves.');
  const yours = count(moves, 'move');
  let sureness = `Your ${yours} cannot settle which rule it is.`;
  if (isClear) sureness = `Of the rules compared, one comes closest to your ${yours}.`;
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
