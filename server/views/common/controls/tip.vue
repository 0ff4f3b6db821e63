<!-- A note beside a point on the screen. It stays inside its parent, and any press closes it. -->
<template>
  <div class="tip" role="tooltip"><slot></slot></div>
</template>
<script>
const CLOSERS = ['pointerdown', 'resize'];
const GAP = 14; // pixels from the point

// After the point if there is room, else before it.
function beside(point, size, room) {
  return point + GAP + size <= room ? point + GAP : Math.max(0, point - GAP - size);
}

module.exports = {
  props: {at: Object},
  watch: {
    at() {
      this.$nextTick(this.place);
    },
  },
  mounted() {
    this.place();
    for (const name of CLOSERS) window.addEventListener(name, this.close);
  },
  updated() {
    this.place();
  },
  beforeDestroy() {
    for (const name of CLOSERS) window.removeEventListener(name, this.close);
  },
  methods: {
    close() {
      this.$emit('close');
    },
    place() {
      const {offsetParent, offsetWidth, offsetHeight, style} = this.$el;
      if (!offsetParent) return;
      const box = offsetParent.getBoundingClientRect();
      style.left = `${beside(this.at.x - box.left, offsetWidth, box.width)}px`;
      style.top = `${beside(this.at.y - box.top, offsetHeight, box.height)}px`;
    },
  },
};
</script>
