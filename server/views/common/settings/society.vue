<!-- The rules by which a population changes, and its traits. `at` gives a field's name on this page. -->
<template>
  <details class="society">
    <summary>
      Society<span v-if="inForce" class="muted">: {{ inForce }}</span>
    </summary>
    <div class="form">
      <template v-for="{setting, label, rule, choices, summary, fields} in rules">
        <dl-field
          :key="setting"
          :label="label"
          :name="at(setting)"
          :value="rule"
          :options="choices"
          @change="$emit('change', `${setting}.pick`, $event)"
        ></dl-field>
        <p v-if="summary" :key="`${setting} summary`" class="muted hint">
          {{ summary[0].toUpperCase() + summary.slice(1) }}.
        </p>
        <dl-declared
          :key="`${setting}.${rule}`"
          class="own"
          :fields="fields"
          :prefix="at(`${setting}.`)"
          @change="(name, value) => $emit('change', `${setting}.${name}`, value)"
        ></dl-declared>
      </template>
      <dl-traits
        :traits="traits"
        :at="at"
        @change="(...change) => $emit('change', ...change)"
      ></dl-traits>
    </div>
  </details>
</template>
<script>
module.exports = {
  props: {rules: Array, traits: Object, at: Function},
  computed: {
    inForce() {
      const rules = this.rules.flatMap(({setting, rule}) => (rule ? [setting] : []));
      return [...rules, ...(this.traits.value ? ['traits'] : [])].join(', ');
    },
  },
};
</script>
