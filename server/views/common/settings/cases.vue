<!-- A button for each case of a lesson, which restarts the run with that case's settings. -->
<template>
  <div v-if="lesson.variants" class="cases" role="group" aria-label="Cases">
    <button
      v-for="{place, label, running} in lesson.cases"
      :key="place"
      :aria-pressed="String(running)"
      @click="app.send('case', {value: place})"
    >
      {{ label }} <small v-if="running">shown</small>
    </button>
  </div>
</template>
<script>
module.exports = {props: ['lesson'], inject: ['app']};
</script>
