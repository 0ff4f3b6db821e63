<!-- The Compare page's What if: the question, both futures, and who is affected. -->
<template>
  <main class="stack futures">
    <div class="row wrap">
      <dl-comparing></dl-comparing>
      <span class="grow"></span>
      <dl-colouring :picture="frame.stages[0]"></dl-colouring>
      <button @click="app.send('page', {name: 'dilemma'})">Back to the run</button>
    </div>
    <div class="columns">
      <aside class="sidebar card" aria-label="Question">
        <h2>Ask another</h2>
        <div class="scroll">
          <dl-question
            :key="JSON.stringify(scene.asked)"
            :scene="scene"
            :agent="scene.agent"
            :selected="scene.selected"
            :present="scene.asked.cycle"
            :last="scene.last"
          ></dl-question>
          <p class="muted hint">
            The run is played twice with the same luck, so every difference between A and B comes
            from your change. The run on Watch stays as it is.
          </p>
        </div>
      </aside>
      <div class="centre">
        <dl-transport :frame="frame" :suggested="scene.suggested"></dl-transport>
        <section class="card answer">
          <h2>What if {{ change }}?</h2>
          <p class="outcome">{{ outcome }}</p>
        </section>
        <section class="card charts">
          <dl-chart
            v-for="chart in charts"
            :key="chart.title"
            v-bind="chart"
            :start="frame.first"
          ></dl-chart>
        </section>
        <section class="card scene">
          <dl-stages :stages="stages"></dl-stages>
        </section>
      </div>
    </div>
  </main>
</template>
<script>
import {choicesFor, keyOf} from '../../shared_js/questions.js';

module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  watch: {
    // On a small screen the answer lies far above the form.
    change() {
      this.$el.scrollTo(0, 0);
    },
  },
  computed: {
    stages() {
      const {stages, marked} = this.frame,
        [actual, changed] = this.scene.layouts;
      return [
        {title: 'A: without the change', ink: 'inkA', layout: actual, picture: stages[0]},
        {title: 'B: with the change', ink: 'inkB', layout: changed, picture: stages[1]},
        {title: 'Who moves differently', layout: changed, picture: marked},
      ];
    },
    charts() {
      const line = (name, label) => ({...this.app.lineOf(this.frame.charts, name), label});
      const {differing, affected} = this.frame.outcome;
      return [
        {
          title: 'Moves that differ',
          meaning: 'between A and B, in a cycle',
          now: differing,
          lines: [line('differing')],
        },
        {
          title: 'Agents affected',
          meaning: 'that have ever moved differently',
          now: affected,
          lines: [line('affected')],
        },
        {title: 'Mean reward', lines: [line('actual', 'A'), line('changed', 'B')]},
      ];
    },
    change() {
      const {move, asked, agent, selected} = this.scene;
      if (move) return move;
      const choices = choicesFor(agent, selected, this.scene),
        {words} = choices.find(each => each.key === keyOf(asked)) || {words: asked.what},
        value = {true: 'on', false: 'off'}[asked.value] || asked.value;
      return `${words} had been ${value} from cycle ${this.app.whole(asked.cycle)}`;
    },
    outcome() {
      const {cycle, first, outcome} = this.frame;
      if (cycle === first) return 'Up to here, A and B are the same run. Press Play or Step.';
      if (outcome.parted_at === null && this.scene.move)
        return 'It made that move anyway, or sat out, so A and B are the same.';
      return `${this.moves} ${this.rewards}`;
    },
    moves() {
      const {whole} = this.app,
        {parted_at, affected, reach, differing} = this.frame.outcome,
        upTo = `By cycle ${whole(this.frame.cycle)}`;
      if (parted_at === null) return `${upTo}, no agent has moved differently.`;
      const far = reach > 1 ? `, some of them ${reach} links away` : '';
      const now = differing
        ? `${whole(differing)} ${differing > 1 ? 'differ' : 'differs'} in this cycle`
        : 'in this cycle all move alike';
      return (
        `A and B part in cycle ${whole(parted_at)}. ${upTo}, ` +
        `${whole(affected)} of ${whole(this.scene.layouts[0].size)} agents ` +
        `${affected > 1 ? 'have' : 'has'} moved differently${far}; ${now}.`
      );
    },
    rewards() {
      const [actual, changed] = this.app.apart(this.frame.outcome.rewards);
      if (actual === changed) return `Since the change, the mean reward is ${actual} in both.`;
      return `Since the change, the mean reward is ${actual} in A and ${changed} in B.`;
    },
  },
};
</script>
