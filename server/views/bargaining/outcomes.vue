<!-- Outcomes of a bargain, by their numbers, as a row of tiles. -->
<template>
  <span class="tiles">
    <span
      v-for="({name, mark, look}, i) in shown"
      :key="i"
      class="tile"
      :class="look"
      role="img"
      :aria-label="name"
      :title="name"
      >{{ mark }}</span
    >
    <span v-if="list.length > most">…</span>
  </span>
</template>
<script>
module.exports = {
  props: {scene: Object, list: Array, most: {default: 12}},
  computed: {
    shown() {
      return this.list.slice(0, this.most).map(outcome => this.scene.outcomes[outcome]);
    },
  },
};
</script>
