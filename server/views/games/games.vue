<!-- The Games page: a game to edit, beside what theory says of it. -->
<template>
  <main class="editor" :class="{wide: scene.matrix && scene.actions[1].length > 5}">
    <section class="card form">
      <h2>Payoffs</h2>
      <div class="row end wrap">
        <dl-field
          class="grow"
          label="Start from"
          :value="scene.known ? scene.name : ''"
          :options="scene.known ? scene.games : [['', scene.name], ...scene.games]"
          @change="$event && app.send('pick', {name: $event})"
        ></dl-field>
        <dl-field
          v-if="scene.matrix"
          key="roles"
          label="Roles"
          :value="scene.roles"
          :options="[
            [1, 'Both alike'],
            [2, 'Two roles'],
          ]"
          @change="app.send('roles', {value: $event})"
        ></dl-field>
        <dl-field
          v-else
          key="players"
          label="Agents"
          name="players"
          :value="scene.C.length"
          :options="[2, 3, 4, 5, 6, 7, 8, 9].map(n => [n, n])"
          @change="app.send('players', {value: $event})"
        ></dl-field>
        <dl-field
          v-if="scene.matrix"
          label="Who moves"
          :value="scene.tree ? 'in turns' : 'at once'"
          :options="[
            ['at once', 'Both at once'],
            ['in turns', 'Row, then column'],
          ]"
          @change="app.send('order', {name: $event})"
        ></dl-field>
        <dl-upload command="game_file">Load a game…</dl-upload>
      </div>
      <p>
        <template v-if="hasCAndD">The moves are C (cooperate) and D (defect).</template>
        {{ scene.idea }} Edit any number to see what changes.
      </p>
      <dl-matrix v-if="scene.matrix" :scene="scene"></dl-matrix>
      <table v-else class="payoffs">
        <tr>
          <th>Others playing D</th>
          <th v-for="(_, d) in scene.C" :key="d">{{ d }}</th>
        </tr>
        <tr v-for="action in ['C', 'D']" :key="action">
          <th>I play {{ action }} and get</th>
          <td v-for="(payoff, d) in scene[action]" :key="d">
            <dl-field
              cell
              :title="`Payoff of ${action} when ${d} others play D`"
              :value="payoff"
              @change="edit(action, d, $event)"
            ></dl-field>
          </td>
        </tr>
      </table>
      <small v-if="problem" class="problem" role="alert">{{ problem }}</small>
      <div class="row wrap">
        <button class="main" @click="app.send('use')">
          Watch {{ scene.players === 2 ? 'a pair' : 'a group' }} play it
        </button>
      </div>
      <p class="muted hint">
        This starts a new run of {{ scene.players }} agents, who learn by the method
        {{ scene.method }}. Set-up, on Watch, explains it and offers others.
      </p>
      <div class="row wrap">
        <button @click="app.send('use', {name: 'space'})">Play it in my set-up on Watch</button>
        <button v-if="scene.matrix" @click="app.send('download')">Download</button>
        <template v-else>
          <button @click="download">Download</button>
          <button @click="app.send('roles', {value: 1})">Edit as a two-player matrix</button>
        </template>
      </div>
    </section>
    <dl-analysis :scene="scene"></dl-analysis>
  </main>
</template>
<script>
module.exports = {
  props: ['scene'],
  inject: ['app'],
  computed: {
    hasCAndD() {
      return !this.scene.matrix || this.scene.actions.every(names => names.join() === 'C,D');
    },
    problem() {
      return this.app.problem('payoffs') || this.app.problem('game');
    },
  },
  methods: {
    edit(action, defectors, to) {
      this.app.send('edit', {value: {action, defectors, to}});
    },
    download() {
      this.app.save(
        'game.csv',
        'defectors,C,D\n' + this.scene.C.map((c, d) => `${d},${c},${this.scene.D[d]}\n`).join(''),
      );
    },
  },
};
</script>
