// What a What if can change. Each choice is a form field, with `what` and `who` for the server.

const ANSWERS = [
  ['true', 'Yes'],
  ['false', 'No'],
];

// A field's title, as it reads after "the game's".
function asNoun(title) {
  return (title.charAt(0).toLowerCase() + title.slice(1)).replace(/^the /, '');
}

export function choicesFor(agent, index, {methods, game_fields}) {
  const moves = [['', 'Not what it played'], ...agent.actions.map(name => [name, name])],
    otherMethod = methods.map(([name]) => name).find(name => name !== agent.plays);
  const move = {name: 'force', title: 'Move', options: moves, value: ''},
    method = {name: 'method', title: 'Method', options: methods, value: otherMethod};
  const of = (owner, who, fields, prefix = '') =>
    fields.map(field => ({
      ...field,
      options: field.flag ? ANSWERS : field.options,
      key: keyOf({what: prefix + field.name, agent: who}),
      what: prefix + field.name,
      words: `${owner}'s ${asNoun(field.title)}`,
      who,
    }));
  return [
    ...of(`agent ${agent.name}`, index, [
      move,
      method,
      ...agent.traits,
      ...agent.parameters,
      ...agent.shared,
    ]),
    ...of('every agent', null, agent.shared),
    ...of('the game', null, game_fields, 'game.'),
  ];
}

// The same for any one agent, so that a choice outlasts the selection of another.
export function keyOf({what, agent}) {
  return `${agent === null ? 'all' : 'one'} ${what}`;
}
