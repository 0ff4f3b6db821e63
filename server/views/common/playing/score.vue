<!-- How someone in a seat is doing. -->
<template>
  <div class="score" role="status">
    <p v-if="own.sights && own.sights.length" class="sights">
      <span v-for="[words, value] in own.sights" :key="words"
        >{{ words }}: <b>{{ value }}</b
        >.
      </span>
    </p>
    <p v-if="own.stakes" class="muted">{{ own.stakes.caption }}</p>
    <p v-if="satOut">You had no partner, so you sat that cycle out.</p>
    <template v-if="seat.moves">
      <p v-if="working" class="working">Last move: {{ working }}</p>
      <p v-else-if="!satOut">
        Last move: {{ moves[seat.last.action] }} got <b>{{ app.number(seat.last.reward) }}</b>
      </p>
      <p>
        Over your {{ app.whole(seat.moves) }} {{ seat.moves > 1 ? 'moves' : 'move' }}: total
        <b>{{ total(seat.yours) }}</b
        >, mean <b>{{ mean(seat.yours) }}</b>
      </p>
      <p class="muted">
        Your average partner: total {{ total(seat.theirs) }}, mean {{ mean(seat.theirs) }}
      </p>
    </template>
    <p v-else-if="!satOut">
      {{ own.story }} The learners
      {{ own.first_move ? 'wait for your answer' : 'move when you do' }}. {{ keyWords }}
    </p>
    <p v-if="own.alone" class="muted">You have no partner now, so a move only lets a cycle pass.</p>
    <p v-if="frame.cycle < seat.cycle" class="muted">
      You are looking back. Your next move carries on from cycle {{ app.whole(seat.cycle) }}.
    </p>
  </div>
</template>
<script>
module.exports = {
  props: {frame: Object, moves: Array},
  inject: ['app'],
  computed: {
    own() {
      return this.frame.moves || {};
    },
    keyWords() {
      return this.own.key_words || 'Keys 1 and 2 work too.';
    },
    // It is about the cycle that is shown, which may lie before the last move.
    working() {
      return !this.satOut && this.frame.cycle === this.seat.cycle && this.own.working;
    },
    seat() {
      return this.frame.seat;
    },
    satOut() {
      return Boolean(this.seat.last && this.seat.last.sat_out);
    },
  },
  methods: {
    total(sum) {
      return Math.abs(sum) < 1 ? this.app.number(sum) : this.app.whole(sum).replace('-', '−');
    },
    mean(sum) {
      return this.app.number(sum / this.seat.moves);
    },
  },
};
</script>
