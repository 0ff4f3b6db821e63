// The student's page: getting into a room, and staying in it.
import {newToken} from '../../../shared_js/connection.js';
import {button, byId, h, recall, remember, showOffline} from '../common/dom.js';
import {Line} from './line.js';
import {Screens} from './screens.js';

const OFFLINE = 'No connection. Trying again; your seat is kept.';
const RETRY = 2500; // ms, while a room is closed or the teacher has yet to answer
let line = null,
  retry = null;

// `me` is a room's code and password, and the secret token that stands for this student there.
// `known` is a refusal that is on the screen already.
function enter(me, hello = {}, known = null) {
  hangUp();
  keep(me);
  const screens = new Screens(me, () => line, leaveRoom);
  const hear = ({refused, field, ...message}) => {
    if (message.view) stayIn(me.code);
    if (!refused) return screens.hear(message);
    hangUp();
    if (refused !== known) answer(me, hello, field, refused);
    if (['closed', 'claim'].includes(field)) retry = setTimeout(enter, RETRY, me, hello, refused);
  };
  line = new Line({...me, ...hello}, hear, isOn => {
    showOffline(!isOn && OFFLINE);
    screens.setOnline(isOn);
  });
}

function hangUp() {
  clearTimeout(retry);
  line?.close();
}

function answer(me, {name}, field, text) {
  const asNew = () => keep({...me, token: newToken()});
  if (field === 'name') askForName(me, name !== undefined && text, name);
  else if (field === 'taken') askForName(me, text, name, true);
  else if (field === 'claim') showWaiting(me, text);
  else if (field === 'left') askForName(asNew());
  else if (field === 'code') askForCode(me.code, text);
  else if (field === 'closed') askForCode('', `Room ${me.code}: ${text}`);
  else showRefusal(field === 'removed' ? {...me, token: newToken()} : me, text);
}

// A reload returns to the room in the address, or else to the one that is remembered.
function stayIn(code) {
  if (code && recall('room') === code && location.hash === `#${code}`) return;
  remember('room', code);
  history.replaceState(null, '', code ? `#${code}` : location.pathname + location.search);
}

function leaveRoom(code) {
  hangUp();
  stayIn(null);
  askForCode(code);
}

function ask(title, label, attributes, problem, submit, others) {
  const described = {'aria-describedby': 'problem', 'aria-invalid': String(Boolean(problem))};
  const input = h('input', {required: '', autocomplete: 'off', ...described, ...attributes});
  const onsubmit = event => {
    event.preventDefault();
    submit(input.value);
  };
  show(
    h(
      'form',
      {onsubmit},
      h('h1', title),
      h('label', label, input),
      h('p.problem', {id: 'problem', role: 'alert'}, problem),
      h('button.main', 'Join'),
      others,
    ),
  );
  input.focus();
  input.select();
}

function askForCode(value, problem) {
  const attributes = {value, maxlength: 12, autocapitalize: 'characters', spellcheck: 'false'};
  ask('Join a game', 'The code on the screen', attributes, problem, typed =>
    enter(identity(typed.replace(/\s/g, '').toUpperCase(), '')),
  );
}

function askForName(me, problem, name, isTaken) {
  hangUp();
  const label = 'A nickname, which the class will see',
    claim = () => enter(me, {name, is_claim: true});
  const others = [
    isTaken && button(`I am ${name}, on a new phone`, claim),
    button('Join another room', () => leaveRoom(), '.quiet'),
  ];
  const join = typed => enter(me, {name: typed});
  ask(`Room ${me.code}`, label, {value: name, maxlength: 24}, problem, join, others);
}

function showWaiting(me, text) {
  const cancel = button('Choose another nickname', () => askForName(me));
  show(h('h1', 'Ask your teacher'), h('p.card', {role: 'status'}, text), cancel);
}

function showRefusal(me, text) {
  const choices = [
    button('Try again', () => enter(me), '.main'),
    button('Join another room', () => leaveRoom()),
  ];
  show(h('h1', `Room ${me.code}`), h('p.problem', {role: 'alert'}, text), ...choices);
}

function show(...elements) {
  byId('top').replaceChildren();
  byId('main').replaceChildren(...elements);
}

// One for each room, so that a wrong code or another room's link loses no seat.
function identity(code, password) {
  const known = recall(`student-${code}`) || {code, password, token: newToken()};
  return {...known, password: password || known.password};
}

function keep(me) {
  remember(`student-${me.code}`, me);
  return me;
}

function start() {
  const [code, password] = location.hash.slice(1, 40).split('.');
  if (code) enter(identity(code.toUpperCase(), password || ''));
  else if (recall('room')) enter(identity(recall('room'), ''));
  else askForCode();
}

window.addEventListener('hashchange', start);
start();
