<!-- Asks a What if: a past cycle, and one thing that might have been otherwise. -->
<template>
  <form class="form question" @submit.prevent="ask">
    <label class="field inline">
      <span>In cycle</span>
      <input :value="cycle === null ? frame.cycle : cycle" @input="cycle = $event.target.value" />
    </label>
    <label class="field">
      <span>What was otherwise</span>
      <select v-model="place" @change="value = null">
        <optgroup v-for="group in groups" :key="group" :label="group">
          <option v-for="each in under(group)" :key="each.key" :value="each.key">
            {{ each.title }}
          </option>
        </optgroup>
      </select>
    </label>
    <label class="field inline">
      <span
        >It was instead <small class="muted">{{ chosen.range }}</small></span
      >
      <select v-if="chosen.options" :value="answer" @change="value = $event.target.value">
        <option v-for="[key, text] in chosen.options" :key="key" :value="key">{{ text }}</option>
      </select>
      <input v-else :value="answer" @input="value = $event.target.value" />
    </label>
    <small v-if="problem" class="problem" role="alert">{{ problem }}</small>
    <button class="main">Compare both futures</button>
  </form>
</template>
<script>
const ANSWERS = [
  ['true', 'Yes'],
  ['false', 'No'],
];

module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  data: () => ({cycle: null, place: 'This agent force', value: null}), // null until it is typed
  computed: {
    choices() {
      const {agent, selected} = this.frame,
        {methods, game_fields} = this.scene;
      const move = {name: 'force', title: 'Its move', value: ''},
        method = {name: 'method', title: 'Its method', options: methods};
      move.options = [['', 'Not what it played'], ...agent.actions.map(name => [name, name])];
      method.value = methods.map(([name]) => name).find(name => name !== agent.plays);
      const of = (group, who, fields, prefix = '') =>
        fields.map(field => ({
          ...field,
          options: field.flag ? ANSWERS : field.options,
          key: `${group} ${field.name}`,
          what: prefix + field.name,
          title: field.title + (who === null ? ', for all' : ''),
          group,
          who,
        }));
      return [
        ...of('This agent', selected, [move, method, ...agent.parameters, ...agent.shared]),
        ...of('All agents', null, agent.shared),
        ...of('The game', null, game_fields, 'game.'),
      ];
    },
    groups() {
      return [...new Set(this.choices.map(each => each.group))];
    },
    chosen() {
      return this.choices.find(each => each.key === this.place) || this.choices[0];
    },
    answer() {
      return this.value === null ? this.chosen.value : this.value;
    },
    problem() {
      return this.app.problem('what-if');
    },
  },
  watch: {
    'frame.cycle'() {
      this.cycle = null;
    },
    'frame.selected'() {
      [this.place, this.value] = [this.chosen.key, null];
    },
  },
  methods: {
    under(group) {
      return this.choices.filter(each => each.group === group);
    },
    ask() {
      const {what, who: agent} = this.chosen,
        cycle = this.cycle === null ? this.frame.cycle : this.cycle;
      this.app.send('what_if', {value: {cycle, what, value: this.answer, agent}});
    },
  },
};
</script>
