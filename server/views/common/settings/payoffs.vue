<!-- The payoffs of the game in play, folded away until they are wanted. -->
<template>
  <details class="detail rewards" @toggle="open = $event.target.open">
    <summary>Payoffs<span>: what each move earns</span></summary>
    <select v-if="payoffs.by_place" v-model="place" aria-label="Payoffs of">
      <option v-for="({title}, i) in payoffs.by_place" :key="i" :value="i">{{ title }}</option>
    </select>
    <div v-if="open && table" class="sheet" tabindex="0">
      <table>
        <thead>
          <tr>
            <td></td>
            <th :colspan="table.columns.length">{{ table.heading }}</th>
          </tr>
          <tr>
            <th>{{ table.corner }}</th>
            <th v-for="name in table.columns" :key="name" scope="col">{{ name }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="(name, row) in table.rows" :key="name">
            <th scope="row">{{ name }}</th>
            <td v-for="(cell, column) in table.cells[row]" :key="column">
              {{ cell.map(reward => texts.get(reward)).join(', ') }}
            </td>
          </tr>
        </tbody>
      </table>
    </div>
    <p v-if="notes" class="muted">{{ notes }}</p>
  </details>
</template>
<script>
const ROWS_IN_VIEW = 5;

module.exports = {
  props: {payoffs: Object},
  inject: ['app'],
  data: () => ({open: false, place: 0}),
  computed: {
    shown() {
      return this.payoffs.by_place?.[this.place] || this.payoffs;
    },
    table() {
      return this.shown.table;
    },
    notes() {
      const moves = this.table ? this.table.rows.length : 0,
        scroll = moves > ROWS_IN_VIEW ? [`Scroll to see all ${moves} moves.`] : [];
      return [...this.shown.notes, ...scroll].join(' ');
    },
    // Rewards that differ must look different, since the difference may decide the game.
    texts() {
      const rewards = [...new Set(this.table.cells.flat(2))],
        texts = this.app.apart(rewards);
      return new Map(rewards.map((reward, i) => [reward, texts[i]]));
    },
  },
};
</script>
