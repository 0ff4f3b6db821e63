<!-- What is being compared: how B differs from A, with both whole forms folded away. -->
<template>
  <aside class="card sidebar differences" aria-label="What is compared">
    <h2>{{ scene.differences.length ? 'How B differs from A' : 'B is the same as A' }}</h2>
    <dl v-for="({label, values, meanings}, row) in scene.differences" :key="row">
      <dt>{{ label }}</dt>
      <dd v-for="({name}, i) in scene.sides" :key="name" :class="'ink' + name">
        <b>{{ name }}</b> {{ values[i] }}
        <small class="muted">{{ meanings[i] }}</small>
      </dd>
    </dl>
    <p v-if="scene.differences.length > 1" class="muted hint">
      With several differences, you cannot tell which of them matters.
    </p>
    <p v-if="scene.in_common.length" class="hint"><b>Both:</b> {{ scene.in_common.join(', ') }}.</p>
    <p v-if="scene.common_sight" class="muted hint">{{ scene.common_sight }}</p>
    <details
      v-for="{name, setup} in scene.sides"
      :key="name"
      class="whole-form"
      :class="'side' + name"
      :aria-label="'Setting ' + name"
    >
      <summary>Change {{ name }}</summary>
      <dl-setup :setup="setup" :side="name"></dl-setup>
    </details>
    <div class="row wrap">
      <button v-if="scene.differences.length" @click="app.send('same')">
        Make B the same as A
      </button>
      <button @click="app.send('copy')">Start again from Watch</button>
    </div>
  </aside>
</template>
<script>
module.exports = {props: ['scene'], inject: ['app']};
</script>
