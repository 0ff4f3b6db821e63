<template>
  <main class="stack">
    <div class="row wrap"><dl-comparing></dl-comparing></div>
    <section class="card table3">
      <h2>The paper's Table 3</h2>
      <p>
        How often four learners end in a stable outcome (a strict Nash equilibrium), and how often
        in one that cannot be improved for all (Pareto-optimal), in cycles 2996 to 3000. Moriyama
        and Numao ran 25 trials, so their figures can be 10 points or more from the true mean.
      </p>
      <div class="row wrap">
        <button class="main" @click="app.send('table')">
          {{ table ? 'Recompute with other seeds' : 'Recompute it' }}
        </button>
        <button v-if="table" @click="app.send('download', {name: 'table'})">
          Download the table (CSV)
        </button>
      </div>
      <template v-if="table">
        <table>
          <tr>
            <th></th>
            <th v-for="[name, title] in table.games" :key="name" colspan="2">{{ title }}</th>
          </tr>
          <tr>
            <th></th>
            <template v-for="[name] in table.games"
              ><th :key="name">Nash</th>
              <th :key="name + 'P'">Pareto</th></template
            >
          </tr>
          <tr v-for="method in methods" :key="method">
            <th>{{ method }}</th>
            <template v-for="row in table.rows.filter(row => row.method === method)">
              <td v-for="name in ['nash', 'pareto']" :key="row.game + name">
                <b>{{ (100 * row[name]).toFixed(0) }}</b>
                <small>±{{ (50 * (row[name + '_high'] - row[name + '_low'])).toFixed(0) }}</small
                ><br />
                <span class="muted">paper {{ (100 * row[name + '_published']).toFixed(0) }}</span>
              </td>
            </template>
          </tr>
        </table>
        <p class="muted hint">
          Per cent, over {{ table.trials }} trials from seed {{ table.seed }}, with 95% intervals.
          This command writes the same table, as table3.csv:
        </p>
        <p>
          <code class="command">{{ table.command }}</code>
        </p>
      </template>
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
    methods() {
      return [...new Set(this.table.rows.map(row => row.method))];
    },
  },
};
</script>
