<!-- What holds a convention in place: what would follow if either player broke it once. -->
<template>
  <div v-if="deal.breaks" class="breaking">
    <p>
      Suppose that <dl-outcomes :scene="scene" :list="deal.pattern.slice(0, 1)"></dl-outcomes> is
      due, and one player breaks the convention once. Then both play the moves that they value most.
    </p>
    <p v-for="each in deal.breaks" :key="each.player">
      <b>If player {{ each.player }} does:</b>
      <dl-outcomes :scene="scene" :list="each.moves"></dl-outcomes>
      and then {{ each.returns ? 'the convention again' : 'another pattern' }}. Over those cycles it
      <b>{{ result(each.gain) }}</b
      >.
    </p>
  </div>
  <p v-else class="breaking muted">
    Once the learners keep to a convention, this shows whether breaking it would pay.
  </p>
</template>
<script>
module.exports = {
  props: ['scene', 'deal'],
  inject: ['app'],
  methods: {
    result(gain) {
      const size = this.app.number(Math.abs(gain));
      return size === '0' ? 'gains nothing' : `${gain < 0 ? 'loses' : 'gains'} ${size}`;
    },
  },
};
</script>
