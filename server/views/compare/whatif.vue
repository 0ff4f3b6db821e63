<!-- The Compare page's What if: both futures, and who is affected. -->
<template>
  <main class="stack futures">
    <div class="row wrap">
      <dl-comparing tab="whatif" :has-what-if="true"></dl-comparing>
      <span class="grow"></span>
      <dl-colouring :picture="frame.stages[0]"></dl-colouring>
      <button @click="app.send('page', {name: 'dilemma'})">Back to the run</button>
    </div>
    <section class="card">
      <h2>{{ scene.question }}</h2>
      <p class="outcome">{{ outcome }}</p>
    </section>
    <dl-transport :frame="frame" :suggested="scene.suggested"></dl-transport>
    <section class="card scene">
      <dl-stages :stages="stages"></dl-stages>
    </section>
    <section class="card charts">
      <dl-chart
        v-for="(lines, title) in charts"
        :key="title"
        :title="title"
        :lines="lines"
        :start="frame.first"
      ></dl-chart>
    </section>
  </main>
</template>
<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  computed: {
    stages() {
      const {stages, marked} = this.frame,
        [actual, changed] = this.scene.layouts;
      return [
        {title: 'A: as it went', ink: 'inkA', layout: actual, picture: stages[0]},
        {title: 'B: with the change', ink: 'inkB', layout: changed, picture: stages[1]},
        {title: 'Who is affected', layout: changed, picture: marked},
      ];
    },
    charts() {
      const line = (name, label) => ({...this.app.lineOf(this.frame.charts, name), label});
      return {
        'Moves that differ, a cycle': [line('differing')],
        'Agents affected so far': [line('affected')],
        'Mean reward': [line('actual', 'A'), line('changed', 'B')],
      };
    },
    outcome() {
      const {whole, number} = this.app,
        {cycle, first, outcome} = this.frame,
        {parted_at, affected, reach, differing, gain} = outcome;
      if (cycle === first) return 'Both have the same past and the same luck. Press Play or Step.';
      const reward = `The mean reward changes by ${gain > 0 ? '+' : ''}${number(gain)} a cycle.`;
      if (parted_at === null && this.scene.is_a_move)
        return 'It made that move anyway, or sat out, so the two futures are the same.';
      if (parted_at === null) return `No move differs, up to cycle ${whole(cycle)}. ${reward}`;
      const far = reach ? `, up to ${reach} ${reach > 1 ? 'links' : 'link'} away` : '';
      return (
        `With the same luck, the futures part in cycle ${whole(parted_at)}. So far ` +
        `${whole(affected)} of ${whole(this.scene.layouts[0].size)} agents ` +
        `${affected > 1 ? 'have' : 'has'} moved differently${far}; in this cycle, ` +
        `${differing ? whole(differing) : 'none'}. ${reward}`
      );
    },
  },
};
</script>
