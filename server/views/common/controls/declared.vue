<!-- A field for each of some parameters or memories, as a method declares them. With `folds`, a long list is folded away. -->
<template>
  <details v-if="folds && fields.length > 5" class="detail">
    <summary>Its parameters</summary>
    <dl-declared
      :fields="fields"
      :prefix="prefix"
      @change="(...both) => $emit('change', ...both)"
    ></dl-declared>
  </details>
  <div v-else-if="fields.length" class="form declared">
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
</template>
<script>
module.exports = {
  props: {fields: Array, prefix: {default: ''}, folds: Boolean},
  data: () => ({
    answers: [
      ['true', 'Yes'],
      ['false', 'No'],
    ],
  }),
};
</script>
