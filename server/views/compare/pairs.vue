<!-- A tournament's matrix as a heat map. Each of `pairs` is [score, low, high].
     In a game with two roles, `byRole` has the two scores of which that is the mean. -->
<template>
  <section class="card pairs">
    <h2>Who earned what against whom</h2>
    <p class="muted hint">
      Each row is one method's reward a cycle. Darker is more. Press a number to watch that pair.
    </p>
    <div class="sideways">
      <table>
        <tr>
          <th></th>
          <th v-for="(name, j) in names" :key="name" :title="name">{{ letter(j) }}</th>
        </tr>
        <tr v-for="(name, i) in names" :key="name">
          <th :title="name">
            <span
              ><b>{{ letter(i) }}</b> {{ name }}</span
            >
          </th>
          <td v-for="(other, j) in names" :key="other">
            <button
              :style="shade(pairs[i][j][0])"
              :title="words(i, j)"
              :aria-label="words(i, j)"
              @click="open(i, j)"
            >
              {{ brief(pairs[i][j][0]) }}
            </button>
          </td>
        </tr>
      </table>
    </div>
    <dialog ref="roles">
      <div v-if="chosen" class="form">
        <h2>{{ chosen.names.join(' against ') }}</h2>
        <p>This game has two roles, so the score is the mean of two matches.</p>
        <button
          v-for="(score, role) in chosen.scores"
          :key="role"
          @click="watch(chosen.names, role)"
        >
          Watch {{ chosen.names[0] }} as the {{ role }} player, where it averaged {{ brief(score) }}
        </button>
        <button @click="$refs.roles.close()">Close</button>
      </div>
    </dialog>
  </section>
</template>
<script>
module.exports = {
  props: ['names', 'pairs', 'byRole'],
  inject: ['app'],
  data: () => ({chosen: null}),
  computed: {
    extent() {
      const scores = this.pairs.flat().map(([score]) => score);
      return [Math.min(...scores), Math.max(...scores)];
    },
    // Enough to tell a few hundred levels apart, between the lowest score and the highest.
    decimals() {
      const [low, high] = this.extent,
        range = high - low > 1e-9 * Math.abs(high) ? high - low : Math.abs(high) || 1;
      return Math.min(8, Math.max(0, 2 - Math.floor(Math.log10(range))));
    },
  },
  methods: {
    open(i, j) {
      const names = [this.names[i], this.names[j]];
      if (!this.byRole || i === j) return this.watch(names, '');
      this.chosen = {names, scores: this.byRole[i][j]};
      this.$nextTick(() => this.$refs.roles.showModal());
    },
    watch(names, role) {
      this.app.send('pair', {name: role, value: names});
    },
    letter: place => String.fromCharCode(97 + place),
    brief(score) {
      const rounded = Number(score.toFixed(this.decimals)) || 0; // never −0
      return rounded.toFixed(this.decimals).replace('-', '−');
    },
    shade(score) {
      const [low, high] = this.extent;
      return {background: `rgba(0, 158, 115, ${(0.85 * (score - low)) / (high - low || 1)})`};
    },
    words(i, j) {
      const [score, low, high] = this.app.apart(this.pairs[i][j].filter(each => each !== null)),
        interval = low === high ? '' : ` (${low} to ${high})`;
      return `${this.names[i]} against ${this.names[j]}: ${score}${interval}`;
    },
  },
};
</script>
