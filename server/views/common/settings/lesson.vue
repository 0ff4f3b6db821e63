<!-- The open lesson, one part at a time. -->
<template>
  <div class="lesson form">
    <h2>{{ lesson.title }}</h2>
    <template v-if="!isShown">
      <p class="paused" role="status">
        This run is not one of the lesson's own. Your place in the lesson is kept.
      </p>
      <button class="main" @click="app.send('case')">Back to the lesson's run</button>
    </template>
    <h3 v-if="isShown" ref="heading" tabindex="-1">
      {{ part + 1 }} of {{ parts.length }}: {{ parts[part] }}
    </h3>
    <template v-if="!isShown"></template>
    <template v-else-if="part === 0">
      <p>{{ lesson.question }}</p>
      <p>
        <b>{{ lesson.predict }}</b>
      </p>
      <button
        v-for="choice in lesson.choices"
        :key="choice"
        class="choice"
        :aria-pressed="lesson.guess === choice"
        @click="turn(1, choice)"
      >
        {{ choice }}
      </button>
    </template>
    <template v-else-if="part === 1">
      <div class="row">
        <button class="main grow" @click="app.send('go', {value: lesson.cycles})">
          Run to cycle {{ app.whole(lesson.cycles) }}
        </button>
        <button title="Restart with other luck" @click="app.send('set', {value: {seed: ''}})">
          New seed
        </button>
      </div>
      <ul>
        <li v-for="(text, i) in lesson.notice" :key="i">{{ text }}</li>
      </ul>
      <dl-cases :lesson="lesson"></dl-cases>
      <button v-if="lesson.force" @click="app.send('force')">{{ lesson.force }}</button>
      <table v-if="lesson.reply" class="reply">
        <tr>
          <th>Cycle</th>
          <th v-for="name in lesson.reply.agents" :key="name">Agent {{ name }}</th>
        </tr>
        <tr
          v-for="([cycle, ...moves], i) in lesson.reply.rows"
          :key="i"
          :class="{forced: i === lesson.reply.forced}"
        >
          <td>{{ app.whole(cycle) }}</td>
          <td v-for="(move, j) in moves" :key="j">
            {{ move }}<template v-if="i === lesson.reply.forced && !j"> (forced)</template>
          </td>
        </tr>
      </table>
    </template>
    <dl-answer v-else-if="part === 2" :lesson="lesson"></dl-answer>
    <template v-else>
      <ul>
        <li v-for="(text, i) in lesson.experiments" :key="i">{{ text }}</li>
      </ul>
      <dl-cases :lesson="lesson"></dl-cases>
    </template>
    <div v-if="isShown" class="row">
      <button v-if="part" @click="turn(part - 1)">Previous</button>
      <button v-if="part < parts.length - 1" class="grow" @click="turn(part + 1)">
        Next: {{ parts[part + 1].toLowerCase() }}
      </button>
    </div>
    <div class="row leaving">
      <label v-if="lesson.can_hide">
        <input
          type="checkbox"
          :checked="lesson.all_controls"
          @change="note({all_controls: $event.target.checked})"
        />
        Show all controls
      </label>
      <button @click="app.send('lesson')">Close lesson</button>
    </div>
  </div>
</template>
<script>
const PARTS = ['Predict', 'Watch', 'The answer', 'Try'];

module.exports = {
  props: ['lesson'],
  inject: ['app'],
  watch: {
    part() {
      this.$refs.heading?.focus();
    },
  },
  computed: {
    part() {
      return Math.min(this.lesson.part, this.parts.length - 1);
    },
    parts() {
      return this.lesson.experiments.length ? PARTS : PARTS.slice(0, -1);
    },
    // The things to try ask for other settings, so they stay beside any run.
    isShown() {
      return !this.lesson.paused || this.parts[this.part] === 'Try';
    },
  },
  methods: {
    turn(part, guess = this.lesson.guess) {
      this.note({part, guess});
    },
    note(changes) {
      const {part, guess, all_controls} = this.lesson;
      this.app.send('part', {value: {part, guess, all_controls, ...changes}});
    },
  },
};
</script>
