// One room on the projector: how to join and who is there, beside what is going on.
import {Refusal, ask, attempt} from './desk.js';
import {button, byId, countdown, h, patch, showOffline} from '../common/dom.js';
import {peopleOf} from './people.js';
import {PlanForm} from './plan.js';
import {Rehearsal} from './rehearsal.js';
import {activityOf, controlsOf, titleOf} from './stage.js';

const POLL = 400; // ms
const clock = countdown();

export class RoomPage {
  constructor(code, choices) {
    Object.assign(this, {code, path: `rooms/${code}`, doors: null, door: 0, asked: 0});
    this.wishes = {activity: null, names: false, plans: false, removes: false};
    this.form = new PlanForm(this, choices);
    const part = selector => h(selector);
    this.parts = {door: part('section.card.door'), people: part('section.card.people')};
    Object.assign(this.parts, {
      title: part('h1'),
      controls: part('div.controls'),
      shown: part('div.shown'),
    });
    const {door, people, title, controls, shown} = this.parts;
    this.stage = h('section.card.stage', h('div.heading', title, clock, controls), shown);
    this.layout = h('div.room', h('div.side', door, people), this.stage, this.form.element);
    this.rehearsal = new Rehearsal(this);
    byId('main').replaceChildren(h('div', this.layout, this.rehearsal.element));
    this.poll();
  }

  close() {
    this.asked = NaN;
    clearTimeout(this.timer);
  }

  async poll() {
    clearTimeout(this.timer);
    const turn = ++this.asked,
      {activity, names} = this.wishes;
    const query = [activity !== null && `activity=${activity}`, names && 'names'].filter(Boolean);
    try {
      const view = await ask(`${this.path}?${query.join('&')}`, null, 'GET', 4);
      if (!this.doors || turn % 25 === 0)
        this.doors = await ask(`${this.path}/doors`, null, 'GET', 4);
      if (turn === this.asked) this.draw(view);
    } catch (error) {
      const offline = 'The server cannot be reached. Trying again; the game and its clock wait.';
      if (turn !== this.asked) return;
      showOffline(error instanceof Refusal ? error.message : offline);
      clock.set(null);
    }
    if (turn === this.asked) this.timer = setTimeout(() => this.poll(), POLL);
  }

  wish(changes) {
    Object.assign(this.wishes, changes);
    this.poll();
  }

  send(command, details) {
    return ask(this.path, {do: command, step: this.view.step, ...details}).finally(() =>
      this.poll(),
    );
  }

  // A button's action. The second click of a double click is not for whatever has come since.
  steer(command, details, question) {
    return event =>
      event.detail < 2 &&
      (!question || confirm(question)) &&
      attempt(() => this.send(command, details));
  }

  draw(view) {
    if (this.view && this.view.step !== view.step)
      Object.assign(this.wishes, {activity: null, names: false, plans: false});
    const {parts, wishes} = this,
      {players, claims, clock: time, ...rest} = (this.view = view);
    const plans = view.is_open && !view.is_busy && (wishes.plans || !view.step);
    showOffline(view.trouble);
    this.layout.dataset.phase = plans ? 'planning' : view.is_busy ? 'playing' : 'over';
    this.stage.hidden = plans;
    this.form.show(plans, players.length);
    clock.set(view.is_over ? null : time);
    const ready = [view.is_open, view.is_locked, view.titles, view.activity, view.is_busy, plans];
    this.rehearsal.draw();
    patch(byId('tools'), [ready, this.rehearsal.isOn], () => this.tools(plans));
    patch(parts.door, [this.doors, this.door, ready, this.rehearsal.isOn], () => this.doorOf());
    patch(
      parts.people,
      [wishes.removes ? players.map(each => each.number) : players, claims, wishes.removes, plans],
      () => peopleOf(this, plans),
    );
    patch(parts.title, rest, () => titleOf(view));
    const phase = [view.activity, view.round, view.is_paused, view.is_over, view.is_revealed];
    patch(parts.controls, [ready, phase, view.turn, view.awaits_start, wishes], () =>
      controlsOf(this),
    );
    patch(parts.shown, [rest, wishes], () => activityOf(this));
  }

  tools(plans) {
    const {titles, activity, is_open: isOpen, is_locked: isLocked} = this.view;
    const onchange = ({target}) =>
      this.wish({activity: Number(target.value), names: false, plans: false});
    const options = titles.map((title, n) =>
      h('option', {value: n, selected: n === activity && !plans}, `${n + 1}. ${title}`),
    );
    return [
      titles.length > 1 - plans &&
        h(
          'select',
          {'aria-label': 'Game or vote to show', onchange},
          plans && h('option', {disabled: '', selected: ''}, 'Look back'),
          options,
        ),
      this.rehearsal.control(),
      isOpen &&
        button(isLocked ? 'Unlock the room' : 'Lock the room', this.steer('lock', {on: !isLocked})),
      isOpen
        ? button(
            'Close the room',
            this.steer('close', {}, 'Send all phones away? The games are kept.'),
          )
        : button('Reopen the room', this.steer('reopen'), '.main'),
    ];
  }

  doorOf() {
    const {doors, view} = this,
      door = doors[this.door] || doors[0];
    const code = h('p.code', {'aria-label': `Code ${[...this.code].join(' ')}`}, this.code);
    if (!view.is_open || view.is_locked)
      return [code, h('p', `This room is ${view.is_open ? 'locked' : 'closed'}.`)];
    if (!door && this.rehearsal.isOn) return [code, h('p', 'This is a rehearsal.')];
    if (!door)
      return [
        code,
        h(
          'p.problem',
          'Phones cannot reach this server. Connect to a network, and start it with: python start.py class',
        ),
        h('p', 'To try it out here, press Rehearse alone.'),
      ];
    const next = () => (this.door = (this.door + 1) % doors.length);
    return [
      h('img', {src: door.qr, alt: 'QR code for joining', 'data-link': door.link}),
      h('p.address', door.url.replace('http://', '')),
      code,
      doors.length > 1 && button('Try another address', next, '.quiet'),
    ];
  }
}
