<template>
  <main class="stack">
    <div class="row wrap">
      <dl-comparing></dl-comparing>
      <span class="grow"></span>
      <button @click="app.send('same')">Make B the same as A</button>
      <dl-colouring :picture="colouring"></dl-colouring>
      <button @click="app.send('copy')">Start from the Watch page's settings</button>
      <dl-share :offered="downloads" :code="app.code" @close="app.code = null"></dl-share>
    </div>
    <div class="columns even">
      <aside
        v-for="(side, i) in scene.sides"
        :key="side.name"
        class="sidebar card"
        :class="'side' + side.name"
        :aria-label="'Setting ' + side.name"
      >
        <h2>
          {{ side.name }} <span class="muted">{{ i ? 'dashed' : 'solid' }} line</span>
        </h2>
        <div class="scroll">
          <p class="muted hint">A change restarts both, from one seed.</p>
          <dl-setup :setup="side.setup" :side="side.name"></dl-setup>
        </div>
      </aside>
      <div class="centre">
        <dl-transport :frame="frame" :suggested="scene.training"
          ><button class="main" @click="app.send('repeat')">Repeat 100 times</button></dl-transport
        >
        <section class="card grow scene">
          <dl-stages :stages="stages"></dl-stages>
        </section>
        <section class="card">
          <dl-tabs
            v-if="scene.repeats"
            class="views"
            :value="views[frame.charts]"
            :names="Object.values(views)"
            @input="showCharts($event)"
          ></dl-tabs>
          <p class="hint heading">
            <template v-if="repeats"
              ><b
                >Mean of {{ repeats.trials }} runs of {{ app.whole(repeats.cycles) }} cycles, from
                seed {{ scene.seed }}.</b
              >
              8 runs in 10 lie within the band. Below: the mean of the last
              {{ app.whole(repeats.window) }} cycles, with its 95% interval.</template
            >
            <template v-else
              ><b>One run of each, from seed {{ scene.seed }}.</b> Luck matters: repeat them before
              you conclude.</template
            >
          </p>
          <div class="charts">
            <dl-chart
              v-for="(column, place) in scene.charted"
              :key="place"
              :title="column.title"
              :measure="column.name"
              :place="place"
              :choices="scene.chart_choices"
              :lines="lines(column.name)"
              :share="column.is_share"
              :guides="column.guides"
            ></dl-chart>
          </div>
          <div v-if="repeats" class="ends">
            <p v-for="(column, place) in scene.charted" :key="place" class="hint">
              <span v-for="(side, i) in scene.sides" :key="i" :class="'ink' + side.name"
                >{{ side.name }}: {{ ending(i, column) }}</span
              >
            </p>
          </div>
        </section>
      </div>
    </div>
  </main>
</template>
<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  data: () => ({
    views: {run: 'This run', repeats: 'The repeats'},
  }),
  computed: {
    stages() {
      return this.scene.sides.map((side, i) => ({
        title: `${side.name}: ${this.caption(side)}`,
        ink: `ink${side.name}`,
        layout: side.layout,
        picture: this.frame.sides[i].stage,
      }));
    },
    repeats() {
      return this.frame.charts === 'repeats' ? this.scene.repeats : null;
    },
    // Either side's colourings are offered. A side that lacks the chosen one shows its usual.
    colouring() {
      const colourings = new Map(this.frame.sides.flatMap(side => side.stage.colourings));
      return {colouring: this.frame.colour, colourings: [...colourings]};
    },
    downloads() {
      return {
        'A-csv': 'Data of A (CSV)',
        'A-python': 'Python lines for A',
        'B-csv': 'Data of B (CSV)',
        'B-python': 'Python lines for B',
        ...(this.scene.repeats && {
          repeats: 'Each repeat (CSV)',
          'repeats-python': 'Python lines for the repeats',
        }),
      };
    },
  },
  methods: {
    showCharts(title) {
      const value = Object.keys(this.views).find(key => this.views[key] === title);
      this.app.send('part', {name: 'charts', value});
    },
    caption({game, methods, setup, rules}) {
      const [a, b] = this.scene.sides;
      return [a.game !== b.game && game, methods, setup.space.kind, ...rules]
        .filter(Boolean)
        .join(', ');
    },
    lines(name) {
      return this.scene.sides.map((side, i) => ({
        label: name in this.frame.sides[i].charts ? side.name : `${side.name}: does not apply`,
        ...(this.repeats
          ? this.band(this.repeats.sides[i][name])
          : this.app.lineOf(this.frame.sides[i].charts, name)),
      }));
    },
    band(packed = {}) {
      return Object.fromEntries(
        ['x', 'y', 'low', 'high'].map(part => [part, this.app.unpack(packed[part])]),
      );
    },
    ending(side, column) {
      const [mean, low, high] = (this.repeats.sides[side][column.name] || {end: [null]}).end,
        show = column.is_share ? this.app.percent : this.app.number;
      return mean === null ? 'does not apply' : `${show(mean)} (${show(low)} to ${show(high)})`;
    },
  },
};
</script>
