<!-- A chart's axes, with as many round numbers as fit. The slot draws in a square of 1000. -->
<template>
  <div class="plot">
    <div class="ticks up" :style="{width: widest + 1 + 'ch'}">
      <span v-for="(tick, i) in ticksUp" :key="i" :style="{top: toY(tick.value) / 10 + '%'}">{{
        tick.text
      }}</span>
    </div>
    <div
      ref="area"
      class="area"
      @pointermove="point"
      @click="point"
      @pointerleave="$emit('point', null)"
    >
      <svg viewBox="0 0 1000 1000" preserveAspectRatio="none" aria-hidden="true">
        <path class="grid" :d="ticksUp.map(tick => `M0 ${toY(tick.value)}h1000`).join('')" />
        <slot v-bind="{toX, toY}"></slot>
      </svg>
    </div>
    <div class="ticks along">
      <span class="name">{{ (unit || 'cycle').toLowerCase() }}</span>
      <span v-for="(cycle, i) in ticksAlong" :key="i" :style="{left: toX(cycle) / 10 + '%'}">{{
        brief(cycle)
      }}</span>
    </div>
  </div>
</template>
<script>
import {linearScale, roundStep, ticksAround, ticksWithin} from '../../../shared_js/scales.js';

const PLAIN = new Intl.NumberFormat('en', {maximumSignificantDigits: 10});
const BRIEF = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 9});

// Returns the function from values in this range to whole places across the square.
function inSquare(range) {
  const scale = linearScale(range, [0, 1000]);
  return value => Math.round(scale(value));
}

module.exports = {
  props: {start: {default: 0}, end: Number, extent: Array, share: Boolean, unit: String},
  data: () => ({gaps: {up: 2, along: 3}}), // that have room between ticks
  computed: {
    ticksUp() {
      return (this.share ? this.shares : this.levels).map(value => ({
        value,
        text: this.share ? `${100 * value}%` : this.brief(value),
      }));
    },
    shares() {
      return this.gaps.up >= 4 ? [0, 0.25, 0.5, 0.75, 1] : [0, 0.5, 1];
    },
    levels() {
      const [low, high] = this.extent,
        size = Math.max(Math.abs(low), Math.abs(high));
      const margin = high - low > 1e-9 * size ? 0 : size / 2 || 1; // around a flat line
      const step = roundStep((high - low + 2 * margin) / this.gaps.up);
      return ticksAround([low - margin, high + margin], step);
    },
    ticksAlong() {
      const isLong = this.start > 10 * (this.end - this.start), // as 9.99995M is
        gaps = isLong ? Math.min(3, this.gaps.along) : this.gaps.along;
      const step = roundStep(Math.max(1, (this.end - this.start) / gaps));
      return ticksWithin([this.start + step / 2, this.end], step); // clear of the axis's name
    },
    widest() {
      return Math.max(3, ...this.ticksUp.map(tick => tick.text.length));
    },
    toX() {
      return inSquare([this.start, this.end === this.start ? this.start + 1 : this.end]);
    },
    toY() {
      return inSquare([this.ticksUp[this.ticksUp.length - 1].value, this.ticksUp[0].value]);
    },
  },
  mounted() {
    this.observer = new ResizeObserver(this.measure);
    this.observer.observe(this.$el);
  },
  beforeDestroy() {
    this.observer.disconnect();
  },
  methods: {
    measure() {
      const letter = parseFloat(getComputedStyle(this.$el).fontSize);
      const fitting = (pixels, each) =>
        Math.max(2, Math.min(6, Math.floor(pixels / letter / each)));
      this.gaps = {up: fitting(this.$el.clientHeight, 2), along: fitting(this.$el.clientWidth, 4)};
    },
    brief(value) {
      const size = Math.abs(value),
        format = size < 1e4 ? PLAIN : BRIEF;
      const extreme = size >= 1e15 || (size > 0 && size < 1e-4);
      const text = extreme
        ? Number(value.toPrecision(6)).toExponential()
        : format.format(value || 0);
      return text.replace('-', '−');
    },
    point({clientX: x, clientY: y}) {
      const box = this.$refs.area.getBoundingClientRect();
      this.$emit('point', {x, y, along: Math.min(1, Math.max(0, (x - box.left) / box.width))});
    },
  },
};
</script>
