<!-- The chance of each next move: the likeliest in words, and all of them in a bar. -->
<template>
  <div class="chances">
    <span>Next move: {{ words }}</span>
    <span class="bar"
      ><span
        v-for="{name, chance, colour} in moves"
        :key="name"
        :title="`${name} ${app.percent(chance)}`"
        :style="{width: 100 * chance + '%', background: colour}"
      ></span
    ></span>
  </div>
</template>
<script>
const MOST_NAMED = 4;

// What stands between a move's name and its chance, so that two numbers do not run together.
function joint(name) {
  if (name.endsWith('%')) return ' with chance';
  return /\d/.test(name) ? ' at' : '';
}

module.exports = {
  props: {names: Array, chances: Array, actions: Object},
  inject: ['app'],
  computed: {
    moves() {
      const {names, colours} = this.actions;
      return this.names.map((name, i) => ({
        name,
        chance: this.chances[i],
        colour: colours[names.indexOf(name)],
      }));
    },
    words() {
      const many = this.moves.length > MOST_NAMED,
        ranked = many ? [...this.moves].sort((a, b) => b.chance - a.chance) : this.moves,
        named = many ? ranked.slice(0, MOST_NAMED - 1) : ranked,
        rest = ranked.slice(named.length).reduce((sum, {chance}) => sum + chance, 0);
      return [...named, ...(many ? [{name: 'the others', chance: rest}] : [])]
        .map(({name, chance}) => `${name}${joint(name)} ${this.app.percent(chance)}`)
        .join(', ');
    },
  },
};
</script>
