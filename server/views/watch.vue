<template>
  <main class="columns" :class="{teaching: scene.lesson}">
    <dl-sidebar :lesson="scene.lesson"><dl-setup :setup="scene.setup" /></dl-sidebar>
    <div class="centre">
      <dl-transport :frame="frame" :moves="['Cooperate (C)', 'Defect (D)']" :suggested="scene.lesson ? scene.lesson.cycles : 3000" />
      <section class="card grow scene">
        <div class="row">
          <p class="grow game"><b>{{ scene.game.title }}.</b> {{ scene.game.idea }}</p>
          <select aria-label="Colour by" :value="colouring" @change="colour">
            <option v-for="name in ['mode', 'action', 'reward', 'method']" :key="name" :value="name">Colour: {{ name }}</option>
          </select>
        </div>
        <dl-stage :layout="scene.layout" :picture="frame.stage" :selected="frame.selected" :neighbors="frame.agent.neighbors.all"
          :seat="frame.seat ? frame.seat.agent : -1" />
        <dl-legend :picture="frame.stage" />
      </section>
      <dl-timeline :frame="frame" />
      <section class="charts card">
        <dl-chart title="Mean reward" :lines="line('reward')" :guide="0" :note="note" />
        <dl-chart title="Playing C" :lines="line('cooperation')" share />
        <dl-chart title="In NR" :lines="line('nr_share')" share empty="These agents have no mode" />
      </section>
    </div>
    <dl-inspector :scene="scene" :frame="frame" />
  </main>
</template>
<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  data() { return {colouring: this.frame.stage.colouring}; },
  computed: { note() { return this.app.spanNote(this.frame.charts); } },
  methods: {
    line(name) { return [this.app.lineOf(this.frame.charts, name)]; },
    colour(event) { this.colouring = event.target.value; this.app.send('colour', {name: this.colouring}); },
  },
};
</script>
