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
        <p v-if="last" class="reason">
          <template v-if="last.state.length">
            It {{ frame.cycle > last.state.length ? 'remembered' : 'began as if it had seen' }}
            <dl-outcomes :scene="scene" :list="last.state"></dl-outcomes>.
          </template>
          It {{ causes[last.cause] }} <b>{{ own[last.action] }}</b
          >. Its partner played <b>{{ partners[last.other] }}</b
          >, which it had thought {{ app.percent(last.predicted) }} likely. Its reward was
          <b>{{ app.number(last.reward) }}</b
          >.
        </p>
        <p v-else class="muted">Press <b>Step</b> to see what it plays, and why.</p>
        <template v-if="frame.cycle">
          <h3>Its next move</h3>
          <p v-if="player.remembers.length" class="hint">
            It now remembers <dl-outcomes :scene="scene" :list="player.remembers"></dl-outcomes>.
          </p>
          <p v-for="(move, i) in own" :key="move" class="hint">
            <b>{{ move }}</b> is worth <b>{{ worths[i] }}</b
            >, as it expects {{ expected(player.expects[i]) }}.
          </p>
          <p class="muted hint">A move's worth (Q̄) counts its reward and those that follow.</p>
        </template>
        <h3>Force its next move</h3>
        <div class="row">
          <button
            v-for="(name, move) in own"
            :key="move"
            :aria-pressed="player.forced === move"
            @click="force(player.forced === move ? null : move)"
          >
            {{ name }}
          </button>
        </div>
      </template>
      <template v-else>
        <p class="muted hint">
          What it has learnt that each pair of moves is worth (Q). Each row is something that it may
          remember, oldest cycle first. Type in a cell to change it.
        </p>
        <small v-if="app.problem('q')" class="problem" role="alert">{{ app.problem('q') }}</small>
        <dl-heatmap
          :grid="player.grid"
          corner="Partner:"
          :titles="own.map(move => `It: ${move}`)"
          :labels="partners"
        ></dl-heatmap>
      </template>
    </div>
    <div v-if="offersSeat" class="row foot"><dl-seat></dl-seat></div>
  </aside>
</template>
<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  data: () => ({
    tab: 'Why',
    causes: {chosen: 'chose', explored: 'made a random move,', forced: 'was made to play'},
  }),
  computed: {
    player() {
      return this.frame.player;
    },
    last() {
      return this.player.last;
    },
    offersSeat() {
      const {hidden = []} = this.scene.lesson || {};
      return !this.frame.seat && !hidden.includes('seat');
    },
    worths() {
      return this.app.apart(this.player.values);
    },
    own() {
      return this.scene.move_names[this.frame.selected];
    },
    partners() {
      return this.scene.move_names[1 - this.frame.selected];
    },
  },
  methods: {
    // `chance` is that of the partner's first move.
    expected(chance) {
      const move = this.partners[chance >= 0.5 ? 0 : 1];
      return `its partner to play “${move}” (${this.app.percent(Math.max(chance, 1 - chance))})`;
    },
    force(value) {
      this.app.send('intervene', {name: 'force', value});
    },
  },
};
</script>
