<template>
  <main class="columns" :class="{teaching: scene.lesson}">
    <dl-sidebar :lesson="scene.lesson"
      ><dl-terms :setup="scene.setup" :names="scene.names" :caveat="scene.caveat"></dl-terms
    ></dl-sidebar>
    <div class="centre">
      <dl-transport
        :frame="frame"
        :moves="['Action 1', 'Action 2']"
        :suggested="scene.lesson ? scene.lesson.cycles : 100000"
      >
        <button @click="app.send('step', {value: 1e7})">+10 million</button>
      </dl-transport>
      <section class="card grow scene">
        <dl-plane :scene="scene" :average="frame.average"></dl-plane>
      </section>
      <section class="card">
        <div class="row heading">
          <b>Latest joint moves</b><span class="muted">{{ key }}</span>
        </div>
        <ol class="moves">
          <li
            v-for="(code, i) in frame.moves.slice(-30)"
            :key="i"
            :class="'move' + scene.names[code]"
          >
            {{ scene.names[code] }}
          </li>
        </ol>
        <p v-if="frame.unknown" class="muted hint unknown">{{ frame.unknown }}</p>
      </section>
      <dl-panels v-if="'panels' in frame" class="card" :pictures="frame.panels"></dl-panels>
      <section v-if="!scene.absent" class="charts card">
        <dl-chart :title="agreementTitle" :lines="line('s')" :guide="scene.perfect"></dl-chart>
        <dl-chart
          title="Share of A, x (player 1's way)"
          :lines="line('x')"
          share
          :guide="0.5"
        ></dl-chart>
      </section>
      <template v-else>
        <p class="card hint absent">{{ scene.absent }}</p>
        <section class="charts card">
          <dl-chart title="Player 1's payoff" :lines="line('reward1')"></dl-chart>
          <dl-chart title="Player 2's payoff" :lines="line('reward2')"></dl-chart>
        </section>
      </template>
    </div>
    <dl-bargainer :scene="scene" :frame="frame"></dl-bargainer>
  </main>
</template>
<script>
module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  computed: {
    agreementTitle() {
      const {beyond, perfect} = this.scene,
        number = this.app.number;
      return beyond
        ? `Joint payoff s (A or B gives ${number(perfect)}; move ${beyond.move} gives ${number(beyond.s)})`
        : `Agreement s (${number(perfect)} is perfect)`;
    },
    key() {
      const named = this.scene.names.map((name, move) =>
        name.length === 1 ? `${name} is ${(move >> 1) + 1}${(move % 2) + 1}; ` : '',
      );
      return `${named.join('')}12 means that player 1 played 1, and player 2 played 2`;
    },
  },
  methods: {
    line(name) {
      return [this.app.lineOf(this.frame.charts, name)];
    },
  },
};
</script>
