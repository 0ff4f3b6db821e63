<!-- The agents' traits: a ready-made choice, typed shares, or a table from a file. -->
<template>
  <div class="form">
    <dl-field
      :label="traits.label"
      :name="at('traits')"
      :value="traits.value"
      :options="traits.choices"
      @change="$emit('change', 'traits.pick', $event)"
    ></dl-field>
    <dl-field
      v-if="traits.visible.length"
      inline
      label="Learners go by"
      :name="at('trait-seen')"
      :value="traits.seen"
      :options="traits.visible"
      @change="$emit('change', 'observe', $event)"
    ></dl-field>
    <dl-field
      v-if="traits.heritable !== null"
      inline
      label="Copied along with a method"
      :name="at('heritable')"
      :value="String(traits.heritable)"
      :options="[
        ['false', 'No'],
        ['true', 'Yes'],
      ]"
      @change="$emit('change', 'traits.heritable', $event)"
    ></dl-field>
    <details class="detail">
      <summary>Other traits</summary>
      <div class="form">
        <dl-field
          label="Names, values and shares"
          :name="at('traits-typed')"
          :value="traits.can_type ? traits.value : ''"
          placeholder="team:north=0.7,south=0.3"
          @change="$emit('change', 'traits.pick', $event)"
        ></dl-field>
        <template v-if="at('') === ''">
          <dl-upload command="traits">Load a table of agents…</dl-upload>
          <p class="muted hint">
            It needs headings, such as name, team and age, and then one row for each agent.
          </p>
        </template>
      </div>
    </details>
  </div>
</template>
<script>
module.exports = {props: {traits: Object, at: Function}};
</script>
