<!-- A map: loading another, and how its places are linked. -->
<template>
  <div class="form">
    <p class="muted hint">{{ space.name }}. Each has one agent, who plays with those around it.</p>
    <dl-upload v-if="canLoad" command="map">Load your own map…</dl-upload>
    <p v-if="canLoad" class="muted hint">
      GeoJSON, a zipped Shapefile, or a table with longitude and latitude.
    </p>
    <details class="detail">
      <summary>About this map</summary>
      <div class="form">
        <dl-field
          label="Its partners are"
          :value="space.rule"
          :options="space.rules"
          @change="$emit('change', 'rule', $event)"
        ></dl-field>
        <dl-field
          v-if="space.reach_title"
          inline
          :label="space.reach_title"
          :name="space.rule"
          :value="space.reach"
          @change="$emit('change', 'reach', $event)"
        ></dl-field>
        <dl-field
          label="How much each counts"
          :value="space.weights"
          :options="space.weightings"
          @change="$emit('change', 'weights', $event)"
        ></dl-field>
        <p class="muted hint read">{{ space.words }}</p>
      </div>
    </details>
  </div>
</template>
<script>
module.exports = {props: {space: Object, canLoad: Boolean}};
</script>
