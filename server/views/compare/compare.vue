<!-- Two settings: what differs, the answer, and then either one run of each or the repeats. -->
<template>
  <main class="stack">
    <div class="row wrap">
      <dl-comparing></dl-comparing>
      <span class="grow"></span>
      <dl-colouring v-if="!repeats" :picture="colouring"></dl-colouring>
      <dl-share :offered="downloads" :code="app.code" @close="app.code = null"></dl-share>
    </div>
    <div class="comparison">
      <dl-differences :scene="scene"></dl-differences>
      <div class="evidence">
        <dl-finding :scene="scene" :cycle="frame.cycle"></dl-finding>
        <dl-tabs
          v-if="scene.repeats"
          :value="views[frame.charts]"
          :names="Object.values(views)"
          @input="showCharts($event)"
        ></dl-tabs>
        <template v-if="!repeats">
          <dl-transport :frame="frame" :suggested="scene.training"></dl-transport>
          <section ref="pictures" class="card scene">
            <dl-stages :stages="stages"></dl-stages>
          </section>
        </template>
        <section class="card charts measures" :class="{repeated: repeats}">
          <div v-for="(column, place) in scene.charted" :key="place">
            <dl-chart
              :title="column.title"
              :measure="column.name"
              :place="place"
              :choices="scene.chart_choices"
              :lines="lines(column.name)"
              :share="column.is_share"
              :guides="column.guides"
            ></dl-chart>
            <p v-if="repeats" class="endings">
              <span
                v-for="({mean, interval}, side) in endings(column)"
                :key="side"
                :class="'ink' + side"
                ><b>{{ side }}: {{ mean }}</b> {{ interval }}</span
              >
            </p>
          </div>
          <p v-if="repeats" class="muted hint">
            A line is the mean of all runs, and 8 runs in 10 lie within its band. The numbers are
            the means at the end, with their 95% intervals.
          </p>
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
    views: {repeats: 'The repeats', run: 'One run of each'},
  }),
  computed: {
    stages() {
      return this.scene.sides.map((side, i) => ({
        title: this.caption(i),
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
  watch: {
    'app.playing'(playing) {
      if (playing) this.revealPictures();
    },
    'frame.cycle'() {
      if (!this.app.playing) this.revealPictures();
    },
  },
  methods: {
    // On a phone they may lie below the screen when the button that moves them is pressed.
    revealPictures() {
      const {pictures} = this.$refs,
        bottom = each => each.getBoundingClientRect().bottom;
      if (pictures && bottom(pictures) > bottom(this.$el))
        pictures.scrollIntoView({block: 'nearest'});
    },
    showCharts(title) {
      const value = Object.keys(this.views).find(key => this.views[key] === title);
      this.app.playing = false; // or the next cycle would bring the run back
      this.app.send('part', {name: 'charts', value});
    },
    caption(i) {
      const {name} = this.scene.sides[i],
        [first] = this.scene.differences;
      if (!first) return name;
      const value = first.values[i],
        isNumber = !Number.isNaN(Number(value));
      return isNumber ? `${name}: ${first.label} ${value}` : `${name}: ${value}`;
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
    endings(column) {
      const [A, B] = this.repeats.sides.map(side => this.ending(side[column.name], column));
      return {A, B};
    },
    ending(series, {is_share}) {
      const values = series ? series.end.filter(value => value !== null) : [];
      if (!values.length) return {mean: 'does not apply'};
      const possible = value => (is_share ? Math.min(1, Math.max(0, value)) : value),
        [mean, low, high] = this.app.apart(values.map(possible), is_share);
      if (!low) return {mean};
      return {mean, interval: low === high ? 'in every run' : `(${low} to ${high})`};
    },
  },
};
</script>
