// The teacher's page: the list of rooms, or one room if the address names it.
import {ask, attempt, key, wordsFor} from './desk.js';
import {button, byId, count, h, showOffline} from '../common/dom.js';
import {RoomPage} from './room.js';

let room = null;

function header() {
  return [
    h('a.brand', {href: './'}, 'Dilemmas'),
    h('a', {href: '#'}, 'All rooms'),
    h('div.tools', {id: 'tools'}),
  ];
}

function withoutKey() {
  return h(
    'section.card.narrow',
    h('h1', 'Class games'),
    h('p', h('b', 'Students: '), h('a', {href: 'join'}, 'join a game'), '.'),
    h(
      'p',
      h('b', 'Teachers: '),
      "open the teacher's link that Dilemmas printed when it started. This browser then remembers it.",
    ),
  );
}

function rowOf(each) {
  const remove = () =>
    confirm(`Delete the room ${each.code}, with all its games? This cannot be undone.`) &&
    attempt(() => ask(`rooms/${each.code}`, null, 'DELETE').then(show));
  return h(
    'tr',
    h('th', h('a', {href: `#${each.code}`}, each.code)),
    h(
      'td',
      new Date(1000 * each.created).toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'}),
    ),
    h('td', count(each.joined, 'player')),
    h('td', count(each.game, 'game')),
    h('td', each.is_open ? 'open' : 'closed'),
    h('td', button('Delete', remove, '', {'aria-label': `Delete ${each.code}`})),
  );
}

function listOf(rooms) {
  const create = ({target}) =>
    attempt(async () => {
      target.disabled = true;
      location.hash = await ask('rooms', {}).finally(() => (target.disabled = false));
    });
  return h(
    'section.card.narrow',
    h('h1', 'Class games'),
    h(
      'p',
      'Students play on their phones, with learners hidden among them, and then see how they compare with the models.',
    ),
    button('Open a room', create, '.main'),
    rooms.length > 0 && [
      h('h2', 'Your rooms'),
      h('div.scrolls', h('table.rooms', rooms.map(rowOf))),
    ],
  );
}

async function show() {
  const code = location.hash.slice(1);
  if (code.includes('key=')) return location.reload(); // which takes it out of the address
  room = room?.close();
  showOffline(null);
  byId('top').replaceChildren(...header());
  try {
    const rooms = key && (await ask('rooms'));
    if (code !== location.hash.slice(1) || room) return;
    if (rooms && rooms.some(each => each.code === code))
      room = new RoomPage(code, await ask('choices'));
    else byId('main').replaceChildren(rooms ? listOf(rooms) : withoutKey());
  } catch (error) {
    byId('main').replaceChildren(error.lacksKey ? withoutKey() : h('p.problem', wordsFor(error)));
    if (!error.lacksKey) setTimeout(show, 2000);
  }
}

window.addEventListener('hashchange', show);
show();
