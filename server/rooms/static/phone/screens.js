// What a student sees in a room: waiting, playing, voting, and the guesses afterwards.
import {button, byId, count, countdown, h, number, patch, say, tally} from '../common/dom.js';
import {afterwards} from './afterwards.js';
import {rulesOf} from '../common/rules.js';

const SETTLING = 700; // ms in which a new round takes no tap, since that was meant for the last
const clock = countdown();

export class Screens {
  constructor(line) {
    Object.assign(this, {line, view: null, notice: '', settledAt: 0, guesses: []});
    this.parts = {
      heading: h('div.heading'),
      body: h('div.body'),
      buttons: h('div.buttons'), // read out before the rules, though shown below them
      rules: h('section'),
    };
  }

  hear({view, notice}) {
    if (notice) {
      this.notice = notice;
      this.line().unanswered = null;
    }
    if (view) this.take(view);
    if (this.view && (view || notice)) this.draw();
  }

  take(view) {
    const before = this.view,
      tap = this.line().unanswered;
    if (!before) byId('main').replaceChildren(...Object.values(this.parts));
    if (before?.step !== view.step) Object.assign(this, {guesses: [], notice: ''});
    if (before && (before.round !== view.round || before.step !== view.step)) {
      this.settledAt = performance.now() + SETTLING;
      setTimeout(() => this.draw(), SETTLING + 20);
      scrollTo(0, 0); // to the result
      if (view.phase === 'playing' && navigator.userActivation?.hasBeenActive)
        navigator.vibrate?.(60);
    }
    const isAnswered = (view.chosen ?? view.guesses ?? null) !== null;
    if (tap && (isAnswered || tap.step !== view.step || tap.round !== view.round))
      this.line().unanswered = null;
    this.view = view;
    this.rules = view.rules || this.rules;
    clock.set(view.clock);
  }

  tap(command, details) {
    const {step, round} = this.view;
    this.notice = '';
    this.line().ask({do: command, step, round, ...details});
    this.draw();
  }

  draw() {
    const {view, parts} = this;
    const screen = {waiting: this.waiting, playing: this.playing, voting: this.voting}[view.phase];
    const {title, body, buttons, spoken} = screen ? screen.call(this) : afterwards(this);
    const score = 'score' in view ? h('span', 'Score ', h('b.score', number(view.score))) : '';
    byId('top').replaceChildren(h('b', view.name), score);
    patch(parts.heading, title, () => [h('h1', {tabindex: -1}, title), clock]);
    const state = [
      {...view, clock: null, rules: null},
      this.notice,
      this.guesses,
      this.line().unanswered,
    ];
    patch(parts.body, state, () => [
      Boolean(this.notice) && h('p.problem', {role: 'alert'}, this.notice),
      body,
    ]);
    patch(
      parts.rules,
      [view.phase, view.step],
      () => view.phase === 'playing' && [h('h2', this.rules.title), rulesOf(this.rules)],
    );
    patch(parts.buttons, [state, this.isSettling], () => buttons);
    if (this.drawn !== `${view.phase} ${view.step}`) parts.heading.firstChild.focus();
    this.drawn = `${view.phase} ${view.step}`;
    say(spoken);
  }

  get isSettling() {
    return performance.now() < this.settledAt;
  }

  // They stay focusable when they take no tap, so that a screen reader keeps its place.
  choices(labels, command, isClosed) {
    const sending = this.line().unanswered?.choice,
      chosen = this.view.chosen ?? sending;
    const isOff = isClosed || chosen !== undefined || this.isSettling;
    const states = n => ({'aria-disabled': String(isOff), 'aria-pressed': String(n === chosen)});
    return h(
      command === 'move' ? 'div.moves' : 'div.votes',
      {role: 'group', 'aria-label': 'Your choice', 'data-count': Math.min(labels.length, 5)},
      labels.map((label, choice) =>
        button(label, () => isOff || this.tap(command, {choice}), '.main', states(choice)),
      ),
    );
  }

  status(labels, otherwise) {
    if (this.view.chosen !== null)
      return `You picked ${labels[this.view.chosen]}. Waiting for the others.`;
    return this.line().unanswered ? 'Sending…' : otherwise;
  }

  waiting() {
    const text = this.view.is_late
      ? 'Every seat is taken. You get the first that comes free, or one in the next game.'
      : 'Wait for your teacher to start, and keep this page open.';
    const buttons = button(`Not ${this.view.name}?`, () => this.tap('leave'), '.quiet');
    return {title: 'You are in', body: h('p', text), buttons, spoken: `You are in. ${text}`};
  }

  playing() {
    const {view, rules} = this;
    const title = `Round ${view.round}${rules.rounds ? ` of ${rules.rounds}` : ''}`;
    const status = this.status(
      rules.buttons,
      view.is_paused ? 'Your teacher has paused the game.' : 'Pick your move.',
    );
    const buttons = [h('p.status', status), this.choices(rules.buttons, 'move', view.is_paused)];
    const last = this.lastRound(),
      news =
        view.chosen === null && last
          ? `${last.textContent} Your score is ${number(view.score)}.`
          : '';
    return {title, body: last, buttons, spoken: `${news} ${title}. ${status}`};
  }

  lastRound() {
    const last = this.view.last;
    if (!last) return null;
    const yours = last.was_absent
      ? `time ran out, so ${last.yours} was picked for you`
      : `you picked ${last.yours}`;
    const state = Object.entries(last.state).map(
      ([title, value]) => ` ${title} now: ${number(value)}.`,
    );
    return h(
      'p.card.last',
      `In round ${last.round} ${yours}. `,
      `Your ${last.partners === 1 ? 'partner' : count(last.partners, 'partner')} picked ${last.theirs.join(', ')}. `,
      h('b', `You got ${number(last.reward)}.`),
      state,
    );
  }

  voting() {
    const view = this.view,
      status = view.counts ? 'The vote is closed.' : this.status(view.choices, 'Pick one.');
    const body = [
      h('p', view.question),
      h('h2', view.predict),
      view.counts && tally(view.choices, view.counts, view.chosen),
      view.answer && h('p.card', view.answer),
    ];
    const buttons = [
      h('p.status', status),
      !view.counts && this.choices(view.choices, 'vote', false),
    ];
    return {title: view.title, body, buttons, spoken: view.answer || `${view.predict} ${status}`};
  }
}
