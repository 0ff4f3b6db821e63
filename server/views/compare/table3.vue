<!-- The paper's main table, recomputed: one small table for each game. -->
<template>
  <main class="stack recomputed">
    <div class="row wrap"><dl-comparing></dl-comparing></div>
    <section class="card finding">
      <div class="grow" aria-live="polite">
        <template v-if="table">
          <h2>Half of our figures are within {{ typicalGap }} points of the paper's.</h2>
          <p>
            The widest gap is {{ inPercent(widest.gap) }} points, for {{ widest.method }} in
            {{ widest.title }}. The paper's figures come from only 25 runs, so luck can put them 10
            points or more from the true mean.
          </p>
        </template>
        <template v-else>
          <h2>Do we get the paper's results?</h2>
          <p>
            The paper is Moriyama and Numao's, from which this app's main methods come. Its Table 3
            says how four learners end up, for six methods in four games.
          </p>
        </template>
      </div>
      <button :class="{main: !table}" @click="app.send('table')">
        {{ table ? 'Recompute with other seeds' : 'Recompute it' }}
      </button>
    </section>
    <section v-if="table" class="card form">
      <p class="hint">
        Per cent of the last cycles in which four agents' moves were <b>stable</b> (each would lose
        by changing alone: a strict Nash equilibrium) or <b>efficient</b> (nobody can gain unless
        another loses: Pareto-optimal).
      </p>
      <div class="by-game">
        <table v-for="{title, rows} in table.games" :key="title">
          <caption>
            {{
              title
            }}
          </caption>
          <tr>
            <th></th>
            <th>Stable</th>
            <th>Efficient</th>
          </tr>
          <tr v-for="{method, cells} in rows" :key="method">
            <th :title="table.methods[method]">{{ method }}</th>
            <td v-for="({ours, margin, published}, i) in cells" :key="i">
              <b>{{ inPercent(ours) }}</b>
              <small v-if="margin">± {{ inPercent(margin) }}</small>
              <small class="muted">paper {{ inPercent(published) }}</small>
            </td>
          </tr>
        </table>
      </div>
      <p class="hint">
        <span v-for="(summary, method) in table.methods" :key="method"
          ><b>{{ method }}</b> {{ summary }}.
        </span>
      </p>
      <p class="muted hint">
        Ours are means of {{ table.trials }} runs from seed {{ table.seed }}, in cycles 2,996 to
        3,000, ± their 95% intervals. This command writes the same table, as table3.csv:
      </p>
      <div class="row wrap">
        <code class="command">{{ table.command }}</code>
        <button @click="app.send('download', {name: 'table'})">Download the table (CSV)</button>
      </div>
    </section>
  </main>
</template>
<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  computed: {
    table() {
      return this.scene.table;
    },
    // How far each of our figures is from the paper's, nearest first.
    gaps() {
      const ofRow = (title, {method, cells}) =>
        cells.map(({ours, published}) => ({title, method, gap: Math.abs(ours - published)}));
      return this.table.games
        .flatMap(({title, rows}) => rows.flatMap(row => ofRow(title, row)))
        .sort((a, b) => a.gap - b.gap);
    },
    typicalGap() {
      return this.inPercent(this.gaps[Math.ceil(this.gaps.length / 2) - 1].gap);
    },
    widest() {
      return this.gaps[this.gaps.length - 1];
    },
  },
  methods: {
    // One cycle of one run is a tenth of a per cent, so this hides nothing.
    inPercent: share => (100 * share).toFixed(1),
  },
};
</script>
