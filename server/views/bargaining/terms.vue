<!-- A bargain's settings. -->
<template>
  <div class="form">
    <table class="terms">
      <caption>
        Payoffs to player 1, player 2
      </caption>
      <tr>
        <th></th>
        <th colspan="2">2 plays 1</th>
        <th colspan="2">2 plays 2</th>
      </tr>
      <template v-for="row in [0, 1]">
        <tr :key="'names' + row">
          <td></td>
          <td v-for="i in [0, 1]" :key="i" class="move" colspan="2">{{ names[2 * row + i] }}</td>
        </tr>
        <tr :key="row">
          <th>1 plays {{ row + 1 }}</th>
          <td v-for="i in [0, 1, 2, 3]" :key="i">
            <dl-field
              cell
              :title="`Player ${(i % 2) + 1}'s payoff at ${row + 1}${(i >> 1) + 1}`"
              :value="setup.matrix[4 * row + i]"
              @change="set('matrix', 4 * row + i, $event)"
            ></dl-field>
          </td>
        </tr>
      </template>
    </table>
    <small v-if="app.problem('matrix')" class="problem" role="alert">{{
      app.problem('matrix')
    }}</small>
    <table class="terms">
      <tr>
        <th></th>
        <th>Player 1</th>
        <th>Player 2</th>
      </tr>
      <template v-for="(label, name) in setup.titles">
        <tr :key="name">
          <th>{{ label }}</th>
          <td v-for="i in [0, 1]" :key="i">
            <dl-field
              cell
              :title="`${label}, player ${i + 1}`"
              :value="setup[name][i]"
              @change="set(name, i, $event)"
            ></dl-field>
          </td>
        </tr>
        <tr v-if="app.problem(name)" :key="name + '!'">
          <td colspan="3">
            <small class="problem" role="alert">{{ app.problem(name) }}</small>
          </td>
        </tr>
      </template>
    </table>
    <div class="row end">
      <dl-field
        class="grow"
        inline
        label="Seed"
        name="seed"
        :value="setup.seed"
        @change="app.send('set', {value: {seed: $event}})"
      ></dl-field>
      <button @click="app.send('set', {value: {seed: ''}})">New</button>
    </div>
    <p class="muted hint caveat">{{ caveat }}</p>
  </div>
</template>
<script>
module.exports = {
  props: ['setup', 'caveat', 'names'],
  inject: ['app'],
  methods: {
    set(name, place, value) {
      this.app.send('set', {value: {[`${name}.${place}`]: value}});
    },
  },
};
</script>
