<!-- Who gets what: under the pair's convention if they keep one, and else in the latest cycles. -->
<template>
  <section class="card scene deal" aria-label="Who gets what">
    <h2>{{ frame.deal.headline }}</h2>
    <p v-if="showsRules">
      <template v-if="scene.agreement">
        In each cycle, each player <b>insists</b> or <b>gives way</b>. They agree if just one
        insists, and that one gets its way.
      </template>
      <template v-else>
        In each cycle, player 1 picks <b>up</b> or <b>down</b> in the table of payoffs, and player 2
        <b>left</b> or <b>right</b>.
      </template>
      <template v-if="!frame.seat"
        >They cannot talk, and learning takes long: try <b>+10 million</b>.</template
      >
    </p>
    <template v-if="cycles.length">
      <p v-if="pattern" class="basis">
        Their <b>convention</b>, the pattern that they have learnt to repeat:
        <dl-outcomes :scene="scene" :list="pattern"></dl-outcomes>
      </p>
      <p v-else class="basis">
        In the last {{ cycles.length > 1 ? `${cycles.length} cycles` : 'cycle' }}:
      </p>
      <div class="split">
        <p v-for="(reward, i) in rewards" :key="'player' + i" class="takings">
          Player {{ i + 1 }} gets <b>{{ reward }}</b> a cycle
        </p>
        <div class="portions">
          <span
            v-for="{name, mark, look, share} in outcomes.filter(each => each.share)"
            :key="name"
            class="tile"
            :class="look"
            :style="{flexGrow: 100 * share}"
            :title="`${name}: ${app.percent(share)}`"
          >
            <template v-if="share >= 0.2"
              >{{ app.percent(share) }}<small>{{ name }}</small></template
            >
            <template v-else>{{ mark }}</template>
          </span>
        </div>
      </div>
    </template>
    <ul class="outcome-key">
      <li v-for="{number, name, pays} in outcomes" :key="number">
        <dl-outcomes :scene="scene" :list="[number]"></dl-outcomes>
        <span
          >{{ name }} <small class="muted">pays {{ pays[0] }} and {{ pays[1] }}</small></span
        >
      </li>
    </ul>
    <div v-if="frame.latest.length" class="last-outcomes">
      <h3>The latest cycles, with the newest last</h3>
      <dl-outcomes :scene="scene" :list="frame.latest" :most="frame.latest.length"></dl-outcomes>
    </div>
    <p v-if="frame.unknown" class="muted hint unknown">{{ frame.unknown }}</p>
  </section>
</template>
<script>
// From left to right, so that each player's way lies on its own side.
const MARKS_IN_ORDER = 'A×○B';
const EARLY = 1000; // cycles, for which the rules stay on the screen

module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  computed: {
    pattern() {
      return this.frame.deal.pattern;
    },
    // Someone in a seat is not credited with the cycles before they sat down.
    cycles() {
      const {latest, seat} = this.frame;
      return seat ? latest.slice(Math.max(0, latest.length - seat.moves)) : this.pattern || latest;
    },
    showsRules() {
      return this.frame.seat ? !this.cycles.length : this.frame.cycle < EARLY;
    },
    outcomes() {
      const payoffs = this.app.apart(this.scene.points.flat()),
        place = outcome => MARKS_IN_ORDER.indexOf(outcome.mark);
      return this.scene.outcomes
        .map((outcome, number) => ({
          ...outcome,
          number,
          pays: payoffs.slice(2 * number, 2 * number + 2),
          share: this.meanOf(each => each === number),
        }))
        .sort((a, b) => place(a) - place(b));
    },
    // Beside the payoffs, so that a mean is never rounded to one of them.
    rewards() {
      const {points} = this.scene,
        means = [0, 1].map(player => this.meanOf(outcome => points[outcome][player]));
      return this.app.apart([...means, ...points.flat()]).slice(0, 2);
    },
  },
  methods: {
    meanOf(valueOf) {
      return this.cycles.reduce((sum, outcome) => sum + valueOf(outcome), 0) / this.cycles.length;
    },
  },
};
</script>
