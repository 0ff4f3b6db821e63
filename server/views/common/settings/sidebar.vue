<!-- The settings of a page, and the lesson if one is open. -->
<template>
  <aside class="sidebar card" aria-label="Set-up" @jump="tab = 'Lesson'">
    <dl-tabs v-if="lesson" v-model="tab" :names="['Lesson', 'Set-up']"></dl-tabs>
    <h2 v-else>Set-up</h2>
    <div class="scroll">
      <dl-lesson
        v-if="lesson"
        v-show="tab === 'Lesson'"
        :key="lesson.title"
        :lesson="lesson"
      ></dl-lesson>
      <div v-if="!lesson || tab === 'Set-up'">
        <p class="muted hint">Changing these restarts the run.</p>
        <slot></slot>
      </div>
    </div>
  </aside>
</template>
<script>
module.exports = {props: ['lesson'], data: () => ({tab: 'Lesson'})};
</script>
