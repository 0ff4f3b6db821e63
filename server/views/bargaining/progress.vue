<!-- A bargain's charts: the paper's x and s where the payoffs define them, and else the rewards. -->
<template>
  <div v-if="scene.agreement" class="charts">
    <dl-chart
      key="x"
      title="Agreements that go player 1's way"
      note="At 50% each gets its way as often. In the equations this is x."
      :lines="line('x')"
      share
      :guide="0.5"
      empty="They have not agreed yet"
    ></dl-chart>
    <dl-chart
      key="s"
      title="Weighted sum of rewards"
      :note="meaningOfS"
      :lines="line('s')"
      :guide="scene.agreement.s"
    ></dl-chart>
  </div>
  <div v-else class="charts">
    <dl-chart
      v-for="player in [1, 2]"
      :key="player"
      :title="`Player ${player}'s reward`"
      :lines="line(`reward${player}`)"
    ></dl-chart>
  </div>
</template>
<script>
module.exports = {
  props: ['scene', 'charts'],
  inject: ['app'],
  computed: {
    meaningOfS() {
      const {weight, s, best} = this.scene.agreement,
        [agreed, most] = this.app.apart([s, best ? best.s : s]);
      const times = weight === 1 ? '' : `${this.app.number(weight)} × `,
        better = best ? `; “${this.scene.outcomes[best.outcome].name}” gives ${most}` : '';
      return `s = player 1's + ${times}player 2's. Agreeing gives ${agreed}${better}.`;
    },
  },
  methods: {
    line(name) {
      return [this.app.lineOf(this.charts, name)];
    },
  },
};
</script>
