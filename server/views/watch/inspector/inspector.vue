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
    <dl-tabs v-if="tabs.length > 1" :value="tab" :names="tabs" @input="wanted = $event"></dl-tabs>
    <dl-why v-if="tab === 'Why'" class="scroll" :scene="scene" :frame="frame"></dl-why>
    <dl-tables v-else-if="tab === 'Tables'" class="scroll" :agent="agent"></dl-tables>
    <div v-else class="scroll">
      <dl-life v-if="tab === 'Life'" :scene="scene" :frame="frame"></dl-life>
      <dl-change v-else :scene="scene" :agent="agent"></dl-change>
    </div>
    <div v-if="!frame.seat" class="row foot">
      <button v-if="agent.switches && !hidden.includes('switch')" @click="app.send('switch')">
        Next mode switch
      </button>
      <dl-seat v-if="!hidden.includes('seat')"></dl-seat>
    </div>
  </aside>
</template>

<script>
const TABS = ['Why', 'Life', 'Tables', 'Change'];

module.exports = {
  props: ['scene', 'frame', 'hidden'],
  inject: ['app'],
  data() {
    return {wanted: this.app.recall('inspector tab', 'Why')};
  },
  watch: {
    wanted(name) {
      this.app.remember('inspector tab', name);
    },
  },
  computed: {
    tabs() {
      return TABS.filter(name => !this.hidden.includes(name.toLowerCase()));
    },
    tab() {
      return this.tabs.includes(this.wanted) ? this.wanted : 'Why';
    },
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
