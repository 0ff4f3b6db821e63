<template>
  <div class="panels">
    <figure v-for="(panel, place) in shown" :key="place" class="panel">
      <figcaption>
        <span>{{ panel.title }}</span>
        <span class="muted">cycle {{ app.whole(panel.cycle) }}</span>
      </figcaption>
      <img v-if="panel.png" :src="'data:image/png;base64,' + panel.png" :alt="panel.title" />
      <p v-else class="hint" role="status">Cannot draw this. {{ panel.fault }}</p>
    </figure>
  </div>
</template>
<script>
module.exports = {
  props: ['pictures'], // null in the frames of fast play that bring no new ones
  inject: ['app'],
  data() {
    return {shown: this.pictures || []};
  },
  watch: {
    pictures(latest) {
      this.shown = latest || this.shown;
    },
  },
};
</script>
