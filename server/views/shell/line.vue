<!-- The page's websocket to its session. transport/line.py is the other end. -->
<template>
  <div v-if="offline" class="offline" role="alert">
    <b>Offline.</b> Trying to reach the server. Your work is kept, and what you do now will follow.
  </div>
  <span v-else hidden></span>
</template>
<script>
import {Connection} from '../../shared_js/connection.js';

const TIMING = {tick: 300, connecting: 14, silent: 4, grace: 4}; // heartbeats come every 0.4 s
const MORE = '+'; // begins every piece of an answer but the last

module.exports = {
  props: ['path', 'keeper'],
  data: () => ({offline: false}),
  mounted() {
    const url = location.origin + window.solara.rootPath + this.path;
    this.dismissKernel();
    this.connection = new Connection({
      url,
      knock: {url, status: 204},
      timing: TIMING,
      hello: this.greet,
      hear: this.hear,
      report: isOnline => (this.offline = !isOnline),
    });
    this.$emit('ready', this.connection);
  },
  beforeDestroy() {
    this.connection.close();
  },
  methods: {
    // It has delivered the page. Left connected, it would cover or remount it after every drop.
    dismissKernel() {
      const kernel = window.solara.debug.kernel();
      window.app.$data.wasConnected = false;
      kernel.dispose();
    },
    greet() {
      this.pieces = ''; // an answer that was cut short comes again from its start
      return this.keeper.hello();
    },
    hear(piece) {
      this.pieces += piece.slice(1);
      if (piece[0] === MORE) return;
      const answer = JSON.parse(this.pieces);
      this.pieces = '';
      if (this.connection.unanswered?.id === answer.id) this.connection.unanswered = null;
      this.$emit('answer', answer);
    },
  },
};
</script>
