<!-- Errors, notices and long work, in bars below the page, where they cover nothing. -->
<template>
  <div class="toasts">
    <div v-if="app.blocked && app.refusals.length" class="toast bad" role="alert">
      <span>Nothing was run, since a value was refused. {{ app.refusals[0].text }}</span>
      <button @click="app.refusals.forEach(each => each.source.revert())">
        Keep the old value
      </button>
    </div>
    <div v-else-if="app.error && !app.errorPlaced" class="toast bad" role="alert">
      <span>{{ app.error.text }}</span>
      <button @click="app.error = null">OK</button>
    </div>
    <div v-else-if="app.notice" class="toast" role="status">
      <span>{{ app.notice }}</span>
      <button @click="app.notice = null">OK</button>
    </div>
    <div v-if="app.history.unbuilt && !app.rebuilding" class="toast" role="status">
      <span>Some of your work is not back yet. It is kept until you want it.</span>
      <button @click="app.send('resume')">Bring it back</button>
    </div>
    <div v-if="app.busy" class="toast busy" role="status">
      <span>{{ app.busy.text }}</span>
      <progress v-if="app.busy.done !== null" :value="app.busy.done"></progress>
      <progress v-else></progress>
      <button @click="app.send('stop', {name: app.busy.owner})">Stop</button>
    </div>
  </div>
</template>
<script>
module.exports = {inject: ['app']};
</script>
