<!-- What theory says of the game on the Games page. -->
<template>
  <section class="card form">
    <h2>What kind of game is it?</h2>
    <p v-if="scene.class" class="reason verdict">
      In this game, {{ scene.classes[scene.class] }}.<br />
      <small class="muted">The name for this class of games is “{{ scene.class }}”.</small>
    </p>
    <template v-if="!scene.matrix">
      <table class="outcomes">
        <tr>
          <th>Moves</th>
          <th>Each C gets</th>
          <th>Each D gets</th>
          <th>All together</th>
          <th>Stable?</th>
          <th>Efficient?</th>
        </tr>
        <tr v-for="(total, d) in scene.totals" :key="d">
          <th>{{ 'C'.repeat(scene.players - d) + 'D'.repeat(d) }}</th>
          <td>{{ d < scene.players ? app.number(Number(scene.C[d])) : '' }}</td>
          <td>{{ d ? app.number(Number(scene.D[d - 1])) : '' }}</td>
          <td>{{ app.number(total) }}</td>
          <td>
            <span v-if="scene.strict.includes(d)" class="badge">Stable</span>
            <span v-if="scene.weak.includes(d)" class="badge weak">Only just</span>
          </td>
          <td><span v-if="scene.pareto.includes(d)" class="badge good">Efficient</span></td>
        </tr>
      </table>
      <p class="hint">
        <b>Stable</b>: anyone who switches alone loses (a strict Nash equilibrium).
        <template v-if="scene.weak.length">
          <b>Only just</b>: nobody gains by it, but somebody would not lose (a weak one).
        </template>
      </p>
      <p class="hint">
        <b>Efficient</b>: no other outcome is better for somebody and worse for nobody
        (Pareto-optimal).
      </p>
    </template>
    <template v-if="scene.tree">
      <dl class="findings">
        <div>
          <dt>
            Subgame-perfect outcomes<br />
            <small class="muted">each wants the most points, and the first thinks ahead</small>
          </dt>
          <dd>
            <p v-for="line in scene.tree.outcomes" :key="line">{{ line }}</p>
          </dd>
        </div>
      </dl>
      <dl-tree :tree="scene.tree"></dl-tree>
      <h2>If both moved at once</h2>
    </template>
    <dl v-if="scene.findings" class="findings">
      <div v-for="[heading, lines] in findings" :key="heading">
        <dt>
          {{ heading }}<br /><small class="muted">{{ meanings[heading] }}</small>
        </dt>
        <dd>
          <p v-for="(line, at) in lines" :key="at">{{ line }}</p>
        </dd>
      </div>
    </dl>
    <details v-if="scene.class">
      <summary>The four classes</summary>
      <p v-for="(meaning, name) in scene.classes" :key="name" class="hint">
        <b>{{ name }}</b
        >: {{ meaning }}
      </p>
    </details>
  </section>
</template>
<script>
module.exports = {
  props: ['scene'],
  inject: ['app'],
  computed: {
    // Equilibria come first. A table of outcomes already says which are stable and which efficient.
    findings() {
      const isEquilibrium = ([heading]) => heading.endsWith('equilibria'),
        isInTable = ([heading]) => !this.scene.matrix && /Nash|Pareto/.test(heading);
      return Object.entries(this.scene.findings)
        .filter(each => !isInTable(each))
        .sort((one, other) => isEquilibrium(other) - isEquilibrium(one));
    },
  },
  data: () => ({
    // By the headings of PairAnalysis.findings.
    meanings: {
      'Strictly dominated': 'another move always pays more',
      'Only weakly dominated': 'another never pays less, and sometimes more',
      'Left by iterated strict dominance': 'both drop dominated moves, again and again',
      'Left by iterated weak dominance': 'they drop weakly dominated moves too',
      'Strict Nash equilibria': 'anyone who switches alone loses',
      'Weak Nash equilibria': 'nobody gains by switching, but somebody would not lose',
      'Mixed equilibria': 'they choose by chance, and nobody gains by other chances',
      'Pareto-optimal': 'nothing else is better for one and worse for neither',
    },
  }),
};
</script>
