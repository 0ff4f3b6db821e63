<!-- Gives its slot a plan that moves smoothly from each `plan` to the next. -->
<template>
  <div :data-gliding="Boolean(shown.glide)"><slot :plan="shown"></slot></div>
</template>
<script>
const LONGEST = 450; // milliseconds
const SHORTEST = 60; // plans that follow each other more closely are shown at once

const reducesMotion = () => matchMedia('(prefers-reduced-motion: reduce)').matches;

function without(links, others) {
  const keyOf = ([a, b]) => a * 2 ** 24 + b,
    known = new Set(others.map(keyOf));
  return links.filter(link => !known.has(keyOf(link)));
}

// On a torus, one who leaves by an edge comes in by the opposite one.
function starts(from, {points, period}) {
  if (!period) return from;
  return from.map((at, i) => at + period[i % 2] * Math.round((points[i] - at) / period[i % 2]));
}

module.exports = {
  props: {plan: Object, moves: Boolean},
  data() {
    return {shown: this.plan};
  },
  watch: {
    plan(plan, before) {
      cancelAnimationFrame(this.timer);
      const now = performance.now(),
        length = Math.min(LONGEST, now - (this.changedAt || 0));
      this.changedAt = now;
      const isSameRun = plan.points.length === before.points.length && plan.width === before.width;
      if (!this.moves || !isSameRun || length < SHORTEST || reducesMotion()) this.shown = plan;
      else this.glide(before, now, length);
    },
  },
  beforeDestroy() {
    cancelAnimationFrame(this.timer);
  },
  methods: {
    glide(before, began, length) {
      const {plan} = this,
        from = starts(this.shown.points, plan);
      const [coming, going] = [
          without(plan.links, before.links),
          without(before.links, plan.links),
        ],
        staying = without(plan.links, coming);
      const advance = () => {
        const time = (performance.now() - began) / length;
        if (time >= 1) return (this.shown = plan);
        const done = time * time * (3 - 2 * time), // slow at both ends
          points = plan.points.map((to, i) => from[i] + done * (to - from[i]));
        this.shown = Object.freeze({...plan, points, glide: {done, coming, going, staying}});
        this.timer = requestAnimationFrame(advance);
      };
      advance();
    },
  },
};
</script>
