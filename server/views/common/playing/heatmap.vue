<!-- A page of one or more tables, shaded by size, in which any cell can be edited. -->
<template>
  <div class="heatmap" :class="{long: grid.rows.filter(row => row.current).length > 4}">
    <table>
      <thead>
        <tr>
          <th></th>
          <th v-for="(group, i) in headings" :key="i" :colspan="cells.length / headings.length">
            {{ group.title }}
            <i v-if="group.table && group.table.toLowerCase() !== group.title.toLowerCase()">{{
              group.table
            }}</i>
          </th>
        </tr>
        <tr>
          <th class="corner">{{ corner || grid.corner }}</th>
          <th v-for="(cell, i) in cells" :key="i">{{ cell.label }}</th>
        </tr>
      </thead>
      <tbody @mousedown="press" @focusin="focus" @focusout="held = null">
        <tr v-for="row in held || grid.rows" :key="String(row.at)" :aria-current="row.current">
          <th>{{ row.current ? '▶ ' : '' }}{{ breakable(row.name) }}</th>
          <td
            v-for="(cell, i) in cells"
            :key="i"
            :class="{apart: cell.apart}"
            :style="shade(row, cell)"
          >
            <dl-field
              cell
              :value="app.number(row.values[cell.group][cell.column])"
              :title="[cell.title, row.name, cell.label].filter(Boolean).join(', ')"
              @change="edit(row, cell, $event)"
            ></dl-field>
          </td>
        </tr>
      </tbody>
    </table>
    <div v-if="grid.count > grid.rows.length" class="row">
      <button :disabled="!grid.first" :aria-label="`Earlier ${noun}`" @click="turn(grid.first - 1)">
        ‹
      </button>
      <span class="muted grow pages"
        >{{ noun }} {{ app.whole(grid.first + 1) }} to {{ app.whole(end) }} of
        {{ app.whole(grid.count) }}</span
      >
      <button v-if="grid.by_state" @click="turn(null)">Current</button>
      <button :disabled="end >= grid.count" :aria-label="`Later ${noun}`" @click="turn(end)">
        ›
      </button>
    </div>
  </div>
</template>
<script>
module.exports = {
  // `titles`, `labels` and `corner` stand in for the grid's own words.
  props: {grid: Object, titles: Array, labels: Array, corner: String},
  inject: ['app'],
  data: () => ({held: null}), // the rows as they were clicked, while the last frames of Play arrive
  computed: {
    end() {
      return this.grid.first + this.grid.rows.length;
    },
    noun() {
      return this.grid.corner === 'state' ? 'states' : 'rows';
    },
    headings() {
      return this.titles ? this.titles.map(title => ({title})) : this.grid.groups;
    },
    cells() {
      const cells = this.grid.groups.flatMap(({table, columns}, group) =>
        columns.map(([at, label], column) => ({table, group, column, at, label})),
      );
      const width = cells.length / this.headings.length;
      return cells.map((cell, i) => ({
        ...cell,
        title: this.headings[Math.floor(i / width)].title,
        label: this.labels ? this.labels[i % width] : cell.label,
        apart: i > 0 && i % width === 0,
      }));
    },
    largest() {
      return this.grid.groups.map((_, group) =>
        Math.max(1e-12, ...this.grid.rows.flatMap(row => row.values[group].map(Math.abs))),
      );
    },
  },
  methods: {
    // A long state may wrap between its moves.
    breakable: name => (name.length > 16 ? name.replace(/[,|]/g, '$&\u200b') : name),
    shade(row, {group, column}) {
      const value = row.values[group][column],
        strength = (0.6 * Math.abs(value)) / this.largest[group];
      return {background: `rgba(${value < 0 ? '204, 121, 167' : '0, 158, 115'}, ${strength})`};
    },
    turn(value) {
      this.app.send('rows', {name: this.grid.name, value});
    },
    // The first click selects the whole number, and places no caret in it.
    press(event) {
      if (!event.target.matches('input') || event.target === document.activeElement) return;
      event.preventDefault();
      event.target.focus();
    },
    focus(event) {
      if (this.app.playing) this.held = this.grid.rows;
      this.app.playing = false;
      event.target.select();
    },
    edit(row, cell, to) {
      this.held = null;
      this.app.send('intervene', {name: cell.table, value: {at: [...row.at, ...cell.at], to}});
    },
  },
};
</script>
