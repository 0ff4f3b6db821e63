<!-- The selected agent, on the Watch page. -->
<template>
  <aside class="inspector card" aria-label="Inspector">
    <div class="row">
      <h2 class="grow">
        Agent {{ agent.name }}
        <span class="muted">{{ agent.role ? `${agent.role}, ` : '' }}{{ agent.method }}</span>
      </h2>
      <button aria-label="Previous agent" @click="select((frame.selected + size - 1) % size)">
        ‹
      </button>
      <button aria-label="Next agent" @click="select((frame.selected + 1) % size)">›</button>
    </div>
    <dl-tabs v-model="tab" :names="['Why', 'Life', 'Tables', 'Change']"></dl-tabs>
    <dl-why v-if="tab === 'Why'" class="scroll" :scene="scene" :frame="frame"></dl-why>
    <dl-tables v-else-if="tab === 'Tables'" class="scroll" :agent="agent"></dl-tables>
    <div v-else class="scroll">
      <dl-life v-if="tab === 'Life'" :scene="scene" :frame="frame"></dl-life>
      <dl-change v-else :scene="scene" :agent="agent"></dl-change>
    </div>
    <div v-if="!frame.seat" class="row foot">
      <button :disabled="!agent.switches" @click="app.send('switch')">Next mode switch</button>
      <dl-seat></dl-seat>
    </div>
  </aside>
</template>

<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  data: () => ({tab: 'Why'}),
  computed: {
    agent() {
      return this.frame.agent;
    },
    size() {
      return this.scene.layout.size;
    },
  },
  methods: {
    select(value) {
      this.app.send('select', {value});
    },
  },
};
</script>
