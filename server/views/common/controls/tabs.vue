<template>
  <div class="tabs">
    <button
      v-for="name in names"
      :key="name"
      :aria-pressed="name === value"
      @click="$emit('input', name)"
    >
      {{ name }}
    </button>
  </div>
</template>
<script>
module.exports = {props: ['names', 'value']};
</script>
