<template>
  <main class="editor" :class="{wide: scene.matrix && scene.actions[1].length > 5}">
    <section class="card form">
      <h2>Payoffs</h2>
      <div class="row end">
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
            [1, 'Symmetric'],
            [2, 'Two roles'],
          ]"
          @change="app.send('roles', {value: $event})"
        ></dl-field>
        <dl-field
          v-else
          key="players"
          label="Players"
          name="players"
          :value="scene.C.length"
          :options="[2, 3, 4, 5, 6, 7, 8, 9].map(n => [n, n])"
          @change="app.send('players', {value: $event})"
        ></dl-field>
        <dl-upload command="game_file">Load a game…</dl-upload>
      </div>
      <p>{{ scene.idea }} Edit any number to see what changes.</p>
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
        <button @click="app.send('use', {name: 'space'})">
          {{ scene.matrix ? 'Play it in' : 'Stretch it over' }} the Watch page's space
        </button>
        <button v-if="scene.matrix" @click="app.send('download')">Download</button>
        <template v-else>
          <button @click="download">Download (CSV)</button>
          <button @click="app.send('roles', {value: 1})">Edit as a two-player matrix</button>
        </template>
      </div>
      <p class="muted hint">Watching it restarts the run on the Watch page.</p>
      <template v-if="scene.class"
        ><h3>The four classes</h3>
        <p
          v-for="(meaning, name) in scene.classes"
          :key="name"
          class="hint"
          :class="{muted: name !== scene.class}"
        >
          <b>{{ name }}</b
          >: {{ meaning }}
        </p></template
      >
    </section>
    <section class="card form">
      <h2>What kind of game is it?</h2>
      <p v-if="scene.class" class="reason verdict">
        Class: <b>{{ scene.class }}</b
        >. In such a game, {{ scene.classes[scene.class] }}.
      </p>
      <dl v-if="scene.matrix" class="findings">
        <div v-for="(lines, heading) in scene.findings" :key="heading">
          <dt>{{ heading }}</dt>
          <dd v-for="(line, at) in lines" :key="at">{{ line }}</dd>
        </div>
      </dl>
      <table v-else class="outcomes">
        <tr>
          <th>Outcome</th>
          <th>Each C gets</th>
          <th>Each D gets</th>
          <th>All together</th>
          <th>Stable?</th>
          <th>Efficient?</th>
        </tr>
        <tr v-for="(total, d) in scene.totals" :key="d">
          <th>{{ 'C'.repeat(scene.C.length - d) + 'D'.repeat(d) }}</th>
          <td>{{ d < scene.C.length ? app.number(Number(scene.C[d])) : '' }}</td>
          <td>{{ d ? app.number(Number(scene.D[d - 1])) : '' }}</td>
          <td>{{ app.number(total) }}</td>
          <td>
            <span v-if="scene.strict.includes(d)" class="badge">Strict Nash</span
            ><span v-if="scene.weak.includes(d)" class="badge weak">Weak Nash</span>
          </td>
          <td><span v-if="scene.pareto.includes(d)" class="badge good">Pareto-optimal</span></td>
        </tr>
      </table>
      <p class="hint">
        <b>Strict Nash equilibrium</b>: anyone who switches alone loses. <b>Weak</b>: nobody gains
        by switching alone, but somebody would not lose.
      </p>
      <p class="hint">
        <b>Pareto-optimal</b>: no other outcome is better for somebody and worse for nobody.
      </p>
      <template v-if="scene.matrix">
        <p class="hint">
          <b>Mixed equilibrium</b>: players choose by chance, and nobody gains by other chances.
        </p>
        <p class="hint">
          <b>Strictly dominated</b>: another action always pays more. <b>Weakly</b>: it never pays
          less, and sometimes more. <b>Iterated</b>: both drop all such actions, and look again.
        </p>
      </template>
    </section>
  </main>
</template>
<script>
module.exports = {
  props: ['scene'],
  inject: ['app'],
  computed: {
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
