// A rehearsal: simulated students in the room, and real phones in frames beside the projector.
import {button, h, recall, remember} from '../common/dom.js';

const MOST_PHONES = 2;

export class Rehearsal {
  constructor(room) {
    this.room = room;
    this.add = button('Add a second phone', () => this.showPhones(MOST_PHONES));
    this.element = h('div.phones', {hidden: ''}, this.add);
  }

  get isOn() {
    return this.room.view.players.some(each => each.is_simulated);
  }

  // A frame that is moved or made anew loads again, so the frames are only ever added.
  showPhones(wanted) {
    const frames = this.element.querySelectorAll('iframe');
    for (let number = frames.length + 1; number <= wanted; number++) {
      const src = `join?phone=${number}#${this.room.code}`;
      this.add.before(h('iframe', {src, title: `Phone ${number}`}));
    }
    if (!wanted) frames.forEach(frame => frame.remove());
    else remember(`phones-${this.room.code}`, wanted, ['sessionStorage']);
    this.element.hidden = !wanted;
    this.add.hidden = wanted === MOST_PHONES;
  }

  draw() {
    if (this.isOn === !this.element.hidden) return;
    this.showPhones(this.isOn ? recall(`phones-${this.room.code}`) || 1 : 0);
    this.element.parentNode.classList.toggle('rehearsing', this.isOn);
  }

  // It is offered only between games, when it cannot cost a real class anything.
  control() {
    const {is_open: isOpen, is_busy: isBusy} = this.room.view;
    if (!isOpen || (isBusy && !this.isOn)) return null;
    const text = this.isOn ? 'End the rehearsal' : 'Rehearse alone';
    return button(text, this.room.steer('rehearse', {on: !this.isOn}));
  }
}
