<template>
  <main class="columns bargaining" :class="{teaching: scene.lesson}">
    <dl-sidebar :lesson="scene.lesson"><dl-terms :scene="scene"></dl-terms></dl-sidebar>
    <div class="centre">
      <dl-transport
        :frame="frame"
        :moves="scene.move_names[frame.seat ? frame.seat.agent : 0]"
        :suggested="scene.lesson ? scene.lesson.cycles : 100000"
      >
        <button @click="app.send('step', {value: 1e7})">+10 million</button>
      </dl-transport>
      <dl-deal :scene="scene" :frame="frame"></dl-deal>
      <dl-panels v-if="'panels' in frame" class="card" :pictures="frame.panels"></dl-panels>
      <section class="card further">
        <dl-tabs v-model="tab" :names="['Over time', 'If one breaks it', 'Theory']"></dl-tabs>
        <dl-progress v-if="tab === 'Over time'" :scene="scene" :charts="frame.charts"></dl-progress>
        <dl-plane v-else-if="tab === 'Theory'" :scene="scene" :average="frame.average"></dl-plane>
        <dl-breaking v-else :scene="scene" :deal="frame.deal"></dl-breaking>
      </section>
    </div>
    <dl-bargainer :scene="scene" :frame="frame"></dl-bargainer>
  </main>
</template>
<script>
module.exports = {props: ['scene', 'frame'], inject: ['app'], data: () => ({tab: 'Over time'})};
</script>
