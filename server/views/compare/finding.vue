<!-- Compare's answer: what the repeats say of the first charted measure that both sides have. -->
<template>
  <section class="card finding">
    <div class="grow" aria-live="polite">
      <h2>{{ finding ? finding.headline : 'Do A and B end up differently?' }}</h2>
      <p v-if="finding">{{ finding.doubt }}</p>
      <p v-else-if="repeats">None of these charts applies to both. Choose another.</p>
      <p v-else>One run may be luck. To find out, run each of them many times.</p>
      <p v-if="repeats" class="muted hint">
        Means over {{ repeats.trials }} runs of each, from seed {{ scene.seed }}, in the last
        {{ app.whole(repeats.window) }} of {{ app.whole(repeats.cycles) }} cycles.
        <template v-if="finding && finding.scalesDiffer"
          >The games differ, so their rewards may be on different scales.</template
        >
      </p>
    </div>
    <button v-if="canAddMore" :class="{main: !repeats}" @click="app.send('repeat')">
      Repeat 100 times{{ repeats ? `, to cycle ${app.whole(length)}` : '' }}
    </button>
  </section>
</template>
<script>
const ROUNDING = 1e-12; // as a part of the means

module.exports = {
  props: ['scene', 'cycle'],
  inject: ['app'],
  computed: {
    repeats() {
      return this.scene.repeats;
    },
    // Repeating again gives the same numbers, unless the runs are now to be of another length.
    canAddMore() {
      return !this.repeats || this.repeats.cycles !== this.length;
    },
    length() {
      return Math.max(this.cycle, this.scene.fewest_repeated);
    },
    finding() {
      const column = this.repeats && this.scene.charted.find(({name}) => this.repeats.gaps[name]);
      if (!column) return null;
      const means = this.repeats.sides.map(side => side[column.name].end[0]),
        noise = ROUNDING * Math.max(...means.map(Math.abs)),
        gap = this.repeats.gaps[column.name].map(each => (Math.abs(each) > noise ? each : 0));
      return {
        ...this.words(column, means, gap),
        scalesDiffer: column.name === 'reward' && this.scene.games_differ,
      };
    },
  },
  methods: {
    // `gap` is A's mean less B's, and the ends of its 95% interval.
    words(column, means, [gap, low, high]) {
      const isReward = column.name === 'reward',
        what = isReward ? 'what agents earn' : `“${column.title}”`,
        texts = this.app.apart(means, column.is_share),
        figures = ([one, other]) => `${one} against ${other}${isReward ? ' a cycle' : ''}`;
      if (!this.scene.differences.length)
        return {
          headline: `A and B are the same, so any gap in ${what} is luck: ${figures(texts)}.`,
          doubt: 'Change one thing in B, and repeat again.',
        };
      if (low <= 0 && high >= 0)
        return {
          headline: `No clear difference in ${what}: ${figures(texts)}.`,
          doubt: this.unclear(column, low, high),
        };
      const [upper, lower] = gap > 0 ? 'AB' : 'BA',
        claim = isReward ? 'Agents earn more' : `${what} is higher`;
      if (gap < 0) texts.reverse();
      return {
        headline: `${claim} in ${upper} than in ${lower}: ${figures(texts)}.`,
        doubt: this.clear(column, low, high),
      };
    },
    clear(column, ...ends) {
      const [least, most] = this.sizes(
        column,
        ends.map(Math.abs).sort((a, b) => a - b),
      );
      if (least === most) return `The gap was ${most}${this.unit(column)} in every run.`;
      return (
        'Luck alone would seldom give such a gap. With 95% confidence, it is between ' +
        `${least} and ${most}${this.unit(column)}.`
      );
    },
    unclear(column, low, high) {
      if (low === high) return 'Every run gave the same.';
      const [ofB, ofA] = this.sizes(column, [-low, high]);
      return (
        'Luck could explain the gap. With 95% confidence, ' +
        `A is at most ${ofA}${this.unit(column)} above B, and at most ${ofB} below it.`
      );
    },
    sizes(column, gaps) {
      return this.app.apart(gaps.map(gap => (column.is_share ? 100 * gap : gap)));
    },
    unit: column => (column.is_share ? ' percentage points' : ''),
  },
};
</script>
