<!-- The inspector's Tables tab: an agent's memory and tables, to read and to edit. -->
<template>
  <div>
    <template v-if="agent.memory.length">
      <h3>Its memory</h3>
      <dl-declared
        :key="agent.plays"
        :fields="agent.memory"
        prefix="now-"
        @change="change"
        @focusin.native="app.playing = false"
      ></dl-declared>
    </template>
    <p v-if="agent.grids.length" class="muted hint">
      {{ agent.table_words }} {{ stateWords }} Type in a cell to change it.
    </p>
    <p v-else class="muted hint">
      Its method keeps no tables{{ agent.memory.length ? '' : ', and no memory of its own' }}.
    </p>
    <small v-if="tableProblem" class="problem" role="alert">{{ tableProblem }}</small>
    <dl-heatmap v-for="grid in agent.grids" :key="grid.name" :grid="grid"></dl-heatmap>
    <p v-if="agent.why" class="muted hint">{{ agent.why.choice }}</p>
  </div>
</template>

<script>
module.exports = {
  props: ['agent'],
  inject: ['app'],
  computed: {
    tableProblem() {
      const groups = this.agent.grids.flatMap(grid => grid.groups);
      return groups.map(({table}) => this.app.problem(`now-${table}`)).find(Boolean);
    },
    stateWords() {
      return this.agent.grids.some(grid => grid.by_state) ? this.agent.sees : '';
    },
  },
  methods: {
    change(name, value) {
      this.app.send('intervene', {name, value});
    },
  },
};
</script>
