<template>
  <details ref="menu" class="seat" @keydown.esc="$refs.menu.open = false">
    <summary>Take this seat</summary>
    <div class="menu up">
      <button v-for="(title, name) in choices" :key="name" @click="take(name)">{{ title }}</button>
    </div>
  </details>
</template>
<script>
module.exports = {
  inject: ['app'],
  data: () => ({
    choices: {
      present: 'Against the learners as they are',
      trained: 'Against trained learners',
      fresh: 'Against fresh learners (restarts)',
    },
  }),
  methods: {
    take(name) {
      this.$refs.menu.open = false;
      this.app.send('seat', {name});
    },
  },
};
</script>
