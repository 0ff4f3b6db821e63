<!-- Fills the screen with the model, for a projector. The styles do the rest. -->
<template>
  <button class="present" title="P" :aria-pressed="on" @click="toggle">
    {{ on ? 'Stop presenting' : 'Present' }}
  </button>
</template>
<script>
module.exports = {
  inject: ['app'],
  data: () => ({on: false}),
  mounted() {
    this.root = this.$el.closest('.dl');
    this.root.addEventListener('fullscreenchange', this.followScreen);
    this.show(this.app.recall('presenting', false)); // Only a press can get the whole screen.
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
      this.app.remember('presenting', on);
      this.root.toggleAttribute('data-presenting', on);
    },
    followScreen() {
      if (!document.fullscreenElement) this.show(false);
    },
  },
};
</script>
