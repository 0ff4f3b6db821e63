<!-- Which method to paint onto a lattice, if any, and how wide the brush is. -->
<template>
  <div class="row wrap palette">
    <select v-model="method" aria-label="Paint a method">
      <option value="">{{ method ? 'Stop painting' : 'Paint a method…' }}</option>
      <option v-for="[name] in paints" :key="name" :value="name">Paint: {{ name }}</option>
    </select>
    <template v-if="brush">
      <select v-model="width" aria-label="Width of the brush">
        <option v-for="each in [1, 3, 7, 15]" :key="each" :value="each">{{ each }} wide</option>
      </select>
      <small class="muted">Drag, or press Enter. Shift or two fingers pan.</small>
    </template>
  </div>
</template>
<script>
module.exports = {
  props: {paints: Array}, // [method, colour]
  inject: ['app'],
  data: () => ({method: '', width: 1}),
  mounted() {
    Object.assign(this, this.app.recall('brush', {}));
  },
  computed: {
    brush() {
      const [method, colour] = this.paints.find(([name]) => name === this.method) || [];
      return method ? {method, colour, width: this.width} : null;
    },
  },
  watch: {
    brush(brush) {
      if (!brush) this.method = '';
      this.app.remember('brush', {method: this.method, width: this.width});
      this.$emit('change', brush);
    },
  },
  beforeDestroy() {
    this.$emit('change', null);
  },
};
</script>
