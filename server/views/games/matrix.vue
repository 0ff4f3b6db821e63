<!-- A two-player matrix to edit. Side 0 is the row player, and side 1 the column player. -->
<template>
  <div class="matrix">
    <div class="sheet">
      <table>
        <tr>
          <td></td>
          <th v-for="(name, column) in scene.actions[1]" :key="column" scope="col" class="side1">
            <dl-heading
              :side="1"
              :action="column"
              :names="scene.actions[1]"
              @removed="keepFocus"
            ></dl-heading>
          </th>
        </tr>
        <tr v-for="(name, row) in scene.actions[0]" :key="row">
          <th scope="row" class="side0">
            <dl-heading
              :side="0"
              :action="row"
              :names="scene.actions[0]"
              @removed="keepFocus"
            ></dl-heading>
          </th>
          <td
            v-for="(other, column) in scene.actions[1]"
            :key="column"
            :class="{stable: scene.stable[row][column]}"
          >
            <div class="both">
              <dl-field
                v-for="side in [0, 1]"
                :key="side"
                cell
                :class="['side' + side, {best: scene.best[side][row][column]}]"
                :title="titleOf(side, row, column)"
                :value="scene.matrix[side][row][column]"
                @change="app.send('edit', {value: {side, row, column, to: $event}})"
              ></dl-field>
            </div>
          </td>
        </tr>
      </table>
    </div>
    <div ref="adding" class="row wrap">
      <button
        v-for="(what, side) in scene.roles === 2 ? ['a row', 'a column'] : ['a move']"
        :key="side"
        @click="app.send('add_action', {value: {side}})"
      >
        Add {{ what }}
      </button>
    </div>
    <p class="hint">
      Each cell pays the <b class="side0">row player</b>, then the
      <b class="side1">column player</b>.
      <template v-if="scene.tree"
        >The column player sees the row before picking. Its <b class="best">best reply</b> to each
        is underlined, and a green cell is a subgame-perfect outcome.</template
      >
      <template v-else
        >Each one's <b class="best">best reply</b> to the other's move is underlined. In a green
        cell nobody gains by switching alone: it is a Nash equilibrium.</template
      >
      <template v-if="scene.roles === 1"
        >Both players are alike, so each change applies to both.</template
      >
      <template v-else>Making both alike gives them the row player's moves and payoffs.</template>
    </p>
    <p v-if="scene.players > 2" class="hint">
      This is the game between two. It is watched in a group of {{ scene.players }}, until you edit
      it.
    </p>
    <p v-if="scene.options.total" class="hint">An agent gets the sum over its partners.</p>
    <p v-if="scene.options.self_play" class="hint">
      Each agent also plays itself, which the best replies and the analysis take into account.
    </p>
  </div>
</template>
<script>
module.exports = {
  props: ['scene'],
  inject: ['app'],
  methods: {
    titleOf(side, row, column) {
      const {actions, best} = this.scene,
        mark = best[side][row][column] ? ' (best reply)' : '';
      return `${side ? 'Column' : 'Row'} payoff at ${actions[0][row]}, ${actions[1][column]}${mark}`;
    },
    // The button that was pressed may be about to go.
    keepFocus() {
      this.$refs.adding.firstElementChild.focus({preventScroll: true});
    },
  },
};
</script>
