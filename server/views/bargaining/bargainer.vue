<!-- The inspector of the Bargaining page. -->
<template>
  <aside class="inspector card" aria-label="Inspector">
    <div class="row">
      <h2 class="grow">Player {{ frame.selected + 1 }}</h2>
      <button @click="app.send('select', {value: 1 - frame.selected})">
        Show player {{ 2 - frame.selected }}
      </button>
    </div>
    <dl-tabs v-model="tab" :names="['Why', 'Table']"></dl-tabs>
    <div class="scroll">
      <template v-if="tab === 'Why'">
        <template v-if="player.why">
          <p class="reason">{{ player.why[0] }} {{ player.why[1] }}</p>
          <table class="history" aria-label="Its next choice">
            <tr>
              <th>If it next plays</th>
              <td>action 1</td>
              <td>action 2</td>
            </tr>
            <tr>
              <th>it expects the other's 1</th>
              <td v-for="(chance, i) in player.expects" :key="i">{{ app.percent(chance) }}</td>
            </tr>
            <tr>
              <th>and values that at <i>Q̄</i></th>
              <td v-for="(value, i) in player.values" :key="i">{{ app.number(value) }}</td>
            </tr>
          </table>
          <h3>Their convention</h3>
          <p class="convention">{{ convention.summary }}</p>
          <p v-for="each in convention.deviations" :key="each.player" class="hint">
            If player {{ each.player }} breaks it at {{ convention.first }}: <b>{{ each.moves }}</b
            >, then {{ each.returns ? 'back to it' : 'another cycle' }}. It
            {{ each.gain < 0 ? 'loses' : 'gains' }} {{ app.number(Math.abs(each.gain)) }}.
          </p>
        </template>
        <div v-else class="intro">
          <p>
            Two learners each pick action 1 or 2, again and again.
            <template v-if="!scene.absent"
              >They can agree on <b>A</b>, which player 1 prefers, or on <b>B</b>, which player 2
              prefers.</template
            >
          </p>
          <p>
            They cannot talk, but they remember the last few moves, so they can learn to answer each
            other.
          </p>
          <p>That takes many cycles: try <b>+10 million</b>.</p>
        </div>
        <div class="row">
          <button
            v-for="action in [0, 1]"
            :key="action"
            :aria-pressed="player.forced === action"
            @click="change('force', player.forced === action ? null : action)"
          >
            Force action {{ action + 1 }}
          </button>
        </div>
      </template>
      <template v-else>
        <p class="muted hint">
          Q of each joint move, after each history (oldest move first). Type in a cell to change it.
        </p>
        <small v-if="app.problem('q')" class="problem" role="alert">{{ app.problem('q') }}</small>
        <dl-heatmap
          :grid="player.grid"
          corner="Other plays"
          :titles="['It plays 1', 'It plays 2']"
          :labels="['1', '2']"
        ></dl-heatmap>
      </template>
    </div>
    <div v-if="!frame.seat" class="row foot"><dl-seat></dl-seat></div>
  </aside>
</template>
<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  data: () => ({tab: 'Why'}),
  computed: {
    player() {
      return this.frame.player;
    },
    convention() {
      return this.frame.convention;
    },
  },
  methods: {
    change(name, value) {
      this.app.send('intervene', {name, value});
    },
  },
};
</script>
