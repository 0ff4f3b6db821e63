// What a student sees in a room. This file has the frame, the taps, waiting and voting.
import {button, byId, countdown, h, number, patch, say, tally} from '../common/dom.js';
import {afterwards, earlierGames} from './afterwards.js';
import {proseOf, tableOf} from '../common/rules.js';
import {isReading, playing} from './playing.js';

const SETTLING = 700; // ms in which a new round takes no tap, since that was meant for the last
const LEAVING = 'Leave this game, to type the code of another room?';
const clock = countdown();

export class Screens {
  // `line` gives the connection, and `leave` turns to the form for another room's code.
  constructor(me, line, leave) {
    Object.assign(this, {me, line, leave, view: null, notice: '', isSettling: false});
    this.top = h('span');
    this.parts = {
      heading: h('div.heading'),
      body: h('div.body'),
      buttons: h('div.buttons'), // read out before the rules, though shown below them
      rules: h('section'),
      earlier: h('section'),
    };
  }

  // Without the server, nobody knows how much time is left.
  setOnline(isOnline) {
    if (!isOnline) clock.set(null);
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
    if (!before) this.open();
    if (before?.step !== view.step) Object.assign(this, {hasReadRules: false, notice: ''});
    if (before && ['step', 'round', 'turn'].some(name => before[name] !== view[name])) {
      this.settle();
      const isDue = view.phase === 'playing' && view.is_your_turn !== false;
      if (isDue && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(60);
    }
    if (tap && (isAnswered(tap, view) || tap.step !== view.step || tap.round !== view.round))
      this.line().unanswered = null;
    this.view = view;
    this.rules = view.rules || this.rules;
    clock.set(view.clock);
  }

  open() {
    const leave = () =>
      (this.view.phase !== 'playing' || confirm(LEAVING)) && this.leave(this.me.code);
    byId('top').replaceChildren(this.top, button('Another room', leave, '.quiet'));
    byId('main').replaceChildren(...Object.values(this.parts));
  }

  // Takes no tap for a moment. Whoever calls it draws.
  settle() {
    this.isSettling = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.isSettling = false;
      this.draw();
    }, SETTLING);
    scrollTo(0, 0); // to the result
  }

  tap(command, details) {
    const {step, round} = this.view;
    this.notice = '';
    this.line().ask({do: command, step, round, ...details});
    this.draw();
  }

  draw() {
    const {view, parts} = this;
    if (!parts.body.isConnected) return; // The student has left for another room.
    const screen = {waiting, playing, voting}[view.phase] || afterwards;
    const {title, body, buttons, spoken, state} = screen(this);
    const score = 'score' in view && [' · Score ', h('b.score', number(view.score))];
    patch(this.top, [view.name, view.score], () => [h('b', view.name), score]);
    patch(parts.heading, title, () => [h('h1', {tabindex: -1}, title), clock]);
    const shown = [
      {...view, clock: null, rules: null},
      title,
      state,
      this.notice,
      this.line().unanswered,
    ];
    patch(parts.body, shown, () => [
      Boolean(this.notice) && h('p.problem', {role: 'alert'}, this.notice),
      body,
    ]);
    patch(parts.buttons, [shown, this.isSettling], () => buttons);
    this.drawBelow();
    if (this.drawn !== `${view.phase} ${view.step}`) parts.heading.firstChild.focus();
    this.drawn = `${view.phase} ${view.step}`;
    say(spoken);
  }

  drawBelow() {
    const {view, parts} = this,
      rules = {...this.rules, ...view.table};
    const prose = () => [h('h2', rules.title), proseOf(rules)];
    // Once the rules have been read, the table is what a choice needs, unless it is made in turns.
    const inOrder = () =>
      isReading(this) || rules.first_move_is
        ? [prose(), tableOf(rules)]
        : [tableOf(rules), prose()];
    const shown = [view.phase, view.step, rules.role, view.table, isReading(this)];
    patch(parts.rules, shown, () => view.phase === 'playing' && inOrder());
    patch(parts.earlier, view.earlier, () => earlierGames(view.earlier || [], parts.earlier));
  }

  // They stay focusable when they take no tap, so that a screen reader keeps its place.
  choices(labels, command, isClosed) {
    const {chosen} = this.view,
      sending = this.line().unanswered?.choice;
    const isOff = isClosed || (chosen ?? sending) !== undefined || this.isSettling;
    const states = n => ({'aria-disabled': String(isOff), 'aria-pressed': String(n === chosen)});
    const kind = n => (n === sending ? '.main.sending' : '.main');
    return h(
      command === 'move' ? 'div.moves' : 'div.votes',
      {role: 'group', 'aria-label': 'Your choice', 'data-count': Math.min(labels.length, 5)},
      labels.map((label, choice) =>
        button(label, () => isOff || this.tap(command, {choice}), kind(choice), states(choice)),
      ),
    );
  }

  status(labels, otherwise) {
    if (this.view.chosen !== null)
      return `You picked ${labels[this.view.chosen]}. Waiting for the others.`;
    return this.line().unanswered ? 'Sending… It does not count yet.' : otherwise;
  }
}

function isAnswered(tap, view) {
  if (tap.do === 'return') return !view.is_held;
  return tap.guesses
    ? String(tap.guesses) === String(view.guesses)
    : (view.chosen ?? null) !== null;
}

function waiting(screens) {
  const {is_late: isLate, name} = screens.view;
  const text = isLate
    ? 'Every seat is taken. You get the first that comes free, or one in the next game.'
    : 'Wait for your teacher to start, and keep this page open.';
  const buttons = button(`Not ${name}?`, () => screens.tap('leave'), '.quiet');
  return {title: 'You are in', body: h('p', text), buttons, spoken: `You are in. ${text}`};
}

function voting(screens) {
  const {view} = screens,
    status = view.counts ? 'The vote is closed.' : screens.status(view.choices, 'Pick one.');
  const body = [
    h('p', view.question),
    h('h2', view.predict),
    view.counts && tally(view.choices, view.counts, view.chosen),
    view.answer && h('p.card', view.answer),
  ];
  const buttons = [
    h('p.status', status),
    !view.counts && screens.choices(view.choices, 'vote', false),
  ];
  return {title: view.title, body, buttons, spoken: view.answer || `${view.predict} ${status}`};
}
