<template>
  <select v-model="name" aria-label="Colour by" @change="app.send('colour', {name})">
    <option v-for="[each, words] in picture.colourings" :key="each" :value="each">
      Colour: {{ words }}
    </option>
  </select>
</template>
<script>
module.exports = {
  props: ['picture'],
  inject: ['app'],
  data() {
    return {name: this.picture.colouring};
  },
  watch: {
    'picture.colouring'(name) {
      this.name = name;
    },
  },
};
</script>
