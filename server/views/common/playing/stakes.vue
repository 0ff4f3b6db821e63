<!-- What the moves of someone in a seat pay. -->
<template>
  <p class="stakes muted hint">
    <span v-if="moves.alone">You have no partner now, so a move only lets a cycle pass.</span>
    <span v-for="[other, paid] in moves.payoffs" :key="other">
      If {{ moves.pair ? 'the other plays' : 'all others play' }} {{ other }}: {{ listed(paid) }}.
    </span>
    <span v-if="moves.would && !moves.payoffs.length">
      Under each move is what it would have paid in the last cycle.
    </span>
  </p>
</template>
<script>
module.exports = {
  props: {moves: Object},
  inject: ['app'],
  methods: {
    listed(paid) {
      return paid
        .map((each, i) => `${this.moves.names[i]} pays ${this.app.number(each)}`)
        .join(', ');
    },
  },
};
</script>
