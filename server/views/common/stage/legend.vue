<!-- What the colours mean. Rewards, stocks and prices have a scale, from the least to the most. -->
<template>
  <ul class="legend">
    <li v-if="scale" class="row wrap">
      {{ scale.title }}
      <span class="row">
        {{ scale.low }}
        <span class="scale" :style="{background: scale.gradient}"></span>
        {{ scale.high }}
      </span>
      <span v-if="picture.window > 1" class="muted">(last {{ picture.window }} cycles)</span>
    </li>
    <li v-for="([label, meaning, colour], i) in entries" :key="i">
      <b :style="{background: colour, color: app.inkOn(colour)}">{{ label || '&nbsp;' }}</b>
      {{ meaning }}
    </li>
    <li v-if="explains" class="muted">{{ picture.meanings }}</li>
  </ul>
</template>
<script>
module.exports = {
  props: {picture: Object, brief: Boolean},
  inject: ['app'],
  computed: {
    entries() {
      return this.picture.shown.map(code => this.picture.legend[code]);
    },
    explains() {
      const {agents, colouring, meanings} = this.picture;
      return !this.brief && meanings && agents.length && colouring !== 'action';
    },
    scale() {
      if (!this.picture.scale) return null;
      const [title, least, most, shades] = this.picture.scale,
        [low, high] = [least, most].map(end =>
          typeof end === 'string' ? end : this.app.number(end),
        ),
        colours = this.picture.legend.slice(0, shades).map(([, , colour]) => colour);
      return {title, low, high, gradient: `linear-gradient(to right, ${colours})`};
    },
  },
};
</script>
