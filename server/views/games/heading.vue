<!-- The heading of a matrix's row or column: the action's name, and a button that removes it. -->
<template>
  <div class="both">
    <dl-field
      cell
      :title="`Name of ${kind} ${action + 1}`"
      :value="names[action]"
      @change="app.send('rename_action', {value: {side, action, to: $event}})"
    ></dl-field>
    <button v-if="names.length > 2" :aria-label="`Remove ${kind} ${names[action]}`" @click="remove">
      ×
    </button>
  </div>
</template>
<script>
module.exports = {
  props: {side: Number, action: Number, names: Array},
  inject: ['app'],
  computed: {
    kind() {
      return this.side ? 'column' : 'row';
    },
  },
  methods: {
    remove() {
      this.app.send('remove_action', {value: {side: this.side, action: this.action}});
      this.$emit('removed');
    },
  },
};
</script>
