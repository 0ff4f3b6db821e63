<!-- The inspector's Life tab: the whole run of one agent, its policy, and a What if. -->
<template>
  <div class="life">
    <details v-if="frame.cycle">
      <summary>What if one thing had been otherwise?</summary>
      <dl-question :scene="scene" :frame="frame"></dl-question>
    </details>
    <p v-if="scene.no_life" class="reason" role="status">
      Its life could not be shown. {{ scene.no_life }}
    </p>
    <template v-if="life">
      <p v-if="age" class="row hint age">
        <span class="grow">{{ age }}</span>
        <button :disabled="!frame.cycle" @click="draw">Update</button>
      </p>
      <dl-lifeline :key="life.agent" :life="life" :cycle="frame.cycle"></dl-lifeline>
      <p v-if="life.whole.first > 1" class="muted hint">
        Earlier cycles cannot be played again: the saved run has no whole log of its changes.
      </p>
      <h3>
        Its policy at cycle {{ app.whole(life.whole.last)
        }}{{ life.policy.name ? `: ${life.policy.name}` : '' }}
      </h3>
      <p class="reason verdict">{{ life.policy.verdict }}</p>
      <ul class="rule hint">
        <li v-for="line in life.policy.rule" :key="line">{{ line }}</li>
      </ul>
    </template>
    <p v-else-if="!frame.cycle" class="muted">
      Play some cycles, and this tab shows the agent's whole life.
    </p>
    <button v-else :disabled="Boolean(app.busy)" @click="draw">Show its life</button>
  </div>
</template>
<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  computed: {
    life() {
      const {life} = this.scene;
      return life && life.agent === this.frame.selected ? life : null;
    },
    age() {
      const {last} = this.life.whole;
      if (this.frame.life_is_changed) return 'The run has been changed since this was drawn.';
      return this.frame.cycle > last ? `This ends at cycle ${this.app.whole(last)}.` : '';
    },
    // The agent whose life is missing, once nothing else is under way.
    due() {
      const {app, frame} = this;
      return !this.life && frame.cycle && !app.playing && !app.busy ? frame.selected : null;
    },
  },
  watch: {
    due: {immediate: true, handler: 'drawOnce'},
    life(life) {
      if (life) this.asked = null;
    },
  },
  methods: {
    draw() {
      this.app.send('life');
    },
    // If that is stopped or fails, it waits for the button.
    drawOnce(agent) {
      if (agent === null || agent === this.asked) return;
      this.asked = agent;
      this.draw();
    },
  },
};
</script>
