<!-- The inspector's Life tab: the whole run of one agent, its rule of play, and a What if. -->
<template>
  <div class="life">
    <details v-if="hasPlayed" :open="isAsking" @toggle="isAsking = $event.target.open">
      <summary>What if one thing had been different?</summary>
      <dl-question
        :scene="scene"
        :agent="frame.agent"
        :selected="frame.selected"
        :present="frame.cycle"
        :last="frame.furthest"
      ></dl-question>
    </details>
    <p v-if="scene.no_life" class="reason" role="status">
      Its life could not be shown. {{ scene.no_life }}
    </p>
    <template v-if="life">
      <p v-if="age" class="row hint age">
        <span class="grow">{{ age }}</span>
        <button :disabled="!hasPlayed" @click="draw">Update</button>
      </p>
      <dl-lifeline
        :key="life.agent"
        :life="life"
        :cycle="frame.cycle"
        :sees="frame.agent.sees"
      ></dl-lifeline>
      <p v-if="life.whole.first > 1" class="muted hint">
        Earlier cycles cannot be played again: the saved run has no whole log of its changes.
      </p>
      <h3>
        Its rule of play at cycle {{ app.whole(life.whole.last)
        }}{{ life.policy.name ? `: ${life.policy.name}` : '' }}
      </h3>
      <p class="reason verdict">{{ life.policy.verdict }}</p>
      <details v-if="life.policy.rule.length" class="detail">
        <summary>Its favourite move in each state</summary>
        <p class="muted hint">
          A visit is a cycle that began in that state. “Sure” is its chance of making that move.
        </p>
        <ul class="rule hint">
          <li v-for="line in life.policy.rule" :key="line">{{ line }}</li>
        </ul>
      </details>
    </template>
    <p v-else-if="!hasPlayed" class="muted">
      Play some cycles, and this tab shows the agent's whole life.
    </p>
    <button v-else :disabled="Boolean(app.busy)" @click="draw">Show its life</button>
  </div>
</template>
<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  data() {
    return {isAsking: this.app.recall('asking what if', false)};
  },
  computed: {
    hasPlayed() {
      return this.frame.furthest > this.frame.first;
    },
    life() {
      const {life} = this.scene;
      return life && life.agent === this.frame.selected ? life : null;
    },
    age() {
      const {last} = this.life.whole;
      if (this.frame.life_is_changed) return 'The run has been changed since this was drawn.';
      return this.frame.furthest > last ? `This ends at cycle ${this.app.whole(last)}.` : '';
    },
    // The agent whose life is missing, once nothing else is under way.
    due() {
      const {app, frame} = this;
      return !this.life && this.hasPlayed && !app.playing && !app.busy ? frame.selected : null;
    },
  },
  watch: {
    isAsking(isOpen) {
      this.app.remember('asking what if', isOpen);
    },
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
