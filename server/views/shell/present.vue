<!-- Fills the screen with the model, for a projector. The styles do the rest. -->
<template>
  <button class="present" title="P" :aria-pressed="on" @click="toggle">
    {{ on ? 'Stop presenting' : 'Present' }}
  </button>
</template>
<script>
module.exports = {
  data: () => ({on: false}),
  mounted() {
    this.root = this.$el.closest('.dl');
    this.root.addEventListener('fullscreenchange', this.followScreen);
  },
  methods: {
    toggle() {
      this.show(!this.on);
      // Where a browser refuses the whole screen, the window will do.
      if (this.on) this.root.requestFullscreen?.().catch(() => {});
      else if (document.fullscreenElement) document.exitFullscreen();
    },
    show(on) {
      this.on = on;
      this.root.toggleAttribute('data-presenting', on);
    },
    followScreen() {
      if (!document.fullscreenElement) this.show(false);
    },
  },
};
</script>
