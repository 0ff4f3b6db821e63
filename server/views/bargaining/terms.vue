<!-- A bargain's settings. -->
<template>
  <div class="form">
    <table class="terms bargain-payoffs">
      <caption>
        Payoffs: player 1's, then player 2's
      </caption>
      <tr>
        <td></td>
        <th v-for="move in scene.move_names[1]" :key="move" colspan="2">
          <small>Player 2</small> {{ move }}
        </th>
      </tr>
      <template v-for="(move, row) in scene.move_names[0]">
        <tr :key="'tiles' + row">
          <th rowspan="2"><small>Player 1</small> {{ move }}</th>
          <td v-for="column in [0, 1]" :key="column" colspan="2">
            <dl-outcomes :scene="scene" :list="[2 * row + column]"></dl-outcomes>
          </td>
        </tr>
        <tr :key="row">
          <td v-for="place in [0, 1, 2, 3].map(i => 4 * row + i)" :key="place">
            <dl-field
              cell
              :title="`Player ${(place % 2) + 1}'s payoff, ${corners[place >> 1]}`"
              :value="setup.matrix[place]"
              @change="set(`matrix.${place}`, $event)"
            ></dl-field>
          </td>
        </tr>
      </template>
    </table>
    <small v-if="app.problem('matrix')" class="problem" role="alert">{{
      app.problem('matrix')
    }}</small>
    <p v-if="!scene.agreement" class="muted hint absent">
      These payoffs have no two rival agreements, so moves are named by their place. An agreement is
      an outcome that no other beats for both, and in which neither gains by switching.
    </p>
    <dl-both :settings="setup.memory"></dl-both>
    <div class="row end">
      <dl-field
        class="grow"
        inline
        label="Seed"
        name="seed"
        :value="setup.seed"
        @change="set('seed', $event)"
      ></dl-field>
      <button @click="set('seed', '')">New</button>
    </div>
    <details>
      <summary>How they learn</summary>
      <dl-both :settings="setup.learning"></dl-both>
    </details>
    <details>
      <summary>A note on the paper</summary>
      <p class="muted hint caveat">
        The model is from Mizuno, Matsumoto, Ito and Terada's paper on bargaining with history.
        {{ scene.caveat }}
      </p>
    </details>
  </div>
</template>
<script>
module.exports = {
  props: ['scene'],
  inject: ['app'],
  data: () => ({corners: ['top left', 'top right', 'bottom left', 'bottom right']}),
  computed: {
    setup() {
      return this.scene.setup;
    },
  },
  methods: {
    set(name, value) {
      this.app.send('set', {value: {[name]: value}});
    },
  },
};
</script>
