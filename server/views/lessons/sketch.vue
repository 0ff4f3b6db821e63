<!-- The picture on a lesson's card, which server/lessons/sketch.py lays out. -->
<template>
  <svg class="sketch" viewBox="-24 -20 330 140" aria-hidden="true">
    <path class="link" :d="sketch.links" />
    <path
      v-for="{colour, path} in sketch.agents"
      :key="colour"
      :d="path"
      :stroke="colour"
      :stroke-width="sketch.width"
    />
    <g transform="translate(155 0)">
      <path class="link" d="M-7 -6V107H104" />
      <g v-for="({name, colour, path}, i) in sketch.moves" :key="i">
        <path :d="path" :stroke="colour" stroke-width="3.5" />
        <template v-if="name">
          <circle cx="117" :cy="6 + 22 * i" r="4" :fill="colour" />
          <text x="125" :y="11 + 22 * i">{{ name }}</text>
        </template>
      </g>
    </g>
  </svg>
</template>
<script>
module.exports = {props: ['sketch']};
</script>
