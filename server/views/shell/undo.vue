<!-- The tab's Undo and Redo. Both always show, so that neither moves under a second press. -->
<template>
  <div class="undo">
    <button
      v-for="(word, verb) in words"
      :key="verb"
      :disabled="!history[verb]"
      :title="history[verb] ? `${word} ${history[verb]}` : `Nothing to ${verb}`"
      @click="app.send(verb)"
    >
      {{ word }}
    </button>
  </div>
</template>
<script>
module.exports = {
  props: {history: Object}, // what each would do
  inject: ['app'],
  data: () => ({words: {undo: 'Undo', redo: 'Redo'}}),
};
</script>
