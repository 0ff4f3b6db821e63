<!-- Loads a network's file. How to read it is folded away, until a file raises the question. -->
<template>
  <div class="form">
    <dl-upload command="network" :value="{mutual, missing, weights}">Load a network…</dl-upload>
    <details ref="options">
      <summary>How to read the file</summary>
      <div class="form">
        <p class="muted hint">Choose these first. They apply to the next file that you load.</p>
        <dl-field
          label="Link two if"
          :value="mutual"
          :options="mutuals"
          @change="mutual = $event"
        ></dl-field>
        <dl-field
          label="Numbers that mean “no answer”"
          name="missing"
          placeholder="such as 9, 10"
          :value="missing"
          @change="missing = $event"
        ></dl-field>
        <label><input v-model="weights" type="checkbox" /> Stronger ties count more</label>
      </div>
    </details>
  </div>
</template>
<script>
module.exports = {
  inject: ['app'],
  data: () => ({
    mutual: 'either',
    missing: '',
    weights: false,
    mutuals: [
      ['either', 'either names the other'],
      ['both', 'both name each other'],
    ],
  }),
  computed: {
    problem() {
      return this.app.problem('missing');
    },
  },
  watch: {
    problem(text) {
      if (text) this.$refs.options.open = true;
    },
  },
};
</script>
