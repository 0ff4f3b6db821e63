// The student's page: getting into a room, and staying in it.
import {newToken} from '../../../shared_js/connection.js';
import {button, byId, h, recall, remember, showOffline} from '../common/dom.js';
import {Line} from './line.js';
import {Screens} from './screens.js';

const OFFLINE = 'No connection. Trying again; your seat is kept.';
let line = null;

// `me` is a room's code and password, and the secret token that stands for this student there.
function enter(me, name = null) {
  line?.close();
  keep(me);
  const screens = new Screens(() => line);
  const hear = message => {
    if (message.view) remember('room', me.code);
    if (!message.refused) return screens.hear(message);
    line.close();
    if (message.field === 'name') askForName(me, name !== null && message.refused, name);
    else if (message.field === 'left') askForName(keep({...me, token: newToken()}));
    else if (message.field === 'code') askForCode(me, message.refused);
    else
      showRefusal(message.field === 'removed' ? {...me, token: newToken()} : me, message.refused);
  };
  line = new Line({...me, name}, hear, isOn => showOffline(!isOn && OFFLINE));
}

function ask(title, label, attributes, problem, submit) {
  line?.close();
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
    ),
  );
  input.focus();
}

function askForCode(me, problem) {
  const attributes = {
    value: me?.code,
    maxlength: 12,
    autocapitalize: 'characters',
    spellcheck: 'false',
  };
  ask('Join a game', 'The code on the screen', attributes, problem, typed =>
    enter(identity(typed.replace(/\s/g, '').toUpperCase(), '')),
  );
}

function askForName(me, problem, name) {
  const label = 'A nickname, which the class will see';
  ask(`Room ${me.code}`, label, {value: name, maxlength: 24}, problem, typed => enter(me, typed));
}

function showRefusal(me, text) {
  const choices = [
    button('Try again', () => enter(me), '.main'),
    button('Join another room', () => askForCode()),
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
