<!-- A tournament's matrix as a heat map. Each of `pairs` is [score, low, high]. -->
<template>
  <section class="card pairs">
    <h2>The row's score against the column</h2>
    <p class="muted hint">Darker is more. Click a score to watch that pair.</p>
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
              @click="app.send('pair', {value: [name, other]})"
            >
              {{ brief(pairs[i][j][0]) }}
            </button>
          </td>
        </tr>
      </table>
    </div>
  </section>
</template>
<script>
module.exports = {
  props: ['names', 'pairs'],
  inject: ['app'],
  computed: {
    extent() {
      const scores = this.pairs.flat().map(([score]) => score);
      return [Math.min(...scores), Math.max(...scores)];
    },
  },
  methods: {
    letter: place => String.fromCharCode(97 + place),
    // Without digits that are tiny beside the largest score.
    brief(score) {
      const largest = Math.max(...this.extent.map(Math.abs));
      return this.app.number(largest >= 0.5 ? Number(score.toFixed(2)) : score);
    },
    shade(score) {
      const [low, high] = this.extent;
      return {background: `rgba(0, 158, 115, ${(0.85 * (score - low)) / (high - low || 1)})`};
    },
    words(i, j) {
      const [score, low, high] = this.pairs[i][j].map(this.app.number),
        interval = low === high ? '' : ` (${low} to ${high})`;
      return `${this.names[i]} against ${this.names[j]}: ${score}${interval}`;
    },
  },
};
</script>
