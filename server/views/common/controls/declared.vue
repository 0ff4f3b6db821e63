<!-- A field for each of some parameters or memories, as a method declares them. With `folds`, a long list is folded away. -->
<template>
  <component :is="folded ? 'details' : 'div'" v-if="fields.length" :class="{detail: folded}">
    <summary v-if="folded">Its parameters</summary>
    <div class="form declared">
      <dl-field
        v-for="field in fields"
        :key="field.name"
        inline
        :label="field.title"
        :symbol="field.symbol"
        :hint="field.range"
        :meaning="field.meaning"
        :name="prefix + field.name"
        :value="field.value"
        :options="field.flag ? answers : field.options"
        @change="$emit('change', field.name, $event)"
      ></dl-field>
    </div>
  </component>
</template>
<script>
module.exports = {
  props: {fields: Array, prefix: {default: ''}, folds: Boolean},
  computed: {
    folded() {
      return this.folds && this.fields.length > 5;
    },
  },
  data: () => ({
    answers: [
      ['true', 'Yes'],
      ['false', 'No'],
    ],
  }),
};
</script>
