<!-- The open lesson, one part at a time. -->
<template>
  <div class="lesson form">
    <h2>{{ lesson.title }}</h2>
    <h3 ref="heading" tabindex="-1">{{ part + 1 }} of {{ parts.length }}: {{ parts[part] }}</h3>
    <template v-if="part === 0">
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
      <button class="main" @click="app.send('go', {value: lesson.cycles})">
        Run to cycle {{ app.whole(lesson.cycles) }}
      </button>
      <ul>
        <li v-for="(text, i) in lesson.notice" :key="i">{{ text }}</li>
      </ul>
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
      <div v-if="lesson.variants" class="field">
        <span>Restart with</span>
        <div class="row wrap">
          <button v-for="(label, i) in lesson.cases" :key="i" @click="app.send('case', {value: i})">
            {{ label }}
          </button>
        </div>
      </div>
    </template>
    <template v-else-if="part === 2">
      <p>
        <b>{{ lesson.predict }}</b>
      </p>
      <p v-if="lesson.guess" class="muted">You predicted: {{ lesson.guess }}</p>
      <p>{{ lesson.answer }}</p>
      <button v-if="lesson.cases.length && !lesson.checked" class="main" @click="app.send('check')">
        Check it over {{ lesson.trials }} seeds
      </button>
      <table v-if="lesson.checked" class="checked">
        <caption>
          Means of
          {{
            lesson.trials
          }}
          runs, with 95% intervals
        </caption>
        <tr v-for="(row, i) in lesson.checked.rows" :key="i">
          <th>
            {{ row.label }}<br /><small class="muted">{{ row.measure }}</small>
          </th>
          <td>
            <b>{{ app.number(row.mean) }}</b
            ><br /><small class="muted"
              >{{ app.number(row.low) }} to {{ app.number(row.high) }}</small
            >
          </td>
        </tr>
      </table>
      <div v-if="doubts.length" class="verdicts doubted" role="status">
        <p v-for="(doubt, i) in doubts" :key="i">{{ doubt }}</p>
      </div>
      <p v-else-if="lesson.checked && lesson.cases.length > 1" class="verdicts" role="status">
        The runs bear out the lesson's order.
      </p>
    </template>
    <ul v-else>
      <li v-for="(text, i) in lesson.experiments" :key="i">{{ text }}</li>
    </ul>
    <div class="row wrap">
      <button v-if="part" @click="turn(part - 1)">Previous</button>
      <button v-if="part < parts.length - 1" @click="turn(part + 1)">
        Next: {{ parts[part + 1].toLowerCase() }}
      </button>
      <span class="grow"></span>
      <button @click="app.send('lesson')">Close lesson</button>
    </div>
  </div>
</template>
<script>
module.exports = {
  props: ['lesson'],
  inject: ['app'],
  watch: {
    part() {
      this.$refs.heading.focus({preventScroll: true});
    },
  },
  computed: {
    part() {
      return Math.min(this.lesson.part, this.parts.length - 1);
    },
    doubts() {
      return this.lesson.checked ? this.lesson.checked.doubts : [];
    },
    parts() {
      return ['Predict', 'Watch', 'The answer', 'Try'].slice(
        0,
        this.lesson.experiments.length ? 4 : 3,
      );
    },
  },
  methods: {
    turn(part, guess = this.lesson.guess) {
      this.app.send('part', {value: {part, guess}});
    },
  },
};
</script>
