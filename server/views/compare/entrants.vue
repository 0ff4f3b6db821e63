<!-- The methods that can enter a tournament, in groups. Each says what it does. -->
<template>
  <details class="card entrants">
    <summary>
      <b>Who plays: {{ form.entrants.length }} methods</b>
    </summary>
    <div class="groups">
      <fieldset v-for="{title, methods} in form.offered" :key="title">
        <legend>{{ title }}</legend>
        <label v-for="[name, summary] in methods" :key="name">
          <input
            type="checkbox"
            :aria-label="name"
            :checked="form.entrants.includes(name)"
            @click.prevent="app.send('entrant', {name, value: !form.entrants.includes(name)})"
          />
          <span
            ><b>{{ name }}</b> <span class="muted">{{ summary }}</span></span
          >
        </label>
      </fieldset>
    </div>
  </details>
</template>
<script>
module.exports = {
  props: ['form', 'results'],
  inject: ['app'],
  watch: {results: 'makeWay'},
  mounted() {
    this.makeWay();
  },
  methods: {
    // The list folds away for new results, which then lie just below the button that asked for them.
    makeWay() {
      this.$el.open = !this.results;
    },
  },
};
</script>
