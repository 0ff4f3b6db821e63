<!-- Asks a What if: a cycle of the run, and one thing that might have been otherwise.
     It starts from the last question asked, so that this is easy to vary. -->
<template>
  <form class="form question" @submit.prevent="ask">
    <label class="field">
      <span>Change</span>
      <select :value="chosen.key" @change="[key, value] = [$event.target.value, null]">
        <option v-for="each in choices" :key="each.key" :value="each.key">{{ each.words }}</option>
      </select>
    </label>
    <label class="field">
      <span
        >To <small v-if="chosen.range">({{ chosen.range }})</small></span
      >
      <select v-if="chosen.options" :value="answer" @change="value = $event.target.value">
        <option v-for="[name, text] in chosen.options" :key="name" :value="name">{{ text }}</option>
      </select>
      <input v-else :value="answer" @input="value = $event.target.value" />
    </label>
    <label class="field inline">
      <span>{{ chosen.what === 'force' ? 'In' : 'From' }} cycle (up to {{ app.whole(last) }})</span>
      <input v-model="cycle" />
    </label>
    <small v-if="problem" class="problem" role="alert">{{ problem }}</small>
    <button class="main">Compare both futures</button>
  </form>
</template>
<script>
import {choicesFor, keyOf} from '../../../shared_js/questions.js';

module.exports = {
  props: ['scene', 'agent', 'selected', 'present', 'last'],
  inject: ['app'],
  data() {
    const {asked} = this.scene,
      cycle = Math.max(1, this.present);
    if (!asked) return {cycle, key: 'one force', value: null}; // null until it is typed
    const isInRun = asked.cycle <= this.last;
    return {cycle: isInRun ? asked.cycle : cycle, key: keyOf(asked), value: asked.value};
  },
  computed: {
    choices() {
      return choicesFor(this.agent, this.selected, this.scene);
    },
    chosen() {
      return this.choices.find(each => each.key === this.key) || this.choices[0];
    },
    // A value that suited another agent or game may not be on offer here.
    answer() {
      const {key, options, value: usual} = this.chosen,
        isOffered = !options || options.some(([name]) => name === this.value);
      return key === this.key && this.value !== null && isOffered ? this.value : usual;
    },
    problem() {
      return this.app.problem('what-if');
    },
  },
  watch: {
    present(cycle) {
      this.cycle = Math.max(1, cycle);
    },
  },
  methods: {
    ask() {
      const {what, who: agent, title} = this.chosen,
        value = {cycle: this.cycle, what, value: this.answer, agent};
      this.app.send('what_if', {value, label: title});
    },
  },
};
</script>
