<!-- A round robin: its form, and the results for one length of match at a time. -->
<template>
  <main class="stack">
    <div class="row wrap"><dl-comparing></dl-comparing></div>
    <div class="tournament">
      <aside class="card form" aria-label="Tournament">
        <dl-field
          label="Game"
          :value="form.game"
          :options="form.games"
          @change="$event && app.send('arena', {name: $event})"
        ></dl-field>
        <button @click="app.send('arena')">Take the Watch page's game</button>
        <fieldset class="entrants">
          <legend>Methods</legend>
          <label v-for="name in form.offered" :key="name"
            ><input
              type="checkbox"
              :checked="form.entrants.includes(name)"
              @click.prevent="app.send('entrant', {name, value: !form.entrants.includes(name)})"
            />
            {{ name }}</label
          >
        </fieldset>
        <dl-field
          label="Methods as text"
          hint="(or AR:alpha=0.1)"
          :value="form.entrants.join(', ')"
          @change="set('methods', $event)"
        ></dl-field>
        <div class="numbers">
          <dl-field
            v-for="(label, name) in numbers"
            :key="name"
            :label="label"
            :value="form[name]"
            @change="set(name, $event)"
          ></dl-field>
        </div>
        <label
          ><input
            type="checkbox"
            :checked="form.count_self_play"
            @click.prevent="set('count_self_play', !form.count_self_play)"
          />
          Count matches with itself</label
        >
        <button class="main" @click="app.send('tournament')">Play the tournament</button>
      </aside>
      <section v-if="!shown" class="card form">
        <h2>A round robin</h2>
        <p>
          Every method plays every other, and itself. Both players start each match afresh, and a
          score is the mean reward a cycle over the whole match. Predict the winner, then play.
        </p>
        <p>
          The first game is the prisoner's dilemma with the payoffs 5, 3, 1 and 0. For other
          payoffs, set a game up on the Watch page, and take it from there.
        </p>
        <p>For several lengths of match, put commas between them, as in 200, 3000.</p>
      </section>
      <div v-else class="standings">
        <section class="card row wrap">
          <dl-tabs
            v-if="lengths.length > 1"
            :value="lengths[frame.place]"
            :names="lengths"
            @input="app.send('part', {name: 'length', value: lengths.indexOf($event)})"
          ></dl-tabs>
          <p class="hint grow">
            {{ scene.words }}
            <b v-if="scene.stale">The form has changed since: play again.</b>
          </p>
          <dl-share :offered="downloads" :code="app.code" @close="app.code = null"></dl-share>
        </section>
        <section ref="ranking" class="card">
          <h2>Ranking</h2>
          <table class="ranking">
            <caption>
              Mean reward a cycle, with its 95% interval
            </caption>
            <tr v-for="(name, i) in shown.names" :key="name">
              <td>{{ shown.ranks[i] }}</td>
              <th>{{ name }}</th>
              <td>
                <b>{{ aligned(shown.scores[i][0]) }}</b>
              </td>
              <td class="muted">{{ margin(shown.scores[i]) }}</td>
            </tr>
          </table>
        </section>
        <dl-pairs :names="shown.names" :pairs="shown.pairs"></dl-pairs>
        <section class="card spreading">
          <dl-chart
            title="Replicator dynamics: a method's share grows while it scores above the mean"
            unit="Generation"
            :lines="shares"
            share
          ></dl-chart>
        </section>
      </div>
    </div>
  </main>
</template>
<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  data: () => ({
    numbers: {lengths: 'Match lengths', repetitions: 'Repetitions', noise: 'Noise', seed: 'Seed'},
    downloads: {
      ranking: 'The ranking (CSV)',
      pairs: 'Scores of pairs (CSV)',
      replicator: 'Replicator dynamics (CSV)',
      python: 'Python lines',
    },
  }),
  computed: {
    form() {
      return this.scene.form;
    },
    shown() {
      return this.scene.by[this.frame.place];
    },
    lengths() {
      return this.scene.by.map(({cycles}) => `${this.app.whole(cycles)} cycles`);
    },
    // In the order of the names, so that each keeps its look from one length to another.
    shares() {
      const x = this.app.unpack(this.shown.generations);
      return this.shown.names
        .map((label, i) => ({label, x, y: this.app.unpack(this.shown.shares[i])}))
        .sort((a, b) => a.label.localeCompare(b.label));
    },
  },
  watch: {
    // On a phone, new results lie below the form.
    'scene.words'() {
      this.$nextTick(() => this.$refs.ranking?.scrollIntoView({block: 'nearest'}));
    },
  },
  methods: {
    set(name, value) {
      this.app.send('entry', {name, value});
    },
    // With as many decimals as give the largest score four digits.
    aligned(value) {
      const largest = Math.max(...this.shown.scores.map(([score]) => Math.abs(score))),
        decimals = 3 - Math.floor(Math.log10(largest || 1));
      if (decimals < 0 || decimals > 6) return this.app.number(value);
      return value.toFixed(decimals).replace('-', '−');
    },
    margin([, low, high]) {
      return low === null ? '' : `± ${this.aligned((high - low) / 2)}`;
    },
  },
};
</script>
