<!-- Small pictures of models, side by side. Each has a title, an ink, a layout and a picture. -->
<template>
  <div class="pair">
    <div v-for="({title, ink, layout, picture}, place) in stages" :key="place">
      <b :class="ink">{{ title }}</b>
      <dl-stage small :layout="layout" :picture="picture"></dl-stage>
      <dl-legend :picture="picture" brief></dl-legend>
    </div>
  </div>
</template>
<script>
module.exports = {props: ['stages']};
</script>
