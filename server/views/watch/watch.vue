<template>
  <main
    class="columns watch"
    :class="{
      teaching: scene.lesson,
      many: !frame.stage.agents.length,
      'with-panels': 'panels' in frame,
    }"
  >
    <dl-sidebar :lesson="scene.lesson"><dl-setup :setup="scene.setup"></dl-setup></dl-sidebar>
    <dl-transport
      :frame="frame"
      :moves="frame.moves ? frame.moves.titles : []"
      :suggested="scene.lesson ? scene.lesson.cycles : scene.training"
    ></dl-transport>
    <section class="card scene">
      <div class="row naming">
        <p class="grow game" :title="scene.game.idea">
          <b>{{ scene.game.title }}.</b> <span class="idea">{{ scene.game.idea }}</span>
        </p>
        <dl-payoffs v-if="scene.payoffs" :payoffs="scene.payoffs"></dl-payoffs>
        <dl-colouring v-if="!hidden.includes('colour')" :picture="frame.stage"></dl-colouring>
      </div>
      <dl-stage
        :layout="scene.layout"
        :picture="frame.stage"
        :selected="frame.selected"
        :neighbors="frame.agent.neighbors.all"
        :shares="frame.agent.shares"
        :seat="frame.seat ? frame.seat.agent : -1"
        :brush="paints ? brush : null"
      >
        <dl-legend :picture="frame.stage"></dl-legend>
      </dl-stage>
      <dl-palette v-if="paints" :paints="scene.paints" @change="brush = $event"></dl-palette>
    </section>
    <section class="charts card">
      <dl-panels v-if="'panels' in frame" :pictures="frame.panels"></dl-panels>
      <dl-chart
        v-for="(column, place) in scene.charted"
        :key="place"
        :title="column.title"
        :measure="column.name"
        :place="place"
        :choices="scene.chart_choices"
        :lines="lines[place]"
        :unit="frame.trained ? 'Round' : 'Cycle'"
        :note="frame.charts_note"
        :share="column.is_share"
        :guide="column.is_share || column.guides.length ? null : 0"
        :stack="column.stack || null"
        :guides="column.guides"
        :among="among(column)"
        :meaning="column.meaning"
        :now="frame.charts_now[column.name]"
        :empty="column.among === 'modes' ? 'These agents use neither NR nor DR' : ''"
      ></dl-chart>
    </section>
    <dl-timeline
      :frame="frame"
      :actions="scene.actions"
      :method-colours="scene.method_colours"
    ></dl-timeline>
    <dl-inspector :scene="scene" :frame="frame" :hidden="hidden"></dl-inspector>
  </main>
</template>
<script>
const CHART_GAP = 70; // milliseconds between redrawings in fast play, which leaves time for the model

module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  data() {
    return {charts: this.frame.charts, chartedAt: 0, brush: null};
  },
  computed: {
    // The controls that an open lesson has no use for.
    hidden() {
      return this.scene.lesson?.hidden || [];
    },
    paints() {
      return this.scene.paints.length > 0 && !this.hidden.includes('paint');
    },
    lines() {
      return this.scene.charted.map(({lines, colours}) =>
        lines.map(([name, label], i) => ({
          ...this.app.lineOf(this.charts, name),
          label,
          colour: colours[i],
        })),
      );
    },
    allHaveModes() {
      return !this.app.unpack(this.frame.stage.table.modes, Uint16Array).includes(0);
    },
  },
  methods: {
    among({among}) {
      if (among === 'modes' && !this.allHaveModes) return 'those with a mode';
      if (among && this.scene.has_loners) return 'those who played';
      return among && `${this.app.whole(this.scene.layout.size)} agents`;
    },
  },
  watch: {
    frame({charts}) {
      if (this.app.playing && performance.now() < this.chartedAt + CHART_GAP) return;
      [this.charts, this.chartedAt] = [Object.freeze(charts), performance.now()];
    },
  },
};
</script>
