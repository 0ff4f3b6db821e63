// Who is in a room: who is awaited, away or without a seat, and who asks to change phones.
import {button, count, h} from '../common/dom.js';

const chip = ({name, is_here: isHere}) =>
  h(isHere ? 'li.name' : 'li.name.away', h('bdi', name), !isHere && h('small', ' away'));

const listed = (heading, players) =>
  players.length > 0 && [h('h3', heading), h('ul.names', players.map(chip))];

export function peopleOf(room, isPlanning) {
  const {players, claims} = room.view,
    {removes} = room.wishes;
  return [
    claims.map(claim => claimOf(room, claim)),
    removes ? removing(room) : standing(players, isPlanning),
    players.length > 0 &&
      button(removes ? 'Done' : 'Remove a player', () => room.wish({removes: !removes}), '.quiet'),
  ];
}

function standing(players, isPlanning) {
  const taking = players.filter(each => each.owes !== null),
    owing = players.filter(each => each.owes),
    held = players.filter(each => each.is_held),
    unseated = players.filter(each => each.has_no_seat);
  if (isPlanning || taking.length + held.length + unseated.length === 0)
    return [h('h2', count(players.length, 'player')), h('ul.names', players.map(chip))];
  return [
    h('h2', `Waiting for ${owing.length} of ${taking.length}`),
    h('ul.names', owing.map(chip)),
    listed('Not playing, but their seats are kept', held),
    listed('Came late, and wait for a seat', unseated),
  ];
}

function removing(room) {
  const one = ({number, name}) =>
    h(
      'li',
      button(`${name} ×`, room.steer('remove', {number}, `Remove ${name}?`), '', {
        'aria-label': `Remove ${name}`,
      }),
    );
  return [
    h('h2', count(room.view.players.length, 'player')),
    h('ul.names', room.view.players.map(one)),
  ];
}

function claimOf(room, [number, name]) {
  return h(
    'div.claim',
    h('p', 'Is ', h('bdi', name), ' on a new phone that shows ', h('b', number), '?'),
    button('Yes, let them in', room.steer('allow_phone', {number}), '.main'),
    button('No', room.steer('allow_phone', {number, on: false}), '.quiet'),
  );
}
